--- Seeded random shaders that compile under all their keys, and that tempt a linker into error:
--- few names that shadow each other, overloads, types that change by key, jumps and side effects.
local building = require("spec.support.building")
local tables = require("luafx.util.tables")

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

function Writer:jump(scope, is_conditional)
  local jumps = { scope.leave }
  if scope.in_loop then jumps = { scope.leave, "break;", "continue;", "break;" } end
  -- glslang refuses the text of a function that can only discard, since it returns no value.
  local may_discard = self.stage == "fragment" and (is_conditional or scope.leave == "return;")
  if may_discard then table.insert(jumps, "discard;") end
  return self:pick(jumps)
end

function Writer:block(scope, depth, changes)
  local inner = { declared = {}, leave = scope.leave, in_loop = scope.in_loop or changes == "loop" }
  return "{\n" .. self:statements(inner, depth - 1, self:number(3)) .. "\n}"
end

function Writer:compound(scope, depth)
  local kind = self:number(7)
  if self.is_legacy and (kind == 3 or kind == 4) then kind = 2 end
  if kind == 1 then return self:block(scope, depth) end
  if kind == 2 then
    -- A loop that always leaves has no step, so ESSL 100 would not count it.
    local start = "{ total += float(i) + weights[i]; if (u > 5.0) continue;"
    local body = self:block(scope, depth, "loop"):gsub("^{", start)
    if self:chance(20) and not self.is_legacy then
      local meddling = self:pick({ "i++;", "for (int j = 0; j < 9; j += i + 1) total += 1.0;" })
      body = body:gsub("}$", self:guarded(meddling) .. "}")
    end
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
    text = ("if (%s) %s"):format(self:test(0), self:jump(scope, true))
  elseif roll <= 55 then
    return self:guarded(self:jump(scope))
  elseif roll <= 56 then
    text = ("if (%s) %s else %s"):format(self:test(0), self:jump(scope), self:jump(scope))
  elseif roll <= 63 then
    text = self:pick(self.effects):format(self:expression(1))
  elseif roll <= 73 then
    text = self:pick(self.chores):format(self:expression(1))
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
  local extra = self:chance(40) and "\n#ifdef D\n, vec2 extra_parameter\n#endif\n" or ""
  local head = is_overload and "float %s(float a, inout float b" or "float %s(float a"
  head = head .. extra .. ")"
  local scope = { declared = { a = true, b = is_overload }, leave = "return total;" }
  local body = self:statements(scope, 2, self:number(3))
  local text = ("%s {\nfloat total = a;\n%s\nreturn total;\n}"):format(head:format(name), body)
  local call = name .. (is_overload and "(%s, g2" or "(%s")
  table.insert(self.callees, call .. extra:gsub("vec2 extra_parameter", "vec2(1.0)") .. ")")
  return self:chance(30) and head:format(name) .. ";\n" .. text or text
end

--- Writes functions and statements. Fill in `callees`, `rarities`, `effects` and `chores` first.
function random_program.writer(seed, stage, is_legacy)
  return setmetatable({ state = seed, stage = stage, is_legacy = is_legacy }, Writer)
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
float peek() { return g; }
struct Inner {
#ifdef A
  vec2 first;
#endif
  float y;
};
struct Mix {
#ifdef C
  float optional;
#endif
  Inner inner;
  float z;
#ifdef D
  Inner last;
#endif
};
Mix mixed;
Mix changed(Mix m, const float by, out float was) {
  was = m.z;
#ifdef C
  m.optional = by;
#endif
  m.inner.y += by;
  return m;
}
]]

--- Statements that any stage may have.
local CHORES = {
  "mixed.z = %s;",
  "mixed.inner.y += %s;",
  "mixed = changed(mixed, %s, g2);",
  "total += changed(mixed, %s, g2).inner.y;",
  "{ Mix copy = mixed; copy.z = %s; mixed.inner = copy.inner; total += copy.z; }",
  "mixed.inner = Inner(\n#ifdef A\nvec2(0.0),\n#endif\n%s);",
  "\n#ifdef D\nmixed.last.y = %s;\n#endif\n",
  "\n#pragma REGION_OF_THE_ENGINE\ntotal += %s;",
  "\n#pragma optimize(on)\ntotal += %s;",
}

--- What ESSL 100 and Cg lack.
local MODERN_CHORES = {
  "total += TABLE[int(%s) & 1];",
  "{ float copy[2] = TABLE; copy[0] = %s; total += copy[1]; }",
  "total += modf(%s, g2);",
  "{ Thing copy = things[1]; total += copy.x + %s; }",
}

local STAGES = {
  vertex = {
    head = "in vec4 position;\nout float passed;\n#ifdef D\nout vec2 idle;\ninvariant gl_Position;\n#endif\n",
    rarities = { "position.x" },
    modern_rarities = { "float(gl_VertexID)" },
    effects = { "passed = %s;", "gl_PointSize = %s;" },
    tail = "gl_Position = vec4(total);",
  },
  fragment = {
    head = "out vec4 color;\n",
    rarities = { "gl_FragCoord.x", "dFdx(u)", "texture(image, vec2(u)).x" },
    modern_rarities = { "textureLod(image, vec2(u), 1.0).x" },
    effects = { "color.y = %s;", "gl_FragDepth = %s;" },
    tail = "color.x = total;",
  },
  compute = {
    head = "layout(local_size_x = N) in;\nlayout(std430) buffer Out { uint count; float results[]; };\n"
      .. "shared float common_store[N];\nlayout(rgba8) writeonly uniform highp image2D target;\n",
    rarities = { "float(gl_LocalInvocationIndex)", "common_store[0]" },
    modern_rarities = { "float(atomicAdd(count, 1u))" },
    effects = { "common_store[0] = %s;", "imageStore(target, ivec2(0), vec4(%s));" },
    tail = "results[0] = total;",
  },
}

local RARITIES = {
  "member",
  "things[1].x",
  "(u > 1.0 ? thing : things[0]).x",
  "vec2(shape[0]).x",
  "peek()",
  "mixed.inner.y",
  "float(weights.length())",
  "(thing.is_lit ? 1.0 : 0.0)",
}

local MODERN_RARITIES = { "float(textureSize(image, 0).x)", "float(CHOSEN)" }

--- With `is_legacy`, it keeps to what ESSL 100 and Cg have, and with `is_portable` to what all the
--- other platforms do.
function random_program.shader(seed, stage, limits)
  local own = STAGES[stage]
  local w = random_program.writer(seed, stage, limits.is_legacy)
  w.callees, w.rarities = { "bump(%s)" }, tables.joined(RARITIES, own.rarities)
  w.effects, w.chores = own.effects, CHORES
  local version, modern = w:pick({ "450", "310 es" }), ""
  if limits.is_legacy then
    w.effects = { own.effects[1] }
  else
    w.chores = tables.joined(CHORES, MODERN_CHORES)
    w.rarities = tables.joined(w.rarities, tables.joined(own.modern_rarities, MODERN_RARITIES))
    modern =
      "const float TABLE[2] = float[2](1.5, K);\nlayout(constant_id = 1) const int CHOSEN = 2;"
  end
  if version == "450" and not limits.is_legacy and not limits.is_portable then
    table.insert(w.rarities, "float(double(u) * 2.0lf) + float(shape.length())")
  end
  if stage == "compute" and not limits.is_portable then
    table.insert(w.rarities, "float(results.length())")
  end
  local lines = { "#version " .. version, COMMON, modern, own.head }
  for number = 1, w:number(4) do
    table.insert(lines, w:helper(number))
  end
  local main = "void main() {\nfloat total = 0.0;\n%s\n%s\n%s\n}\n"
  local body = w:statements({ declared = {}, leave = "return;" }, 3, 4 + w:number(6))
  table.insert(lines, main:format(own.tail, body, own.tail))
  return table.concat(lines, "\n")
end

--- The parts of an effect, for spec.support.building.
function random_program.effect(seed, platform)
  local limits = { is_legacy = platform == "gles2" or platform == "vita" }
  limits.is_portable = platform and platform ~= "vulkan" and platform ~= "d3d11"
  local stage = ({ "fragment", "vertex", "fragment", "compute" })[seed % 4 + 1]
  if stage == "compute" and limits.is_portable and platform ~= "metal" and platform ~= "webgpu" then
    stage = "vertex"
  end
  return {
    [stage] = random_program.shader(seed, stage, limits),
    fields = "Keys = { A = false, B = false, C = false, D = false, N = { 2, 3 } }",
  },
    stage
end

--- Builds and verifies some seeds, most of whose variants must really have shared. `effect` may
--- stand in for the function above.
function random_program.check(first, last, platform, effect)
  local shared, variants = 0, 0
  for seed = first, last do
    local parts, stage = (effect or random_program.effect)(seed, platform)
    local ran, built = pcall(building.run, parts, { platform = platform })
    assert(ran and built.bundle, ("seed %d: %s"):format(seed, ran and built.messages or built))
    local counts = built.summary.platforms[platform].effects.e.stages[stage]
    shared, variants = shared + (counts.spliced or counts.linked), variants + counts.variants
  end
  assert(shared > variants * 0.9, ("only %d of %d variants shared"):format(shared, variants))
end

return random_program
