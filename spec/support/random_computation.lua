--- Seeded random fragment shaders whose every pixel is exact, so that two builds of one must draw
--- the same bytes. They end, set all that they read, and keep their floats to small whole numbers.
--- They tempt an optimiser: constants, parts of composites, and jumps out of loops and functions.
local random_computation = {}

local Writer = {}
Writer.__index = Writer

function Writer:number(count)
  self.state = self.state * 6364136223846793005 + 1442695040888963407
  return (self.state >> 33) % count + 1
end

function Writer:pick(list)
  return list[self:number(#list)]
end

-- stylua: ignore
local LEAVES = {
  I = { "#", "#", "a", "b", "g", "s.n", "s.inner[1].n", "k.y", "list[2]", "list[a & 3]", "pair[1]",
        "int(gl_FragCoord.x)", "int(gl_FragCoord.y)", "seed", "TABLE[b & 3]", "TABLE[# & 3]" },
  F = { "#.0", "0.0", "1.0", "v.x", "v[2]", "w.w", "m[1].y", "s.v.z", "floor(gl_FragCoord.x)" },
  V = { "v", "w.zyx", "w.xyz", "s.v", "m[0]", "vec3(#.0)", "vec3(1, 0, #)", "s.inner[0].v.xxy" },
  B = { "true", "false", "on", "a < b", "gl_FragCoord.x > 3.0", "gl_FragCoord.y > 5.0" },
}

-- stylua: ignore
local FORMS = {
  I = { "($I + $I)", "($I - $I)", "($I * $I)", "($I ^ $I)", "($I | $I)", "($I & $I)", "(~$I)",
        "(-($I))", "($I >> ($I & 7))", "($I << ($I & 7))", "(($I & 255) / (($I & 7) + 1))",
        "(($I & 255) % (($I & 7) + 1))", "int(uint($I) >> 3)", "int(uint($I) / 5u % 7u)",
        "min($I, $I)", "max($I, $I)", "clamp($I, -2, 9)", "abs($I >> 1)", "int($F)", "int($B)",
        "($B ? $I : $I)", "($B ? $I : $I)", "(ivec3($I, k) * $I).y", "int(min(uint($I), 9u))" },
  F = { "($F + $F)", "($F - $F)", "($F * $F)", "(-($F))", "float($I & 7)", "min($F, $F)",
        "max($F, $F)", "abs($F)", "step($F, $F)", "clamp($F, 1.0, 5.0)", "dot($V, vec3(1, 2, 0))",
        "floor($F / 2.0)", "ceil($F * 0.25)", "trunc($F * 0.5)", "(fract($F * 0.25) * 4.0)",
        "mix($F, $F, float($B))", "$V.y", "$V[($I & 1) + 1]", "($B ? $F : $F)" },
  V = { "($V + $V)", "($V * $F)", "vec3($F, $F, $F)", "vec3($V.zx, $F)", "vec3($V.y, $V.xz)",
        "$V.zxy", "($B ? $V : $V)", "mix($V, $V, lessThan($V, $V))", "max($V, $F)" },
  B = { "($I < $I)", "($I >= $I)", "($I == $I)", "(uint($I) > uint($I))", "(uint($I) <= 4u)",
        "($F <= $F)", "($F > $F)", "($F != $F)", "($B && $B)", "($B || $B)", "(!($B))",
        "(($B) != ($B))", "any(equal($V, $V))", "all(lessThan($V, $V))" },
}

-- stylua: ignore
local ASSIGNMENTS = {
  "a = $I;", "b += $I;", "g ^= $I;", "a = #;", "s.n = $I;", "s.inner[1].n = $I;", "k.x = $I;",
  "k = k.yx;", "list[1] = $I;", "list[$I & 3] = $I;", "pair = int[2](pair[1], $I);", "on = $B;",
  "v = mod($V, 8.0);", "v.y = mod($F, 8.0);", "w.xzw = v;", "w.yx = w.xy;", "v = w.wzx;",
  "s.v.zx = v.xy;", "m[1] = v;", "m[0].z = w.y;", "v = mod(m * vec2(1, 2), 8.0);",
  "s.inner[0] = s.inner[1];", "s.inner[1] = Inner($I, w.zw);", "{ int t = a; a = b; b = t; }",
  "s = $B ? s : changed(s, $I);", "swap(a, s.n);", "swap(k.x, pair[0]);", "note($I);", "note($I);",
  "w.x = modf(w.y * 0.5, w.z) * 2.0;",
}

--- "$I" stands for an int, "$F" a float, "$V" a vec3, "$B" a bool, and "#" for a digit.
function Writer:fill(template, depth)
  local text = template:gsub("#", function()
    return self:number(6) - 1
  end)
  return (
    text:gsub("%$(%u)", function(kind)
      if depth == 0 or self:number(4) == 1 then
        return self:fill(self:pick(self.leaves[kind]), 0)
      end
      local call = kind == "I" and self:number(6) == 1 and table.remove(self.calls)
      return self:fill(call or self:pick(self.forms[kind]), depth - 1)
    end)
  )
end

local LOOPS = {
  "for (int i = 0; i < 1 + #; i++) { a += i; @ }",
  "for (int i = 0; i < 3 && $B; i += 1 + ($I & 1)) { @ }",
  "{ int n = 0; while (true) { if (++n > 2) break; @ } }",
  "{ int n = 0; do { @ } while (++n < 3 && $B); }",
  "do { @ } while (false);",
}
local SWITCHES = {
  "switch ($I & 3) { case 0: @ case 1: @ break; default: @ }",
  "switch ($I & 3) { case 2: @ break; case 1: case 3: @ }",
}
local CHOICES = { "if ($B) { @ }", "if ($B) { @ } else { @ }" }

function Writer:statement(depth, jumps)
  local roll = self:number(20)
  if roll <= 2 then return self:fill("if ($B) " .. self:pick(jumps), 1) end
  if roll > 9 or depth == 0 then return self:fill(self:pick(self.assignments), 2) end
  local forms, inner = CHOICES, jumps
  if roll <= 4 then
    forms, inner = LOOPS, { jumps[1], "break;", "continue;" }
  elseif roll == 5 then
    forms, inner = SWITCHES, { jumps[1], "break;", jumps[3] }
  end
  return (
    self:fill(self:pick(forms), 1):gsub("@", function()
      local last = self:number(8) == 1 and self:fill(self:pick(inner), 1) or ""
      return self:statements(depth - 1, inner, self:number(2)) .. last
    end)
  )
end

function Writer:statements(depth, jumps, count)
  local lines = {}
  for i = 1, count do
    lines[i] = self:statement(depth, jumps) .. "\n"
  end
  return table.concat(lines)
end

local HEAD = [[
#version 300 es
precision highp float;
precision highp int;
struct Inner { int n; vec2 v; };
struct Outer { int n; vec3 v; Inner inner[2]; };
const int TABLE[4] = int[4](3, 1, 4, 1);
uniform int seed;
out vec4 color;
int g = 2;
uint digest = 1u;
void note(int n) { digest = (digest ^ uint(n)) * 16777619u + (digest >> 15); }
void swap(inout int x, inout int y) { int t = x; x = y; y = t; }
Outer changed(Outer s, int n) { if (n > 2) return s; s.inner[0].n = n; return s; }
]]

local FUNCTION = [[
int f%d(int a, inout int b) {
  Outer s = Outer(1, vec3(2, 3, 4), Inner[2](Inner(a, vec2(5)), Inner(6, vec2(7, 1))));
  int list[4] = int[4](a, 2, b, 4), pair[2] = int[2](5, a);
  vec3 v = vec3(1, a & 7, 3); vec4 w = vec4(b & 7, 4, 5, seed); ivec2 k = ivec2(3, b);
  mat2x3 m = mat2x3(v, w.xyz); bool on = a > 1;
%s  note(a + 3 * s.n + 5 * s.inner[0].n + 7 * k.x + 9 * pair[0] + list[1] + int(on));
  note(int(dot(v + 2.0 * s.v + 3.0 * m[0] + m[1], vec3(1, 8, 64)) + dot(w, vec4(1, 9, 81, 729))));
  return b;
}
]]

local MAIN = [[
void main() {
  int b = int(gl_FragCoord.y);
%s  color = vec4(uvec4(digest + uint(b + g + seed)) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
}
]]

--- Writes random statements of any language that has C's loops. `grammar` has `leaves`, `forms` and
--- `assignments`, as above.
function random_computation.writer(seed, grammar)
  local w = { state = seed, calls = {}, leaves = grammar.leaves, forms = grammar.forms }
  w.assignments = grammar.assignments
  return setmetatable(w, Writer)
end

--- It reads the uniform `seed`, an int from 0 to 7.
function random_computation.shader(seed)
  local w =
    random_computation.writer(seed, { leaves = LEAVES, forms = FORMS, assignments = ASSIGNMENTS })
  local parts, calls = { HEAD }, {}
  for number = 1, 3 do
    table.insert(parts, FUNCTION:format(number, w:statements(3, { "return $I;" }, 2 + number)))
    w.calls = { ("f%d($I, b)"):format(number), ("f%d(#, k.y)"):format(number) }
    calls[number] = ("  note(f%d(%s, b));\n"):format(number, w:pick({ "2", "int(gl_FragCoord.x)" }))
  end
  return table.concat(parts) .. MAIN:format(table.concat(calls))
end

return random_computation
