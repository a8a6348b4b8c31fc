--- lua5.4 tools/lib/dependencies.lua FILE...
---
--- Checks that dependencies point one way: no folder uses one of a later layer, no modules use each
--- other in a circle, and Lua's requires stand at the top of their file.

--- Each layer may use its own folders, and those of the layers before it.
local LAYERS = {
  ["core/"] = {
    "runtime",
    "backends",
    "base",
    "keys",
    "source",
    "variants",
    "spirv",
    "optimize",
    "digest",
    "draft",
    "glsl hlsl",
    "compile",
    "link",
    "cross",
    "splice",
    "store",
    "bind",
  },
  ["lua/luafx/"] = {
    "core",
    "util domains build init model",
    "log",
    "files vendor",
    "script schema",
    "effect usage project search compile slots cross",
    "engine bundle",
    "cache",
    "pipeline",
    "verify explain preview scaffold api",
    "report",
    "commands",
    "cli",
  },
}

--- A require inside a function says this at the end of its line, or of the line before.
local ON_DEMAND = "%-%- on demand"

local faults = {}

---@param path string
---@return string? tree
---@return integer? layer
local function layer_of(path)
  for tree, layers in pairs(LAYERS) do
    local folder = path:sub(1, #tree) == tree and path:match("^[^/.]+", #tree + 1)
    for number, names in ipairs(folder and layers or {}) do
      if (" " .. names .. " "):find(" " .. folder .. " ", 1, true) then return tree, number end
    end
    if folder then return tree end
  end
end

---@param path string
---@return string
local function module_of(path)
  return (path:gsub("%.lua$", ""))
end

local is_module = {}
for _, path in ipairs(arg) do
  is_module[module_of(path)] = true
end

---@param path string
---@param line string
---@return string? module
local function used_by(path, line)
  local include = line:match('^#include "(.-)"')
  local name = line:gsub("'.-'", ""):match('require%("(luafx[%w_.]*)"%)') -- not in a message
  local stem = name and not line:find("^%s*%-%-") and "lua/" .. name:gsub("%.", "/")
  local candidates = stem and { stem, stem .. "/init" }
    or include and { path:match("^.*/") .. include, "core/" .. include }
  for _, module in ipairs(candidates or {}) do
    if is_module[module] then return module end
  end
end

local uses = {}
for _, path in ipairs(arg) do
  local own, tree, layer = module_of(path), layer_of(path)
  local number, before = 0, ""
  if tree and not layer then
    table.insert(faults, ("%s: its folder is in no layer of %s"):format(path, arg[0]))
  end
  uses[own] = uses[own] or {}
  for line in io.lines(path) do
    number = number + 1
    local used = used_by(path, line)
    local used_layer = used and select(2, layer_of(used))
    if used and used ~= own then table.insert(uses[own], used) end
    if layer and used_layer and used_layer > layer then
      table.insert(faults, ("%s:%d: %s is of a later layer"):format(path, number, used))
    end
    local is_late = used and path:find("%.lua$") and not line:find("^local [%w_]+ = require")
    if is_late and not (line:find(ON_DEMAND) or before:find(ON_DEMAND)) then
      table.insert(faults, ("%s:%d: require %s at the top"):format(path, number, used))
    end
    before = line
  end
end

local way, position_on_way, is_done = {}, {}, {}

---@param module string
local function visit(module)
  if position_on_way[module] then
    local circle = table.concat(way, " -> ", position_on_way[module])
    return table.insert(faults, ("a circle: %s -> %s"):format(circle, module))
  elseif is_done[module] then
    return
  end
  table.insert(way, module)
  position_on_way[module], is_done[module] = #way, true
  for _, used in ipairs(uses[module]) do
    visit(used)
  end
  position_on_way[table.remove(way)] = nil
end

for _, path in ipairs(arg) do
  visit(module_of(path))
end
io.stdout:write(table.concat(faults, "\n"), faults[1] and "\n" or "")
os.exit(not faults[1])
