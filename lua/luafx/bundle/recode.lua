--- Gives a bundle other code, and keeps the rest of its tables.
local store = require("luafx.core.store")
local tables = require("luafx.bundle.tables")

--- Stages with equal code may share their variants' records. So the result is what `bundle.encode`
--- would give only if the same stages are equal as before; otherwise it is nil.
---@param bytes string
---@param places lfx.StagePlaces
---@param code_of table<string, lfx.PackedStage[]> by effect, with as many variants as before
---@param jobs integer?
---@return string?
return function(bytes, places, code_of, jobs)
  local stages, firsts = {}, {}
  for _, effect in ipairs(places) do
    table.move(code_of[effect.name], 1, #effect, #stages + 1, stages)
    table.move(effect, 1, #effect, #firsts + 1, firsts)
  end
  local all, about = tables.of_file(bytes)
  local code_tables, codes = store.code(stages, { jobs = jobs })
  for name, own in pairs(code_tables) do
    all[name]:replace(own)
  end
  -- A variant's record starts with its code's index.
  local old, stride, records = all.variants.chunks[1], all.variants.stride, {}
  local rest = "<I4c" .. stride - 4
  local new_of_old, old_of_new = {}, {}
  for index, first in ipairs(firsts) do
    local before = {}
    for position, code in ipairs(codes[index]) do
      local old_code, others = rest:unpack(old, (first + position - 1) * stride + 1)
      before[position], records[first + position] = old_code, rest:pack(code, others)
    end
    local was, is = table.concat(before, " "), table.concat(codes[index], " ")
    if (new_of_old[was] or is) ~= is or (old_of_new[is] or was) ~= was then return nil end
    new_of_old[was], old_of_new[is] = is, was
  end
  all.variants:replace(table.concat(records))
  return all:seal(about)
end
