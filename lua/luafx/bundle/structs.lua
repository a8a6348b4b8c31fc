--- A uniform block as the body of a C struct with the same offsets.
local tables = require("luafx.util.tables")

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

--- Where a struct's members go. HLSL may start what follows in the padding at a struct's end, and
--- `room` is how far off that is.
---@class lfx.StructPlace
---@field path string
---@field offset integer
---@field indent string
---@field size integer
---@field room number

local add_members

--- A member as C declares it, at a place in the block.
---@class lfx.StructMember
---@field element lfx.Field
---@field name string
---@field arrays { length: integer, stride: integer }[]
---@field offset integer
---@field room number bytes until the next member

---@param out lfx.StructText
---@param member lfx.StructMember
---@param within lfx.StructPlace
---@return integer bytes
local function add_whole(out, member, within)
  local element, arrays, indent, lengths, firsts =
    member.element, member.arrays, within.indent, "", ""
  for _, array in ipairs(arrays) do
    lengths, firsts = ("%s[%d]"):format(lengths, array.length), firsts .. "[0]"
  end
  local path, stride = within.path .. member.name, arrays[1] and arrays[#arrays].stride
  local bytes = arrays[1] and arrays[1].length * arrays[1].stride
  table.insert(out.offsets, { path = path, offset = member.offset })
  if element.members then
    table.insert(out.lines, indent .. "struct {")
    local inner =
      { path = path .. firsts .. ".", offset = member.offset, indent = indent .. "    " }
    inner.size, inner.room = stride or 0, stride or member.room
    local filled = add_members(out, element, inner)
    table.insert(out.lines, ("%s} %s%s;"):format(indent, member.name, lengths))
    return bytes or filled
  end
  local own, each = numbers_of(element, stride)
  local is_by_rows = element.row_major and element.columns > 1
  local note, dimensions =
    element.type .. lengths .. (is_by_rows and ", by rows" or ""), lengths .. own
  bytes = bytes or each
  if bytes > member.room then -- C has no array whose last element is shorter
    local width, step = element.bits // 8, element.columns > 1 and element.matrix_stride or stride
    bytes = math.tointeger(member.room) --[[@as integer]]
    dimensions = ("[%d]"):format(bytes // width)
    note = ("%s, a vector every %d"):format(note, step // width)
  end
  local line = "%s%s %s%s; /* %s */"
  table.insert(out.lines, line:format(indent, scalar_type(element), member.name, dimensions, note))
  return bytes
end

--- If the next member starts in an array's last struct, that one becomes the member NAME_last.
---@param out lfx.StructText
---@param member lfx.StructMember
---@param within lfx.StructPlace
---@return integer bytes
local function add_member(out, member, within)
  local outer = member.element.members and member.arrays[1]
  if not outer or outer.length * outer.stride <= member.room then
    return add_whole(out, member, within)
  end
  local inner = { table.unpack(member.arrays, 2) }
  local rest = tables.joined({ { length = outer.length - 1, stride = outer.stride } }, inner)
  local bytes = outer.length > 1
      and add_whole(out, tables.merged(member, { arrays = rest }), within)
    or 0
  local last = { element = member.element, name = member.name .. "_last", arrays = inner }
  last.offset, last.room = member.offset + bytes, member.room - bytes
  return bytes + add_member(out, last, within)
end

--- Adds the members, and pads them to the place's size.
---@param out lfx.StructText
---@param parent lfx.Field
---@param within lfx.StructPlace
---@return integer bytes
function add_members(out, parent, within)
  local members, filled = tables.joined(parent.members), 0
  table.sort(members, function(a, b)
    return a.offset < b.offset
  end)
  local function pad_to(offset)
    if offset <= filled then return end
    local line = "%suint8_t lfx_padding_%d[%d];"
    table.insert(out.lines, line:format(within.indent, filled, offset - filled))
    filled = offset
  end
  for index, field in ipairs(members) do
    pad_to(field.offset)
    local member = { name = c_name(field.name), offset = within.offset + field.offset }
    member.element, member.arrays = unwrap(field)
    member.room = (members[index + 1] and members[index + 1].offset or within.room) - field.offset
    filled = field.offset + add_member(out, member, within)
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
  local whole = { path = "", offset = 0, indent = "    ", size = block.size, room = math.huge }
  local size = add_members(out, block, whole)
  table.insert(out.lines, "} @;")
  for index, member in ipairs(out.offsets) do
    local line = "%s(@_%d, offsetof(@, %s) == %d);"
    table.insert(out.lines, line:format(assertion, index, member.path, member.offset))
  end
  table.insert(out.lines, ("%s(@_0, sizeof(@) >= %d);"):format(assertion, size))
  return table.concat(out.lines, "\n")
end

return structs
