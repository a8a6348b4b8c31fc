--- A uniform block as the body of a C struct with the same offsets.
local structs = {}

local RESERVED = {}
for word in
  ([[alignas alignof and auto catch char compl concept constexpr decltype delete errno explicit
  export far friend mutable near new not nullptr operator or private protected register requires
  signed throw try typeid typename typeof virtual xor]]):gmatch("%S+")
do
  RESERVED[word] = true
end

---@param name string
---@return string
local function c_name(name)
  return RESERVED[name] and name .. "_" or name
end

---@param field lfx.Field
---@return string
local function scalar_type(field)
  if field.scalar == "float" and field.bits >= 32 then
    return field.bits == 64 and "double" or "float"
  end
  return ("%sint%d_t"):format(field.scalar == "int" and "" or "u", field.bits)
end

--- The element's type, and the lengths and strides of the arrays around it, the outermost first.
---@param field lfx.Field
---@return lfx.Field
---@return { length: integer, stride: integer }[]
local function unwrap(field)
  local arrays = {}
  while field.array_length > 0 do
    table.insert(arrays, { length = field.array_length, stride = field.array_stride })
    local inner = field.members and field.members[1]
    if not (inner and inner.name == "") then break end
    field = inner
  end
  return field, arrays
end

--- A vector that is padded to its stride gains components.
---@param field lfx.Field
---@param stride integer? of the array that holds it
---@return string dimensions
---@return integer bytes
local function numbers_of(field, stride)
  local width = field.bits // 8
  if field.columns > 1 then
    local count = field.row_major and field.rows or field.columns
    return ("[%d][%d]"):format(count, field.matrix_stride // width), count * field.matrix_stride
  end
  local count = stride and stride // width or field.rows
  return count > 1 and ("[%d]"):format(count) or "", count * width
end

---@class lfx.StructText
---@field lines string[]
---@field offsets { path: string, offset: integer }[]

--- Adds the members, and pads them to `size`.
---@param out lfx.StructText
---@param parent lfx.Field
---@param within { path: string, offset: integer, indent: string, size: integer }
---@return integer bytes
local function add_members(out, parent, within)
  local members, indent, filled =
    table.move(parent.members, 1, #parent.members, 1, {}), within.indent, 0
  table.sort(members, function(a, b)
    return a.offset < b.offset
  end)
  local function pad_to(offset)
    if offset <= filled then return end
    table.insert(
      out.lines,
      ("%suint8_t lfx_padding_%d[%d];"):format(indent, filled, offset - filled)
    )
    filled = offset
  end
  for _, member in ipairs(members) do
    pad_to(member.offset)
    local element, arrays = unwrap(member)
    local name, lengths, firsts = c_name(member.name), "", ""
    for _, array in ipairs(arrays) do
      lengths, firsts = ("%s[%d]"):format(lengths, array.length), firsts .. "[0]"
    end
    local path, offset = within.path .. name, within.offset + member.offset
    local stride = arrays[1] and arrays[#arrays].stride
    local bytes
    table.insert(out.offsets, { path = path, offset = offset })
    if element.members then
      table.insert(out.lines, indent .. "struct {")
      local inner = { path = path .. firsts .. ".", offset = offset, indent = indent .. "    " }
      inner.size = stride or 0
      bytes = add_members(out, element, inner)
      table.insert(out.lines, ("%s} %s%s;"):format(indent, name, lengths))
    else
      local own
      own, bytes = numbers_of(element, stride)
      local note = element.type
        .. lengths
        .. (element.row_major and element.columns > 1 and ", by rows" or "")
      local line = "%s%s %s%s%s; /* %s */"
      table.insert(out.lines, line:format(indent, scalar_type(element), name, lengths, own, note))
    end
    filled = member.offset + (arrays[1] and arrays[1].length * arrays[1].stride or bytes)
  end
  pad_to(within.size)
  return filled
end

--- The definition and its assertions, with "@" for the struct's name.
---@param block lfx.Field
---@param assertion string the name of a macro that takes a label and a condition
---@return string
function structs.definition(block, assertion)
  local out = { lines = { "typedef struct @ {" }, offsets = {} }
  local size =
    add_members(out, block, { path = "", offset = 0, indent = "    ", size = block.size })
  table.insert(out.lines, "} @;")
  for index, member in ipairs(out.offsets) do
    local line = "%s(@_%d, offsetof(@, %s) == %d);"
    table.insert(out.lines, line:format(assertion, index, member.path, member.offset))
  end
  table.insert(out.lines, ("%s(@_0, sizeof(@) >= %d);"):format(assertion, size))
  return table.concat(out.lines, "\n")
end

return structs
