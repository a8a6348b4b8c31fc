--- Finds the shader files of an effect, and checks that its stages can go together.
local effect = require("luafx.effect")
local schema = require("luafx.schema")
local spelling = require("luafx.util.spelling")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")

local shaders = {}

-- stylua: ignore
local VERSIONS = {
  "100", "110", "120", "130", "140", "150", "330", "400", "410", "420", "430", "440", "450", "460",
  "300 es", "310 es", "320 es",
}

local HLSL_ENDINGS = { "hlsl", "hlsli", "fx", "fxh" }
shaders.HLSL_STAGES = { "vertex", "fragment", "compute" }

--- A stage as an effect has it, whatever the platform.
---@class lfx.StageSource
---@field name lfx.StageName
---@field file string
---@field spelled string
---@field entry string
---@field language lfx.SourceLanguage
---@field defines table<string, lfx.Entry>

---@param stage lfx.Entry?
---@return lfx.Entry?
local function path_of(stage)
  if not stage or stage.value == false then return nil end
  return stage.parts and stage.parts.File or not stage.parts and stage or nil
end

--- An effect that does not is only a base for others.
---@param fields lfx.Entry
---@return boolean
function shaders.are_named(fields)
  for _, stage in ipairs(stage_list.ROWS) do
    if path_of(fields.parts[stage.field]) then return true end
  end
  return false
end

---@param named table<lfx.StageName, lfx.Entry> the stages of one pass
---@param log lfx.Log
local function check_company(named, log)
  local chain, rows = stage_list.chain(named), stage_list.BY_NAME
  for position, name in ipairs(chain) do
    local own, previous, place = rows[name], rows[chain[position - 1]], named[name].spot:name()
    local is_other_feed = previous and own.feed and previous.feed ~= own.feed
    if previous and not own.place then
      local message = own.field .. " cannot be in one effect with " .. previous.field
      log:error(place, message, "give it an effect file, or a pass, of its own")
    elseif is_other_feed then
      local message = own.field .. " cannot be in one pass with " .. previous.field
      log:error(
        place,
        message,
        "put it in a technique of its own, and set the other to false there"
      )
    elseif chain[2] and own.partner and not named[own.partner] then
      log:error(place, ("%s needs a %s beside it"):format(own.field, rows[own.partner].field))
    end
  end
end

---@param file string
---@return lfx.SourceLanguage
function shaders.language_of(file)
  return tables.index_of(HLSL_ENDINGS, file:lower():match("%.(%w+)$")) and "hlsl" or "glsl"
end

---@param stage { name: lfx.StageName, language: lfx.SourceLanguage }
---@param place lfx.Place?
---@param log lfx.Log
function shaders.check_language(stage, place, log)
  if stage.language ~= "hlsl" or tables.index_of(shaders.HLSL_STAGES, stage.name) then return end
  local message = "luafx takes vertex, fragment and compute shaders in HLSL, but no %s shader"
  log:error(place, message:format(stage_list.in_words(stage.name)), "write this pass in GLSL")
end

---@param project lfx.Project
---@param fields lfx.Entry
---@param language lfx.SourceLanguage? the effect's
---@param log lfx.Log
---@return lfx.StageSource[]
function shaders.stages(project, fields, language, log)
  local found, named = {}, {}
  for _, stage in ipairs(stage_list.ROWS) do
    local entry = fields.parts[stage.field]
    local path = path_of(entry)
    if path then
      named[stage.name] = entry
      table.insert(found, {
        name = stage.name,
        file = effect.find_file(project, path, "shader", log),
        spelled = path.value,
        entry = entry.parts and entry.value.Entry or "main",
        language = entry.parts and entry.value.Language or language or shaders.language_of(
          path.value
        ),
        defines = schema.parts(entry, "Defines"),
      })
      shaders.check_language(found[#found], entry.spot:name(), log)
    elseif entry and entry.value then
      log:error(entry.spot:name(), stage.field .. " names no file", 'add File = "..."')
    end
  end
  check_company(named, log)
  return found
end

---@param project lfx.Project
---@param entries table<string, lfx.Entry>
---@param log lfx.Log
---@return table<string, string>
function shaders.composed(project, entries, log)
  local found = {}
  for name, entry in tables.sorted(entries) do
    found[name] = effect.find_file(project, entry, "shader", log)
  end
  return found
end

---@param entry lfx.Entry?
---@param log lfx.Log
---@return string
function shaders.version(entry, log)
  if not entry then return "450" end
  local version = tostring(entry.value):gsub("^100 es$", "100")
  local number, profile = version:match("^(%d+) ?(.*)$")
  local has_profile = (profile == "core" or profile == "compatibility") and number >= "150"
  if not tables.index_of(VERSIONS, has_profile and number or version) then
    local is_es = tables.index_of(VERSIONS, number .. " es")
    local help = is_es and ('did you mean "%s es"?'):format(number)
      or "use " .. spelling.list(VERSIONS, "or")
    log:error(entry.spot:value(), ("GLSL has no version '%s'"):format(version), help)
  end
  return version
end

return shaders
