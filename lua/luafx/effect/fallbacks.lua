--- Follows Fallback from effect to effect.
local effects = require("luafx.effect")
local files = require("luafx.core.files")
local projects = require("luafx.project")
local tables = require("luafx.util.tables")
local techniques = require("luafx.effect.techniques")

local fallbacks = {}

--- An effect that names shaders.
---@class lfx.LoadedEffect
---@field file string
---@field effect lfx.Effect
---@field fallback string? an effect's name
---@field is_extra boolean? it is built only because another names it

--- A function from an entry that names an effect file to that effect's name. It adds the effect to
--- `by_name` if the project does not list it.
---@param project lfx.Project
---@param load_effect fun(file: string): lfx.Effect?
---@param by_name table<string, lfx.LoadedEffect>
---@param log lfx.Log
---@return fun(entry: lfx.Entry): string?
function fallbacks.finder(project, load_effect, by_name, log)
  return function(entry)
    local file = effects.find_file(project, entry, "effect", log)
    if not file then return nil end
    local name, place = projects.effect_name(project.root, file), entry.spot:value()
    if not name then
      local help = "an effect is named by its path from the root; move it, or link to its folder"
      return log:error(place, ("'%s' is outside the project"):format(entry.value), help)
    elseif by_name[name] and files.real_path(by_name[name].file) ~= files.real_path(file) then
      local message = "'%s' and '%s' would both be the effect '%s'"
      return log:error(place, message:format(by_name[name].file, file, name), "rename one")
    end
    local effect = by_name[name] and by_name[name].effect or load_effect(file)
    if not (effect and effect.fields) then return nil end
    if not techniques.name_shaders(effect.fields) then
      return log:error(place, ("'%s' names no shader, so it cannot draw"):format(entry.value))
    end
    by_name[name] = by_name[name] or { file = file, effect = effect, is_extra = true }
    return name
  end
end

--- Sets each effect's `fallback`.
---@param by_name table<string, lfx.LoadedEffect>
---@param find fun(entry: lfx.Entry): string?
---@param log lfx.Log
function fallbacks.link(by_name, find, log)
  local visited = {}
  for _, first in ipairs(tables.sorted_keys(by_name)) do
    local name, chain = first, {} ---@type string?, string[]
    while name and not visited[name] do
      local item = by_name[name]
      local entry = item.effect.fields.parts.Fallback
      visited[name], chain[#chain + 1] = true, name
      local next_name = entry and entry.value and find(entry) or nil
      -- A fallback that extends its effect inherits itself, and means no fallback by it.
      if next_name == name and entry.spot.file ~= item.file then next_name = nil end
      local start = tables.index_of(chain, next_name)
      if start then
        local circle = table.concat(chain, " -> ", start) .. " -> " .. next_name
        local help = entry.spot.file ~= item.file
            and ("'%s' inherits this field; give it Fallback = false"):format(name)
          or nil
        log:error(entry.spot:value(), "effects fall back in a circle: " .. circle, help)
        break
      end
      item.fallback, name = next_name, next_name
    end
  end
end

--- On one platform, points each fallback past the effects that are not there, and parts the targets
--- that have techniques from those that only lead to a fallback. The rest are left out.
---@param all lfx.Target[]
---@param by_name table<string, lfx.LoadedEffect>
---@return lfx.Target[] buildable
---@return lfx.Target[] forwarding
function fallbacks.settle(all, by_name)
  local draws, buildable, forwarding = {}, {}, {}
  for _, target in ipairs(all) do
    draws[target.name] = target.techniques[1] ~= nil
  end
  for _, target in ipairs(all) do
    local name = by_name[target.name].fallback
    while name and not draws[name] do
      name = by_name[name].fallback
    end
    target.fallback = name
    if draws[target.name] or name then
      table.insert(draws[target.name] and buildable or forwarding, target)
    end
  end
  return buildable, forwarding
end

return fallbacks
