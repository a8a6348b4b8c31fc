--- Functions that stand in for what a language lacks. They are written in GLSL, with the operands
--- a, b and c, and "$" where a precision goes.
local lowerings = {}

--- 2 to the power of y, by multiplying: exp2 need not be exact.
local POWER = "$int p = 1; for (int i = 0; i < 30; i++) { if (i >= y) break; p *= 2; }"

--- Walks the bits of two's complement numbers until only their signs are left.
---@param operator string on booleans
---@return string
local function bitwise(operator)
  local lines = {
    "r = 0;",
    "$int p = 1;",
    "for (int i = 0; i < 31; i++) {",
    "    if ((x == 0 || x == -1) && (y == 0 || y == -1)) break;",
    "    $int u = x >= 0 ? x / 2 : -1 - (-1 - x) / 2;",
    "    $int v = y >= 0 ? y / 2 : -1 - (-1 - y) / 2;",
    "    if ((x != 2 * u) OP (y != 2 * v)) r += p;",
    "    x = u; y = v; p *= 2;",
    "}",
    "if ((x < 0) OP (y < 0)) r -= p;",
  }
  return (table.concat(lines, "\n"):gsub("OP", operator))
end

--- Each sets r from one component of the operands: x, y and z.
local BY_COMPONENT = {
  int = {
    SMod = "r = x - y * (x / y);",
    SRem = "r = x - y * (x / y);",
    ShiftLeftLogical = POWER .. "\nr = x * p;",
    ShiftRightArithmetic = POWER .. "\nr = x >= 0 ? x / p : -1 - (-1 - x) / p;",
    BitwiseAnd = bitwise("&&"),
    BitwiseOr = bitwise("||"),
    BitwiseXor = bitwise("!="),
    Not = "r = -1 - x;",
    SAbs = "r = x < 0 ? -x : x;",
    SSign = "r = x < 0 ? -1 : (x > 0 ? 1 : 0);",
    SMin = "r = y < x ? y : x;",
    SMax = "r = x < y ? y : x;",
    SClamp = "r = x < y ? y : (x > z ? z : x);",
  },
  float = {
    FRem = "r = x / y;\nr = x - y * (r < 0.0 ? ceil(r) : floor(r));",
    Round = "r = floor(x);\nif (x - r >= 0.5) r += 1.0;",
    RoundEven = "r = floor(x);\n"
      .. "if (x - r > 0.5 || (x - r == 0.5 && r != 2.0 * floor(0.5 * r))) r += 1.0;",
    Trunc = "r = x < 0.0 ? ceil(x) : floor(x);",
    Sinh = "r = 0.5 * (exp(x) - exp(-x));",
    Cosh = "r = 0.5 * (exp(x) + exp(-x));",
    Tanh = "$float e = exp(-2.0 * abs(x));\nr = sign(x) * (1.0 - e) / (1.0 + e);",
    Asinh = "r = sign(x) * log(abs(x) + sqrt(x * x + 1.0));",
    Acosh = "r = log(x + sqrt(x * x - 1.0));",
    Atanh = "r = 0.5 * log((1.0 + x) / (1.0 - x));",
    Fma = "r = x * y + z;",
    IsNan = "r = !(x < 0.0 || x > 0.0 || x == 0.0);",
    IsInf = "r = x != 0.0 && 0.5 * x == x;",
  },
}

---@param scalar string
---@param size integer
---@return string
local function vector(scalar, size)
  if size == 1 then return scalar end
  return (scalar == "float" and "" or scalar:sub(1, 1)) .. "vec" .. size
end

---@param text string
---@return string
local function indented(text)
  return "    " .. text:gsub("\n", "\n    ")
end

---@param code string
---@param scalar string
---@param result string the result's scalar
---@param size integer
---@return string
local function for_each_component(code, scalar, result, size)
  local precision = result == "bool" and "" or "$"
  local function steps(component)
    local lines = {}
    for _, pair in ipairs({ "xa", "yb", "zc" }) do
      local name, operand = pair:sub(1, 1), pair:sub(2)
      if code:find("%f[%w]" .. name .. "%f[%W]") then
        table.insert(lines, ("$%s %s = %s%s;"):format(scalar, name, operand, component))
      end
    end
    return ("%s\n%s%s r;\n%s"):format(table.concat(lines, "\n"), precision, result, code)
  end
  if size == 1 then return steps("") .. "\nreturn r;" end
  local parts = { ("%s%s result;"):format(precision, vector(result, size)) }
  for letter in ("xyzw"):sub(1, size):gmatch(".") do
    local body = ("%s\nresult.%s = r;"):format(steps("." .. letter), letter)
    table.insert(parts, ("{\n%s\n}"):format(indented(body)))
  end
  return table.concat(parts, "\n") .. "\nreturn result;"
end

---@param list integer[]
---@param position integer
---@return integer[]
local function without(list, position)
  local rest = table.move(list, 1, #list, 1, {})
  table.remove(rest, position)
  return rest
end

--- The determinant of some of a's columns and rows, by expanding the first column.
---@param columns integer[]
---@param rows integer[]
---@return string
local function minor(columns, rows)
  if #columns == 1 then return ("a[%d][%d]"):format(columns[1], rows[1]) end
  local sum = ""
  for position, row in ipairs(rows) do
    local sign = position == 1 and "" or position % 2 == 0 and " - " or " + "
    local rest = minor(without(columns, 1), without(rows, position))
    sum = ("%s%sa[%d][%d] * %s"):format(sum, sign, columns[1], row, rest)
  end
  return "(" .. sum .. ")"
end

---@param bodies table<string, table<string, string>>
---@param size integer
local function add_matrix_functions(bodies, size)
  local all, key = { table.unpack({ 0, 1, 2, 3 }, 1, size) }, ("mat%dx%d"):format(size, size)
  local transposed, adjugate, terms, columns = {}, {}, {}, {}
  for column = 1, size do
    for row = 1, size do
      table.insert(transposed, ("a[%d][%d]"):format(row - 1, column - 1))
      local sign = (column + row) % 2 == 0 and "" or "-"
      table.insert(adjugate, sign .. minor(without(all, row), without(all, column)))
    end
    table.insert(terms, ("a[0][%d] * m[%d][0]"):format(column - 1, column - 1))
    table.insert(columns, ("a * b[%d]"):format(column - 1))
  end
  bodies.OuterProduct["vec" .. size] = ("return mat%d(%s);"):format(
    size,
    table.concat(columns, ", ")
  )
  bodies.Transpose[key] = ("return mat%d(%s);"):format(size, table.concat(transposed, ", "))
  bodies.Determinant[key] = ("return %s;"):format(minor(all, all))
  bodies.MatrixInverse[key] = ("$mat%d m = mat%d(\n%s);\nreturn m / (%s);"):format(
    size,
    size,
    indented(table.concat(adjugate, ",\n")),
    table.concat(terms, " + ")
  )
end

---@param bodies table<string, table<string, string>>
---@param size integer
---@param is_signed boolean
local function add_packing(bodies, size, is_signed)
  local bits = 32 // size
  local format = ("%snorm%dx%d"):format(is_signed and "S" or "U", size, bits)
  local mask, low = (1 << bits) - 1, is_signed and "-1.0" or "0.0"
  local scale = is_signed and mask >> 1 or mask
  local packed, unpacked = {}, {}
  for index = 0, size - 1 do
    table.insert(packed, ("((uint(n[%d]) & %du) << %d)"):format(index, mask, index * bits))
    local top = (is_signed and "int(a << %d)" or "(a << %d)"):format(32 - bits * (index + 1))
    table.insert(unpacked, ("%s >> %d"):format(top, 32 - bits))
  end
  local pack = "$ivec%d n = ivec%d(round(clamp(a, %s, 1.0) * %d.0));\nreturn %s;"
  local unpack = "return max(vec%d(%s) / %d.0, %s);"
  bodies["Pack" .. format] =
    { ["vec" .. size] = pack:format(size, size, low, scale, table.concat(packed, " | ")) }
  bodies["Unpack" .. format] =
    { uint = unpack:format(size, table.concat(unpacked, ", "), scale, low) }
end

--- A half has 5 bits of exponent and 10 of fraction. Below 2^-14 it counts in steps of 2^-24.
local PACK_HALVES = [[
uint result = 0u;
for (int i = 0; i < 2; i++) {
    uint bits = floatBitsToUint(a[i]), size = bits & 0x7FFFFFFFu;
    uint h = min((size - 0x38000000u + 0xFFFu + ((size >> 13) & 1u)) >> 13, 0x7C00u);
    if (size < 0x38800000u) h = uint(roundEven(abs(a[i]) * 16777216.0));
    if (size > 0x7F800000u) h = 0x7E00u;
    result |= (h | ((bits >> 16) & 0x8000u)) << (16 * i);
}
return result;]]

local UNPACK_HALVES = [[
vec2 result;
for (int i = 0; i < 2; i++) {
    uint h = a >> (16 * i), size = h & 0x7FFFu;
    uint bits = (size << 13) + (size >= 0x7C00u ? 0x70000000u : 0x38000000u);
    if (size < 0x400u) bits = floatBitsToUint(float(size) / 16777216.0);
    result[i] = uintBitsToFloat(bits | ((h & 0x8000u) << 16));
}
return result;]]

--- By feature, then by the type of the first operand.
---@param kept table<string, true>
---@return table<string, table<string, string>>
local function bodies_for(kept)
  local bodies =
    { OuterProduct = {}, Transpose = {}, Determinant = {}, MatrixInverse = {}, Modf = {} }
  for scalar, rows in pairs(BY_COMPONENT) do
    for feature, code in pairs(rows) do
      local result = feature:find("^Is") and "bool" or scalar
      bodies[feature] = {}
      for size = 1, kept[feature] and 0 or 4 do
        bodies[feature][vector(scalar, size)] = for_each_component(code, scalar, result, size)
      end
    end
  end
  for size = 1, 4 do
    bodies.Modf[vector("float", size)] = "b = sign(a) * floor(abs(a));\nreturn a - b;"
    if size > 1 and not kept.MatrixInverse then add_matrix_functions(bodies, size) end
  end
  for _, size in ipairs({ 2, 4 }) do
    add_packing(bodies, size, true)
    add_packing(bodies, size, false)
  end
  if kept.Bitcast then
    bodies.PackHalf2x16, bodies.UnpackHalf2x16 = { vec2 = PACK_HALVES }, { uint = UNPACK_HALVES }
  end
  return bodies
end

local HLSL_VECTORS = { vec = "float", ivec = "int", bvec = "bool" }

--- Those for the features that a language does not keep.
---@param language string
---@param kept table<string, true>
---@return table<string, string> lowerings as a dialect takes them
function lowerings.of(language, kept)
  local taken = {}
  for feature, by_type in pairs(bodies_for(kept)) do
    for type, body in pairs(not kept[feature] and by_type or {}) do
      if language == "hlsl" or language == "cg" then
        body = body:gsub("%f[%a][ib]?vec%f[%d]", HLSL_VECTORS)
      end
      taken[feature], taken[feature .. " " .. type] = "", indented(body)
    end
  end
  return taken
end

return lowerings
