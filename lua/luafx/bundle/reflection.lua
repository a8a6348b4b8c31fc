--- Puts reflection into a bundle's tables.
local system = require("luafx.core.system")
local tables = require("luafx.bundle.tables")

local reflection = {}

local words = tables.words

local SCALARS = tables.enumeration({ "opaque", "struct", "bool", "int", "uint", "float" })
local KINDS = tables.enumeration({
  "input",
  "output",
  "uniform_block",
  "storage_block",
  "push_constants",
  "sampler",
  "texture",
  "sampler_state",
  "image",
  "subpass_input",
  "acceleration_structure",
})
--- Its list says what it is, and a reader that does not know that list refuses a kind past these.
KINDS.specialization_constant = 0
--- The bits of access that each qualifier rules out.
local FORBIDDEN = { write = 1, read = 2, none = 3 }

--- Maps a value to its record's index, as a word. Most values are tables that were met before,
--- and are not encoded again.
---@param target lfx.BundleTable
---@param encode fun(value: table): string
---@return table<table, string>
local function interned(target, encode)
  return setmetatable({}, {
    __index = function(known, value)
      known[value] = words((target:add(encode(value))))
      return known[value]
    end,
  })
end

---@param target lfx.BundleTable
---@param values table[]
---@param indices table<table, string>
---@return string range
local function list(target, values, indices)
  local items = {}
  for position = 1, #values do
    items[position] = indices[values[position]]
  end
  return words(target:add(table.concat(items)))
end

---@param number number
---@return string
local function double(number)
  return ("<d"):pack(number)
end

--- Maps a value to a hash of its content, which unlike an index is the same in every bundle.
---@param text_of fun(value: table): string
---@return table<table, integer>
local function hashed(text_of)
  return setmetatable({}, {
    __index = function(known, value)
      known[value] = ("<i8"):unpack(system.hash(text_of(value)))
      return known[value]
    end,
  })
end

---@return table<lfx.Resource, integer>
local function resource_hashes()
  local fields
  fields = hashed(function(f)
    local parts = { f.name, f.api_name or f.name, f.type, f.array_length, f.offset, f.size }
    table.insert(parts, words(f.array_stride, f.matrix_stride, f.row_major and 1 or 0))
    for _, member in ipairs(f.members or {}) do
      table.insert(parts, fields[member])
    end
    for _, number in ipairs(f.default or {}) do
      table.insert(parts, double(number))
    end
    return table.concat(parts, " ")
  end)
  return hashed(function(r)
    local parts = { r.kind, r.name, r.api_name, r.note or "", r.set, r.slot or -1, fields[r.field] }
    table.insert(parts, ("%s %s %s"):format(r.access, r.image_format, r.blend_index))
    table.insert(parts, r.binding_type)
    table.insert(parts, r.sampler_type)
    return table.concat(parts, " ")
  end)
end

--- Indexing the result with a reflection adds it, and gives its index as a word.
---@param all lfx.BundleTables
---@return table<lfx.Reflection, string>
---@return table<lfx.Field, string> the same for fields
function reflection.indices(all)
  local fields
  fields = interned(all.fields, function(field)
    return words(all:string(field.name), all:string(field.type), SCALARS[field.scalar])
      .. words(field.bits, field.rows, field.columns, field.array_length & tables.NONE)
      .. words(field.offset, field.size, field.array_stride, field.matrix_stride)
      .. words(field.row_major and 1 or 0)
      .. list(all.member_lists, field.members or {}, fields)
      .. all.numbers:range(field.default or {}, double)
      .. words(all:string(field.api_name or field.name))
  end)
  local resources = interned(all.resources, function(resource)
    return words(KINDS[resource.kind], all:string(resource.name), all:string(resource.api_name))
      .. words(all:string(resource.note or ""), resource.set, resource.slot or tables.NONE)
      .. words(resource.slot_count)
      .. fields[resource.field]
      .. words(FORBIDDEN[resource.access] or 0, all:string(resource.image_format or ""))
      .. words(resource.blend_index or 0, all:string(resource.binding_type or ""))
      .. words(all:string(resource.view_dimension or ""), all:string(resource.texel_format or ""))
      .. words(all:string(resource.sampler_type or ""), resource.sampler_slot or tables.NONE)
  end)
  local hashes = resource_hashes()
  local reflections = interned(all.reflections, function(whole)
    local hash = 0
    for _, resource in ipairs(whole.resources) do
      hash = hash + hashes[resource]
    end
    return list(all.resource_lists, whole.resources, resources)
      .. words(table.unpack(whole.workgroup or { 0, 0, 0 }))
      .. ("<i8"):pack(hash)
      .. list(all.resource_lists, whole.constants or {}, resources)
  end)
  return reflections, fields
end

return reflection
