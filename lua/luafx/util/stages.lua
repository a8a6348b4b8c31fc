--- The shader stages, in the order of lfx_stage in luafx.h.
local stages = {}

---@class lfx.StageRow
---@field name lfx.StageName
---@field field string that names its shader in an effect
---@field stands_alone boolean? it cannot be in a pass with another stage

---@type lfx.StageRow[]
stages.ROWS = {
  { name = "vertex", field = "VertexShader" },
  { name = "fragment", field = "FragmentShader" },
  { name = "compute", field = "ComputeShader", stands_alone = true },
}

---@type lfx.StageName[]
stages.NAMES = {}
for position, row in ipairs(stages.ROWS) do
  stages.NAMES[position] = row.name
end

return stages
