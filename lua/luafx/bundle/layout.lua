--- What a generated header says of one built effect, and the hash that guards it.
local system = require("luafx.core.system")
local tables = require("luafx.util.tables")
local values = require("luafx.util.values")

local layout = {}

local BLOCKS = { uniform_block = true, push_constants = true }

--- A resource, and where in the effect it is.
---@class lfx.PlacedResource
---@field resource lfx.Resource
---@field technique string
---@field pass integer
---@field stage lfx.StageName
---@field shape string equal for blocks of one layout; "" for the rest

---@param field lfx.Field
---@return string
local function shape_of(field)
  local members = {}
  for index, member in ipairs(field.members or {}) do
    members[index] = shape_of(member)
  end
  return ("%s %s[%d] %d %d %d %d %s {%s}"):format(
    field.type,
    field.name,
    field.array_length,
    field.offset,
    field.size,
    field.array_stride,
    field.matrix_stride,
    field.row_major,
    table.concat(members, ";")
  )
end

--- Every distinct resource of every stage, in an order that the variants' order does not change.
---@param built lfx.Built
---@return lfx.PlacedResource[]
---@return string[] texts of each
function layout.resources(built)
  local by_text = {}
  local function add_stage(stage, place)
    local seen = {}
    for _, variant in ipairs(stage.variants) do
      local resources = not seen[variant.reflection] and variant.reflection.resources
      for _, resource in ipairs(resources or {}) do
        if not seen[resource] then
          local shape = BLOCKS[resource.kind] and shape_of(resource.field) or ""
          local text = ("%s %s %s %d %s %d %s %s"):format(
            resource.kind,
            resource.name,
            place.technique,
            place.pass,
            place.stage,
            resource.set,
            resource.slot,
            shape
          )
          seen[resource] = true
          by_text[text] = tables.merged(place, { resource = resource, shape = shape })
        end
      end
      seen[variant.reflection] = true
    end
  end
  for t, technique in ipairs(built.techniques) do
    for p, pass in ipairs(technique.passes) do
      for name, stage in pairs(pass.stages) do
        add_stage(stage, { technique = technique.name or tostring(t), pass = p, stage = name })
      end
    end
  end
  local list, texts = {}, tables.sorted_keys(by_text)
  for index, text in ipairs(texts) do
    list[index] = by_text[text]
  end
  return list, texts
end

---@param built lfx.Built
---@param texts string[]? from `layout.resources`, if they are at hand
---@return integer
function layout.hash(built, texts)
  local lines = tables.joined(texts or select(2, layout.resources(built)))
  for _, key in ipairs(built.keys) do
    table.insert(lines, "key " .. key.name)
    for position = 1, key.built do
      table.insert(lines, values.text(key.values[position]))
    end
  end
  return (string.unpack("<i8", system.hash(table.concat(lines, "\n"))))
end

return layout
