--- The text of a drafted effect, and of a new project file.
local shaders = require("luafx.effect.shaders")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")
local value_text = require("luafx.util.values").text

local text = {}

local WIDTH = 100

---@class lfx.DraftedStage
---@field stage lfx.StageName
---@field path string from the draft's folder
---@field entry string? of HLSL
---@field defines table?

---@class lfx.Draft: lfx.Guess
---@field stages lfx.DraftedStage[]
---@field found lfx.Survey
---@field version string?
---@field usage string? the list that names what to build, if it is built on demand

---@param value any
---@return string
local function literal(value)
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) ~= "table" then return value_text(value) end
  local items = {}
  for i, item in ipairs(value) do
    items[i] = literal(item)
  end
  return "{ " .. table.concat(items, ", ") .. " }"
end

--- A macro may have the name of one of Lua's keywords.
---@param name string
---@return string
local function field_name(name)
  return load("local " .. name) and name or ("[%q]"):format(name)
end

---@param lines string[]
---@param item { name: string, value: any, note: string? }
local function add_entry(lines, item)
  local start = ("    %s = "):format(field_name(item.name))
  local note = item.note and " -- " .. item.note or ""
  local line = start .. literal(item.value) .. "," .. note
  if #line <= WIDTH or type(item.value) ~= "table" then return table.insert(lines, line) end
  table.insert(lines, start .. "{" .. note)
  for _, value in ipairs(item.value) do
    table.insert(lines, "      " .. literal(value) .. ",")
  end
  table.insert(lines, "    },")
end

---@param lines string[]
---@param name string
---@param items table[]
---@param unknown string[]?
local function add_table(lines, name, items, unknown)
  if not (items[1] or unknown and unknown[1]) then return end
  table.insert(lines, ("  %s = {"):format(name))
  for _, item in ipairs(items) do
    add_entry(lines, item)
  end
  for _, macro in ipairs(unknown or {}) do
    table.insert(
      lines,
      ('    -- %s = "", -- used as a function, a type or a qualifier'):format(macro)
    )
  end
  table.insert(lines, "  },")
end

---@param stage lfx.DraftedStage
---@return string
local function stage_text(stage)
  local fields, defines = { "File = " .. literal(stage.path) }, {}
  if (stage.entry or "main") ~= "main" then
    table.insert(fields, "Entry = " .. literal(stage.entry))
  end
  if stage.entry and shaders.language_of(stage.path) ~= "hlsl" then
    table.insert(fields, 'Language = "hlsl"')
  end
  for name, macro in tables.sorted(stage.defines or {}) do
    table.insert(defines, ("%s = %s"):format(field_name(name), literal(macro)))
  end
  if defines[1] then
    table.insert(fields, ("Defines = { %s }"):format(table.concat(defines, ", ")))
  end
  return fields[2] and ("{ %s }"):format(table.concat(fields, ", ")) or literal(stage.path)
end

---@param draft lfx.Draft
---@return string
function text.effect(draft)
  local lines = {
    "-- A draft. Check each key's values, and move those that never vary to Defines.",
    "---@type lfx.EffectFields",
    "return {",
  }
  for _, each in ipairs(draft.stages) do
    table.insert(
      lines,
      ("  %s = %s,"):format(stage_list.BY_NAME[each.stage].field, stage_text(each))
    )
  end
  if draft.version then table.insert(lines, ("  Version = %s,"):format(literal(draft.version))) end
  if draft.usage then
    local why = "  -- Too many variants to build them all: only the defaults, and what %s lists."
    table.insert(lines, why:format(draft.usage:gsub("%c", "?")))
    table.insert(lines, "  OnDemand = true,")
  end
  add_table(lines, "Keys", draft.keys)
  add_table(lines, "Defines", draft.defines, draft.unknown)
  if draft.guesses[1] then
    table.insert(
      lines,
      "  -- Give each of these the engine's value, and then take it off the list."
    )
    table.insert(lines, "  Guesses = {")
    for _, name in ipairs(draft.guesses) do
      table.insert(lines, ("    %s,"):format(literal(name)))
    end
    table.insert(lines, "  },")
  end
  return table.concat(lines, "\n") .. "\n}\n"
end

---@param fields { include_dirs: string[], domains: table[], usage: string?, clip_space: string }
---@return string
function text.project(fields)
  local lines = { "---@type lfx.ProjectFields", "return {", '  platforms = { "vulkan" },' }
  local choice = '  clip_space = "%s", -- a guess: the API that the matrices are made for'
  table.insert(lines, choice:format(fields.clip_space))
  if fields.include_dirs[1] then
    table.insert(lines, ("  include_dirs = %s,"):format(literal(fields.include_dirs)))
  end
  if fields.usage then table.insert(lines, ("  usage = %s,"):format(literal({ fields.usage }))) end
  add_table(lines, "domains", fields.domains)
  return table.concat(lines, "\n") .. "\n}\n"
end

text.literal = literal

return text
