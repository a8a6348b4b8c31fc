--- Holds WGSL to its reflection and to the other stage. It lays the text's structs out by the rules
--- of the specification, and shares no code with the writer.
local wgsl = {}

---@alias lfx.WgslMember { name: string, type: string, size: integer? }
---@alias lfx.WgslStructs table<string, lfx.WgslMember[]>

---@param code string
---@return lfx.WgslStructs
local function structs_of(code)
  local structs = {}
  for name, body in code:gmatch("\nstruct ([%w_]+) {(.-\n)}") do
    structs[name] = {}
    for head, member, type in body:gmatch("([^\n]*) ([%w_]+): ([^\n]*),") do
      local size = tonumber(head:match("@size%((%d+)%)"))
      table.insert(structs[name], { name = member, type = type, size = size })
    end
  end
  return structs
end

---@param size integer
---@param alignment integer
---@return integer
local function round_up(size, alignment)
  return (size + alignment - 1) // alignment * alignment
end

---@param type string
---@return string? element
---@return integer? length
local function element_of(type)
  local element, length = type:match("^array<(.*), (%d+)>$")
  return element or type:match("^array<(.*)>$"), tonumber(length)
end

---@param structs lfx.WgslStructs
---@param type string
---@return integer size
---@return integer alignment
---@return table<string, integer>? offsets of a struct's members
local function measure(structs, type)
  local element, length = element_of(type)
  if element then
    local size, alignment = measure(structs, element)
    return (length or 0) * round_up(size, alignment), alignment
  elseif structs[type] then
    local size, most, offsets = 0, 4, {}
    for _, member in ipairs(structs[type]) do
      local own, alignment = measure(structs, member.type)
      offsets[member.name] = round_up(size, alignment)
      size, most = offsets[member.name] + (member.size or own), math.max(most, alignment)
    end
    return round_up(size, most), most, offsets
  end
  local columns, rows = type:match("^mat(%d)x(%d)")
  local width = tonumber(rows or type:match("^vec(%d)")) or 1
  local alignment = width == 3 and 16 or 4 * width
  return columns and tonumber(columns) * alignment or 4 * width, alignment
end

--- The name of the first field that the text stores otherwise than reflection says.
---@param structs lfx.WgslStructs
---@param type string
---@param field lfx.Field
---@return string?
local function misplaced(structs, type, field)
  local element = element_of(type)
  if element then
    if round_up(measure(structs, element)) ~= field.array_stride then return field.name end
    type = element:find("^lfx_padded") and structs[element][1].type or element
  end
  local _, alignment, offsets = measure(structs, type)
  if type:find("^mat") and alignment ~= field.matrix_stride then return field.name end
  local types = {}
  for _, member in ipairs(structs[type] or {}) do
    types[member.name] = member.type
  end
  for _, member in ipairs(field.members or {}) do
    local name = member.api_name or member.name
    if name ~= "" and (offsets or {})[name] ~= member.offset then return member.name end
    local inner = misplaced(structs, types[name] or type, member)
    if inner then return inner ~= "" and inner or field.name end
  end
end

local BUFFERS = {
  uniform = "<uniform>",
  storage = "<storage, read_write>",
  ["read-only-storage"] = "<storage, read>",
}
local ACCESS = { ["read-only"] = "read", ["write-only"] = "write", ["read-write"] = "read_write" }
local SAMPLED = { sint = "i32", uint = "u32" }

--- The type that a texture's entry in a bind group layout calls for.
---@param it lfx.Resource
---@return string
local function texture_type(it)
  local shape = (it.field.type:find("MS") and "multisampled_" or "")
    .. it.view_dimension:gsub("-", "_")
  if it.kind == "image" then
    return ("texture_storage_%s<%s, %s>"):format(shape, it.texel_format, ACCESS[it.binding_type])
  end
  return it.binding_type == "depth" and "texture_depth_" .. shape
    or ("texture_%s<%s>"):format(shape, SAMPLED[it.binding_type] or "f32")
end

--- From "group binding" to the resource, and to its address space or its type.
---@param reflection lfx.Reflection
---@return table<string, { resource: lfx.Resource, form: string }>
local function entries_of(reflection)
  local entries = {}
  for _, it in ipairs(reflection.resources) do
    local function add(slot, form)
      for element = 0, form and it.slot_count - 1 or -1 do
        entries[it.set .. " " .. slot + element] = { resource = it, form = form }
      end
    end
    local sampler = it.sampler_type == "comparison" and "sampler_comparison" or "sampler"
    add(it.slot, BUFFERS[it.binding_type] or it.view_dimension and texture_type(it))
    add(it.sampler_slot or it.slot, it.sampler_type and sampler)
  end
  return entries
end

local BOUND = "\n@group%((%d+)%) @binding%((%d+)%) var([^\n]-) [%w_]+: ([^\n]*);"

---@param hit lfx.TextHit
---@return string?
function wgsl.problem(hit)
  local entries, structs = entries_of(hit.reflection), structs_of(hit.code)
  for group, binding, space, type in hit.code:gmatch(BOUND) do
    local entry = entries[group .. " " .. binding]
    entries[group .. " " .. binding] = nil
    if not entry then
      return ("has something at binding %s that reflection does not list"):format(binding)
    end
    local name, field = entry.resource.name, entry.resource.field
    if entry.form ~= (space ~= "" and space or type) then
      return ("declares '%s' otherwise than reflection"):format(name)
    elseif structs[type] then
      local is_sized = field.members[#field.members].array_length >= 0
      local member = not structs[type][1].name:find("^lfx_words_")
        and misplaced(structs, type, field)
      if member then
        return ("has '%s' at another place in '%s' than reflection"):format(member, name)
      end
      if is_sized and measure(structs, type) > field.size then
        return ("has the block '%s' longer than the %d bytes in reflection"):format(
          name,
          field.size
        )
      end
    end
  end
end

---@param vertex string
---@param fragment string
---@return string?
function wgsl.link_problem(vertex, fragment)
  local outputs = vertex:match("\nstruct lfx_Outputs {.-\n}") or ""
  for input, location in
    (fragment:match("\n@fragment fn .-\n%)") or ""):gmatch("(@location%((%d+)%)[^\n]*)")
  do
    if not outputs:find(input, 1, true) then
      return ("takes location %s in a form that the vertex shader does not give"):format(location)
    end
  end
end

return wgsl
