--- Seeded random shaders that compile under all their keys, and that tempt a linker into error:
--- few names that shadow each other, overloads, types that change by key, jumps and side effects.
local random_program = {}

local FLAGS = { "A", "B", "C", "D" }
local NAMES = { "a", "b", "c", "g", "u" }

local Writer = {}
Writer.__index = Writer

function Writer:pick(list)
  return list[self:number(#list)]
end

--- Its own generator, so that a seed means the same on every machine.
function Writer:number(count)
  self.state = self.state * 6364136223846793005 + 1442695040888963407
  return (self.state >> 33) % count + 1
end

function Writer:chance(percent)
  return self:number(100) <= percent
end

function Writer:condition()
  local flag, other = self:pick(FLAGS), self:pick(FLAGS)
  return self:pick({
    ("defined(%s)"):format(flag),
    ("!defined(%s)"):format(flag),
    ("defined(%s) && defined(%s)"):format(flag, other),
    ("defined(%s) || N > 2"):format(flag),
  })
end

function Writer:guarded(text, otherwise)
  local rest = otherwise and ("#else\n%s\n"):format(otherwise) or ""
  return ("\n#if %s\n%s\n%s#endif\n"):format(self:condition(), text, rest)
end

--- Every name in NAMES is a float wherever it is seen: a global, a uniform, a parameter or a local.
function Writer:expression(depth)
  if depth <= 0 or self:chance(25) then
    local leaves = { self:pick(NAMES), self:pick(NAMES), self:number(9) .. ".0", "K", "thing.x" }
    return self:pick(self:chance(70) and leaves or self.rarities)
  end
  local x, y = self:expression(depth - 1), self:expression(depth - 1)
  local forms = {
    ("(%s + %s)"):format(x, y),
    ("(%s * %s)"):format(x, y),
    ("max(%s, %s)"):format(x, y),
    ("(%s ? %s : %s)"):format(self:test(depth - 1), x, y),
    ("(%s %s)"):format(x, self:guarded("+ " .. y)),
  }
  for _, callee in ipairs(self.callees) do
    table.insert(forms, callee:format(x, y))
  end
  return self:pick(forms)
end

function Writer:test(depth)
  local test = ("%s > %s"):format(self:expression(depth), self:expression(0))
  if self:chance(40) then
    return ("(%s %s bump(1.0) > 0.0)"):format(test, self:pick({ "&&", "||" }))
  end
  return self:chance(15) and "is_on" or test
end

function Writer:declaration(scope)
  local name = self:pick(NAMES)
  if scope.declared[name] then return "g2 += 1.0;" end
  scope.declared[name] = true
  local plain = ("float %s = %s;"):format(name, self:expression(2))
  return self:pick({
    plain,
    plain,
    ("float %s;"):format(name),
    ("const float %s = %d.5;"):format(name, self:number(5)),
    ("%s float %s = %s;"):format(self:pick({ "mediump", "highp" }), name, self:expression(1)),
    self:guarded(plain),
    self:guarded(plain, ("const float %s = 2.0;"):format(name)),
  })
end

function Writer:jump(scope)
  local jumps = { scope.leave }
  if scope.in_loop then jumps = { scope.leave, "break;", "continue;", "break;" } end
  if self.stage == "fragment" then table.insert(jumps, "discard;") end
  return self:pick(jumps)
end

function Writer:block(scope, depth, changes)
  local inner = { declared = {}, leave = scope.leave, in_loop = scope.in_loop or changes == "loop" }
  return "{\n" .. self:statements(inner, depth - 1, self:number(3)) .. "\n}"
end

function Writer:compound(scope, depth)
  local kind = self:number(7)
  if kind == 1 then return self:block(scope, depth) end
  if kind == 2 then
    local body = self:block(scope, depth, "loop"):gsub("^{", "{ total += float(i) + weights[i];")
    return "for (int i = 0; i < N; i++) " .. body
  end
  if kind == 3 then
    return ("while (%s) %s"):format(self:test(1), self:block(scope, depth, "loop"))
  end
  if kind == 4 then
    return ("do %s while (%s);"):format(self:block(scope, depth, "loop"), self:test(0))
  end
  if kind == 5 then
    local cases = "switch (int(%s)) { case 1: %s break; default: total += 1.0; }"
    return cases:format(self:expression(0), self:block(scope, depth))
  end
  local text = ("if (%s) %s"):format(self:test(1), self:block(scope, depth))
  if self:chance(30) then
    text = ("%s else if (%s) %s"):format(text, self:test(1), self:block(scope, depth))
  end
  return self:chance(40) and text .. " else " .. self:block(scope, depth) or text
end

function Writer:statement(scope, depth)
  local roll = self:number(100)
  if roll <= 22 then return self:declaration(scope) end
  local text
  if roll <= 45 and depth > 0 then
    text = self:compound(scope, depth)
  elseif roll <= 53 then
    text = ("if (%s) %s"):format(self:test(0), self:jump(scope))
  elseif roll <= 55 then
    return self:guarded(self:jump(scope))
  elseif roll <= 56 then
    text = ("if (%s) %s else %s"):format(self:test(0), self:jump(scope), self:jump(scope))
  elseif roll <= 63 then
    text = self:pick(self.effects):format(self:expression(1))
  else
    text = ("total += %s;"):format(self:expression(2))
  end
  return self:chance(50) and self:guarded(text) or text
end

function Writer:statements(scope, depth, count)
  local lines = {}
  for i = 1, count do
    lines[i] = self:statement(scope, depth)
  end
  return table.concat(lines, "\n")
end

function Writer:helper(number)
  local name = "f" .. (number + 1) // 2
  local is_overload = number % 2 == 0
  local head = is_overload and "float %s(float a, inout float b)" or "float %s(float a)"
  local scope = { declared = { a = true, b = is_overload }, leave = "return total;" }
  local body = self:statements(scope, 2, self:number(3))
  local text = ("%s {\nfloat total = a;\n%s\nreturn total;\n}"):format(head:format(name), body)
  table.insert(self.callees, name .. (is_overload and "(%s, g2)" or "(%s)"))
  return self:chance(30) and head:format(name) .. ";\n" .. text or text
end

local COMMON = [[
#ifdef A
#extension GL_EXT_control_flow_attributes : enable
#endif
precision highp float;
struct Thing {
#ifdef B
  vec3 before;
#endif
  float x;
  bool is_lit;
};
uniform Thing thing;
uniform float u;
uniform float weights[N];
uniform bool is_on;
uniform mediump sampler2D image;
#ifdef C
uniform vec2 shape;
const float K = 2.0;
#else
uniform mat3 shape;
const float K = 3.0;
#endif
layout(std140) uniform Block {
#ifdef D
  mat4 extra;
#endif
  float member;
  Thing things[2];
};
float a = 1.0, b, c;
float g = 0.5;
float g2;
float bump(float by) { g += by; return g; }
]]

local STAGES = {
  vertex = {
    head = "in vec4 position;\nout float passed;\n#ifdef D\nout vec2 idle;\ninvariant gl_Position;\n#endif\n",
    rarities = { "position.x", "float(gl_VertexID)" },
    effects = { "passed = %s;", "gl_PointSize = %s;" },
    tail = "gl_Position = vec4(total);",
  },
  fragment = {
    head = "out vec4 color;\n",
    rarities = { "gl_FragCoord.x", "dFdx(u)", "texture(image, vec2(u)).x" },
    effects = { "color.y = %s;", "gl_FragDepth = %s;" },
    tail = "color.x = total;",
  },
  compute = {
    head = "layout(local_size_x = N) in;\nlayout(std430) buffer Out { float results[]; };\n"
      .. "shared float common_store[N];\nlayout(rgba8) writeonly uniform highp image2D target;\n",
    rarities = { "float(gl_LocalInvocationIndex)", "common_store[0]", "float(results.length())" },
    effects = { "common_store[0] = %s;", "imageStore(target, ivec2(0), vec4(%s));" },
    tail = "results[0] = total;",
  },
}

local RARITIES = {
  "member",
  "things[1].x",
  "(u > 1.0 ? thing : things[0]).x",
  "vec2(shape[0]).x",
  "float(textureSize(image, 0).x)",
  "float(weights.length())",
  "(thing.is_lit ? 1.0 : 0.0)",
}

function random_program.shader(seed, stage)
  local own = STAGES[stage]
  local w = setmetatable({ state = seed, stage = stage, effects = own.effects }, Writer)
  w.callees, w.rarities =
    { "bump(%s)" }, require("luafx.util.tables").joined(RARITIES, own.rarities)
  local version = w:pick({ "450", "310 es" })
  if version == "450" then
    table.insert(w.rarities, "float(double(u) * 2.0lf) + float(shape.length())")
  end
  local lines = { "#version " .. version, COMMON, own.head }
  for number = 1, w:number(4) do
    table.insert(lines, w:helper(number))
  end
  local body = w:statements({ declared = {}, leave = "return;" }, 3, 4 + w:number(6))
  table.insert(lines, ("void main() {\nfloat total = 0.0;\n%s\n%s\n}\n"):format(body, own.tail))
  return table.concat(lines, "\n")
end

--- The parts of an effect, for spec.support.building.
function random_program.effect(seed)
  local stage = ({ "fragment", "vertex", "fragment", "compute" })[seed % 4 + 1]
  return {
    [stage] = random_program.shader(seed, stage),
    fields = "Keys = { A = false, B = false, C = false, D = false, N = { 2, 3 } }",
  },
    stage
end

return random_program
