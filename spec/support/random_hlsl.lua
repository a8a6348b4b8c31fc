--- Seeded random pixel shaders in HLSL whose every pixel is exact. They are for
--- spec.support.hlsl_judge, which gives them `note` and `finish`.
local random_computation = require("spec.support.random_computation")

local random_hlsl = {}

-- stylua: ignore
local GRAMMAR = {
  leaves = {
    I = { "#", "#", "a", "b", "g", "s.n", "s.inner[1].n", "k.y", "list[2]", "list[a & 3]", "seed",
          "pixel.x", "pixel.y", "TABLE[b & 3]", "TABLE[# & 3]" },
    F = { "#.0", "0.0", "1.0f", "v.x", "v[2]", "w.a", "m[1].y", "m._m02", "m._21", "s.v.z", "scale",
          "by_rows[1][2]", "by_columns[a & 1].z", "offsets[b & 1].y" },
    V = { "v", "w.zyx", "w.rgb", "s.v", "m[0]", "float3(1, 0, #)", "s.inner[0].v.xxy", "((float3)w)",
          "((float3)#)", "scale.xxx", "by_rows[0]", "by_columns[1]", "m._m00_m11_m12", "tint" },
    B = { "true", "false", "on", "a < b", "pixel.x > 3", "pixel.y > 5", "is_set" },
  },
  forms = {
    I = { "($I + $I)", "($I - $I)", "($I * $I)", "($I ^ $I)", "($I | $I)", "($I & $I)", "(~$I)",
          "(-($I))", "($I >> ($I & 7))", "(($I & 255) << ($I & 7))", "(($I & 255) / (($I & 7) + 1))",
          "(($I & 255) % (($I & 7) + 1))", "(int)((uint)$I >> 3)", "min($I, a)", "max(b, $I)",
          "clamp(a + $I, -2, 9)", "abs(a + ($I >> 1) >> 1)", "(int)$F", "(int)($B)", "(a + ($B))",
          "(($B) ? a + $I : $I)", "(int3($I, k) * $I).y", "dot(k, int2(a, $I))", "(int)sign($F)" },
    F = { "($F + $F)", "($F - $F)", "($F * $F)", "(-($F))", "float($I & 7)", "min($F, $F)",
          "max($F, $F)", "abs($F)", "step($F, $F)", "clamp($F, 1, 5)", "dot($V, float3(1, 2, 0))",
          "floor($F / 2)", "ceil($F * 0.25)", "trunc($F * 0.5)", "(frac($F * 0.25) * 4)",
          "lerp($F, $F, (float)($B))", "$V.y", "(($B) ? $F : $F)", "saturate($F)", "mad($F, 2, $F)",
          "((float)$V)", "mul(m, $V).y", "mul(by_rows, $V).x", "mul(by_columns, $V).y", "($F + ($I & 3))" },
    V = { "($V + $V)", "($V * $F)", "float3($F, $F, $F)", "float3($V.zx, $F)", "$V.zxy",
          "(($B) ? $V : $V)", "($V < $V ? $V : $V)", "max($V, $F)", "($V + w)", "cross($V, tint)",
          "mul($V.xy, m)", "mul($V.zy, by_rows)", "mul($V.xz, by_columns)",
          "mul(transpose(by_columns), $V.xy)", "((float3)($V > $F))" },
    B = { "($I < $I)", "($I >= $I)", "($I == $I)", "((uint)$I > (uint)$I)", "($F <= $F)", "($F > $F)",
          "($F != $F)", "(($B) && ($B))", "(($B) || ($B))", "(!($B))", "(($B) != ($B))",
          "any($V == $V)", "all($V < $V)", "any($V)", "((bool)$I)" },
  },
  assignments = {
    "a = $I;", "b += $I;", "g ^= $I;", "a = $F;", "s.n = $I;", "s.inner[1].n = $I;", "k.x = $I;",
    "k = k.yx;", "k = $V;", "list[1] = $I;", "list[$I & 3] = $I;", "on = $B;", "on = $I;",
    "v = wrap($V);", "v.y = wrap($V);", "v = $I & 7;", "w.xzw = v;", "w.yx = w.xy;", "v = w;",
    "s.v.zx = v.xy;", "m[1] = v;", "m[0].z = w.y;", "m._m10 = v.z;", "m._11_23 = w.zw;",
    "m = by_rows;", "m = by_columns;", "m = float2x3(v, w.xyz);", "s.inner[0] = s.inner[1];",
    "s.inner[1] = (Inner)0;", "{ Inner t = { $I, w.zw }; s.inner[0] = t; }", "s = changed(s, $I);",
    "swap(a, s.n);", "swap(k.x, list[0]);", "split($V, w.x, v.zy);", "note($I);", "note($V);",
  },
}

local HEAD = [[
struct Inner { int n; float2 v; };
struct Outer { int n; float3 v; Inner inner[2]; };
cbuffer Constants : register(b1) {
  int seed; float3 tint; row_major float2x3 by_rows; float scale; float2x3 by_columns;
  bool is_set; float2 offsets[2];
};
static const int TABLE[4] = { 3, 1, 4, 1 };
static int g = 2;
static int2 pixel;
float3 wrap(float3 v) { return v - 8 * floor(v / 8); }
void swap(inout int x, inout int y) { int t = x; x = y; y = t; }
void split(float3 v, out float first, out float2 rest) { v = wrap(v); first = v.x; rest = v.yz; }
Outer changed(Outer s, int n) { if (n > 2) return s; s.inner[0].n = n; return s; }
]]

local FUNCTION = [[
int f%d(int a, inout int b) {
  Outer s = { 1, float3(2, 3, 4), { { a, float2(5, 5) }, { 6, float2(7, 1) } } };
  int list[4] = { a, 2, b, 4 };
  float3 v = { 1, a & 7, 3 }; float4 w = float4(b & 7, 4, 5, seed); int2 k = int2(3, b);
  float2x3 m = float2x3(v, w.xyz); bool on = a > 1;
%s  note(a + 3 * s.n + 5 * s.inner[0].n + 7 * k.x + list[0] + 9 * list[1] + on);
  note(v); note(s.v); note(m[0]); note(m[1]); note(w);
  return b;
}
]]

local MAIN = [[
float4 PS(float4 position : SV_Position) : SV_Target {
  pixel = position;
  int b = pixel.y;
%s  note(b + g);
  return finish(position);
}
]]

--- Loops, jumps and calls over matrices of both orders, with HLSL's implicit conversions.
function random_hlsl.computation(seed)
  local w, parts, calls = random_computation.writer(seed, GRAMMAR), { HEAD }, {}
  for number = 1, 3 do
    table.insert(parts, FUNCTION:format(number, w:statements(3, { "return $I;" }, 2 + number)))
    calls[number] = ("  note(f%d(%s, b));\n"):format(number, w:pick({ "2", "pixel.x" }))
  end
  return table.concat(parts) .. MAIN:format(table.concat(calls))
end

--- Gives a declaration, and the paths from it to each of its scalars and vectors.
local function random_member(w, name, structs)
  local roll, paths = w:number(10), { "" }
  local declared
  if roll <= 2 and structs[1] then
    local struct = w:pick(structs)
    declared, paths = struct.name, struct.paths
  elseif roll <= 4 then
    local rows, order = w:number(3) + 1, w:pick({ "", "row_major ", "column_major " })
    declared = ("%sfloat%dx%d"):format(order, rows, w:number(3) + 1)
    for row = 1, rows do
      paths[row] = ("[%d]"):format(row - 1)
    end
  else
    declared = w:pick({ "float", "float", "float", "int", "uint", "bool" })
      .. w:pick({ "", "", "2", "2", "3", "3", "4" })
  end
  local length, all = w:number(4) == 1 and w:number(3) or nil, {}
  for element = 1, length or 1 do
    for _, path in ipairs(paths) do
      table.insert(all, name .. (length and ("[%d]"):format(element - 1) or "") .. path)
    end
  end
  return ("  %s %s%s;\n"):format(declared, name, length and ("[%d]"):format(length) or ""), all
end

local function random_members(w, prefix, count, structs)
  local text, paths = "", {}
  for index = 1, count do
    local declaration, own = random_member(w, prefix .. index, structs)
    text = text .. declaration
    table.move(own, 1, #own, #paths + 1, paths)
  end
  return text, paths
end

--- A cbuffer of scalars, vectors, matrices, arrays and structs, every number of which is read.
function random_hlsl.layout(seed)
  local w, structs, text = random_computation.writer(seed, {}), {}, ""
  for index = 1, 2 do
    local members, paths = random_members(w, ".f", w:number(3), structs)
    text = ("%sstruct S%d {\n%s};\n"):format(text, index, members:gsub(" %.f", " f"))
    structs[index] = { name = "S" .. index, paths = paths }
  end
  local members, paths = random_members(w, "m", 6 + w:number(6), structs)
  return ("%scbuffer Constants : register(b%d) {\n%s};\n"):format(text, w:number(8), members)
    .. "float4 PS(float4 position : SV_Position) : SV_Target {\n"
    .. ("  note(%s);\n"):format(table.concat(paths, ");\n  note("))
    .. "  return finish(position);\n}\n"
end

return random_hlsl
