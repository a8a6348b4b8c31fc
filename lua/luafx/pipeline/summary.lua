--- Says what a build did, for people and as JSON.
local json = require("luafx.util.json")
local tables = require("luafx.util.tables")
local wording = require("luafx.log.wording")

local summary = {}

---@class lfx.Totals
---@field effects integer
---@field combinations number
---@field variants integer
---@field direct integer
---@field bytes integer
---@field translations integer

---@param platform table one of an lfx.BuildResult's
---@return lfx.Totals
local function totals_of(platform)
  local totals = { effects = 0, combinations = 0, variants = 0, direct = 0, bytes = 0 }
  totals.translations = 0
  for _, counts in tables.sorted(platform.effects) do
    totals.effects = totals.effects + 1
    totals.combinations = totals.combinations + 0.0 + counts.combinations
    for _, stage in ipairs(counts.stages) do
      totals.variants = totals.variants + stage.variants
      totals.translations = totals.translations + (stage.translations or 0)
      for _, count in pairs(stage.direct) do
        totals.direct = totals.direct + count
      end
    end
  end
  totals.combinations = math.tointeger(totals.combinations) or totals.combinations
  for _, output in ipairs(platform.outputs) do
    totals.bytes = totals.bytes + output.bytes
  end
  return totals
end

---@param outputs lfx.Output[]
---@return string
local function destination(outputs)
  local is_changed = false
  for _, output in ipairs(outputs) do
    is_changed = is_changed or output.changed
  end
  local files = #outputs == 1 and outputs[1].path or wording.counted(#outputs, "file")
  return files .. (is_changed and "" or " (unchanged)")
end

--- Platforms and effects that share a shader have the same line to blame.
---@param result lfx.BuildResult
---@return string[]
local function blame_lines(result)
  local lines = {}
  for _, platform in ipairs(result.platforms) do
    for _, counts in pairs(platform.effects) do
      for _, stage in ipairs(counts.stages) do
        if stage.blame then lines[wording.blame(stage.blame)] = true end
      end
    end
  end
  return tables.sorted_keys(lines)
end

---@param result lfx.BuildResult
---@return string
function summary.text(result)
  local lines, translations = {}, 0
  for i, platform in ipairs(result.platforms) do
    local totals = totals_of(platform)
    translations = translations + totals.translations
    lines[i] = ("%s: %s, %s, %s (%s linked, %s compiled directly)"):format(
      platform.name,
      wording.counted(totals.effects, "effect"),
      wording.counted(totals.combinations, "combination"),
      wording.counted(totals.variants, "variant"),
      wording.grouped(totals.variants - totals.direct),
      wording.grouped(totals.direct)
    )
    if platform.outputs[1] then
      local size = wording.counted(totals.bytes, "byte")
      lines[i] = ("%s\n  %s in %s"):format(lines[i], size, destination(platform.outputs))
    end
  end
  lines = tables.joined(lines, blame_lines(result))
  local work = wording.counted(result.compilations, "compilation")
  if translations > 0 then
    work = work .. " and " .. wording.counted(translations, "translation")
  end
  table.insert(lines, ("%s in %.2f s\n"):format(work, result.seconds))
  return table.concat(lines, "\n")
end

---@param counts lfx.EffectCounts
---@return table
local function effect_data(counts)
  local stages = json.object()
  for _, stage in ipairs(counts.stages) do
    local sum = stages[stage.stage]
      or { variants = 0, linked = 0, direct = 0, direct_reasons = json.object() }
    stages[stage.stage], sum.variants = sum, sum.variants + stage.variants
    for reason, count in pairs(stage.direct) do
      sum.direct, sum.direct_reasons[reason] =
        sum.direct + count, (sum.direct_reasons[reason] or 0) + count
    end
    sum.linked, sum.blame = sum.variants - sum.direct, sum.blame or stage.blame
    if stage.translated_whole then
      sum.translated_whole = (sum.translated_whole or 0) + stage.translated_whole
      sum.spliced = sum.variants - sum.translated_whole
    end
  end
  return { combinations = counts.combinations, lights = counts.lights, stages = stages }
end

--- What `build --json` prints, and `luafx.build` returns.
---@param result lfx.BuildResult
---@return table
function summary.data(result)
  local data =
    { compilations = result.compilations, seconds = result.seconds, variants = 0, bytes = 0 }
  data.platforms, data.translations = json.object(), 0
  for _, platform in ipairs(result.platforms) do
    local totals, effects = totals_of(platform), json.object()
    for name, counts in pairs(platform.effects) do
      effects[name] = effect_data(counts)
    end
    data.variants, data.bytes = data.variants + totals.variants, data.bytes + totals.bytes
    data.translations = data.translations + totals.translations
    data.platforms[platform.name] = tables.merged(totals, {
      effects = effects,
      linked = totals.variants - totals.direct,
      outputs = platform.outputs,
    })
  end
  return data
end

return summary
