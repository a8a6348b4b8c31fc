--- Identifies what trusted scripts give, functions included.
---
--- A function is its bytecode and all that it can reach: its upvalues, and the globals that it
--- names. It is self-contained if none of that can look outside Lua, as `os`, `io`, `require` and
--- `luafx.read` can. Only then does the same identity promise the same results.
local plain = require("luafx.core.plain")
local recipes = require("luafx.project.recipe")
local tables = require("luafx.util.tables")

local scripts = {}

-- stylua: ignore
local HARMLESS = {
  "assert", "error", "getmetatable", "ipairs", "math", "next", "pairs", "pcall", "print",
  "rawequal", "rawget", "rawlen", "rawset", "select", "setmetatable", "string", "table",
  "tonumber", "tostring", "type", "utf8", "xpcall",
}
local OUTSIDE = { [_G] = true, [io] = true, [os] = true, [debug] = true, [package] = true }

--- The values that are known by name, and not looked into.
---@type table<any, string>
local known = {}
for _, name in ipairs(HARMLESS) do
  known[_G[name]] = name
  for field, value in pairs(type(_G[name]) == "table" and _G[name] or {}) do
    if type(value) == "function" and field ~= "random" then known[value] = name .. "." .. field end
  end
end

---@class lfx.ScriptWalk
---@field parts any[] plain data
---@field numbers table<any, integer> of the tables and functions met so far
---@field is_contained boolean

--- Whether a name is among the constants of some bytecode, where Lua 5.4 puts its length first.
---@param code string
---@param name any
---@return boolean
local function mentions(code, name)
  if type(name) ~= "string" then return false end
  local length = #name < 127 and string.char(0x81 + #name) or ""
  return code:find(length .. name, 1, true) ~= nil
end

local add

---@param walk lfx.ScriptWalk
---@param body function
local function add_function(walk, body)
  local code = string.dump(body, true)
  table.insert(walk.parts, code)
  if mentions(code, "random") then walk.is_contained = false end
  for index = 1, debug.getinfo(body, "u").nups do
    local name, value = debug.getupvalue(body, index)
    if name == "_ENV" then
      local globals = {}
      for global, content in pairs(tables.merged(_G, value)) do
        if mentions(code, global) then globals[global] = content end
      end
      value = globals
    end
    add(walk, value)
  end
end

---@param walk lfx.ScriptWalk
---@param value any
function add(walk, value)
  local kind, parts = type(value), walk.parts
  table.insert(parts, kind)
  if kind == "nil" or kind == "boolean" or kind == "number" or kind == "string" then
    return table.insert(parts, value or false)
  elseif known[value] or walk.numbers[value] then
    return table.insert(parts, known[value] or walk.numbers[value])
  end
  walk.numbers[value] = #parts
  if kind == "function" and debug.getinfo(value, "S").what ~= "C" then
    add_function(walk, value)
  elseif kind == "table" and not OUTSIDE[value] then
    local keys = tables.sorted_keys(value)
    table.insert(parts, { #keys })
    for _, key in ipairs(keys) do
      add(walk, key)
      add(walk, rawget(value, key))
    end
    add(walk, debug.getmetatable(value))
  else
    walk.is_contained = false
  end
end

---@param value any
---@return string hash
---@return boolean is_contained
function scripts.identify(value)
  local walk = { parts = {}, numbers = {}, is_contained = true }
  add(walk, value)
  return plain.hash(walk.parts), walk.is_contained
end

--- Each part is false where the same hash would not promise the same results.
---@class lfx.RecipeIdentity
---@field compiling string|false what decides the code of a target
---@field finishing string|false
---@field whole string|false

--- These have had their effect by the time that there is a target, or have it after compiling.
-- stylua: ignore
local NOT_FOR_COMPILING = {
  "defines", "domains", "exclude", "extends", "file", "finish", "finish_version", "lineage",
  "write",
}

---@param value any
---@return string|false
local function if_contained(value)
  local hash, is_contained = scripts.identify(value)
  return is_contained and hash
end

---@param recipe lfx.Recipe
---@return lfx.RecipeIdentity
function scripts.identify_recipe(recipe)
  local fields = tables.merged(recipe)
  fields.fields = nil
  -- The functions of built-in recipes are a part of luafx, which every key stands for.
  for _, name in ipairs(recipe.lineage) do
    for field, value in pairs(recipes.built_in(name) or {}) do
      if type(value) == "function" and fields[field] == value then fields[field] = name end
    end
  end
  local finishing, is_contained = scripts.identify({ fields.finish, recipe.finish_version })
  local identity = { finishing = (is_contained or recipe.finish_version ~= nil) and finishing }
  fields.finish = identity.finishing
  identity.whole = identity.finishing and if_contained(fields)
  for _, field in ipairs(NOT_FOR_COMPILING) do
    fields[field] = nil
  end
  identity.compiling = if_contained(fields)
  return identity
end

return scripts
