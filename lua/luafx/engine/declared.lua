--- The loose uniforms that an effect's sources use in any branch. A platform builds only some
--- techniques and values, yet whether "Globals" has a member must not depend on the platform. The
--- other code may not even compile here, so this reads the text without preprocessing it.
local files = require("luafx.core.files")
local paths = require("luafx.util.paths")
local plain = require("luafx.core.plain")
local readable = require("luafx.files.readable")
local shaders = require("luafx.effect.shaders")
local space = require("luafx.search.space")
local tables = require("luafx.util.tables")

local declared = {}

---@class lfx.Mentions
---@field includes string[] names in quotes or brackets, or of compositions
---@field uniforms string[]
---@field used table<string, true> the names outside declarations of uniforms
---@field globals table<string, boolean> what only HLSL takes for uniforms, and whether it uses each

-- stylua: ignore
local NOT_UNIFORM = {
  static = true, groupshared = true, typedef = true, struct = true, class = true, cbuffer = true,
  tbuffer = true, ["in"] = true, out = true, attribute = true, varying = true, precision = true,
}

---@param text string
---@return string
local function without_comments(text)
  local parts, at = {}, 1
  while true do
    local start, _, kind = text:find("/([/*])", at)
    table.insert(parts, text:sub(at, (start or 0) - 1))
    local _, stop = text:find(kind == "*" and "*/" or "\n", (start or #text) + 2, true)
    if not (start and stop) then return table.concat(parts, "\n") end
    at = stop + 1
  end
end

---@param declaration string up to its semicolon
---@param names string[] gains those that it declares
local function add_declared(declaration, names)
  for part in declaration:gsub("%b()", ""):gsub("%b[]", ""):gmatch("[^,]+") do
    names[#names + 1] = part:match("^[^=:]*"):match("([%a_][%w_]*)%s*$")
  end
end

--- The variables outside all braces that no qualifier keeps from being uniforms in HLSL.
---@param text string
---@return string[] names once for each declaration
local function globals_in(text)
  local names = {}
  text = text:gsub("\\\n", ""):gsub("#[^\n]*", ""):gsub("%b{}", ";")
  for declaration in text:gmatch("[^;]+") do
    local head = declaration:gsub("%b[]", ""):match("^[^=:]*")
    local is_uniform = head:find("[%w_>]%s+[%a_]") and not head:find("(", 1, true)
    for word in head:gmatch("[%w_]+") do
      is_uniform = is_uniform and not NOT_UNIFORM[word]
    end
    if is_uniform then add_declared((declaration:gsub("<[%w_,%s]*>", " ")), names) end
  end
  return names
end

---@param text string
---@return lfx.Mentions
local function scan(text)
  local found, counts = { includes = {}, uniforms = {}, used = {}, globals = {} }, {}
  text = without_comments(text):gsub("<%s*[%w_]+%s+[%w_]+%s*=[^<>]*;%s*>", "") -- .fx annotations
  for name in text:gmatch('#%s*include%s*["<]?([^">\r\n]*[^">%s])') do
    table.insert(found.includes, name)
  end
  text = text:gsub("%f[%w_]uniform%s([^;{]*);", function(declaration)
    add_declared(declaration, found.uniforms)
    return ";"
  end)
  for name in text:gmatch("[%a_][%w_]*") do
    found.used[name], counts[name] = true, (counts[name] or 0) + 1
  end
  for _, name in ipairs(globals_in(text)) do
    counts[name] = (counts[name] or 1) - 1
    found.globals[name] = counts[name] > 0
  end
  return found
end

---@param file string
---@param target lfx.Target
---@return string
local function text_of(file, target)
  local text = files.read_text(file)
  return text and target.source_filter and target.source_filter(text, file) or text or ""
end

--- A technique that the platform does not build shows its language only by its files' endings.
---@param target lfx.Target
---@return boolean
local function has_hlsl(target)
  for _, file in ipairs(target.shader_files) do
    if shaders.language_of(file) == "hlsl" then return true end
  end
  for _, placed in ipairs(space.stages_of(target)) do
    if placed.stage.language == "hlsl" then return true end
  end
  return false
end

--- What a lister has read, and the names that anyone has looked for there.
---@class lfx.NamesRead
---@field scanned table<string, lfx.Mentions> by file
---@field asked table<string, true>

--- Stands for all that a lister has told of a file, so that an edit which keeps it changes nothing.
---@param file string|lfx.Mentions
---@param asked table<string, true>
---@return string
function declared.digest(file, asked)
  local found, used = type(file) == "string" and scan(files.read_text(file) or "") or file, {}
  for name in pairs(found.used) do
    used[name] = asked[name]
  end
  return plain.hash({ found.includes, found.uniforms, found.globals, used })
end

--- A function that gives an effect's uniforms, sorted, and for each of its files the names that it
--- uses. It reads each file once.
---@return fun(target: lfx.Target): string[], table<string, true>[]
---@return lfx.NamesRead
function declared.lister()
  local scanned, asked = {}, {}
  local function heard(used)
    return setmetatable({}, {
      __index = function(_, name)
        asked[name] = true
        return used[name]
      end,
    })
  end
  local function list(target)
    local pending, seen, all, names = tables.joined(target.shader_files), {}, {}, {}
    while pending[1] do
      local file = table.remove(pending)
      local identity = files.real_path(file) or file
      if not seen[identity] and readable.has(target.readable, file) then
        scanned[file] = scanned[file] or scan(text_of(file, target))
        seen[identity], all[#all + 1] = true, scanned[file]
        local folders = tables.joined({ paths.folder(file) }, target.search_folders)
        for _, name in ipairs(scanned[file].includes) do
          local path = target.compose[name]
          for _, folder in ipairs(folders) do
            local near = paths.join(folder, paths.with_slashes(name))
            path = path or files.kind(near) == "file" and near or nil
          end
          pending[#pending + 1] = path
        end
      end
    end
    local mentioned, is_hlsl = {}, has_hlsl(target)
    for position, declaring in ipairs(all) do
      mentioned[position] = heard(declaring.used)
      for _, name in ipairs(declaring.uniforms) do
        asked[name] = true
        for _, using in ipairs(all) do
          names[name] = names[name] or using.used[name]
        end
      end
      for name in pairs(is_hlsl and declaring.globals or {}) do
        asked[name] = true
        for _, using in ipairs(all) do
          local is_used = using.used[name] and using.globals[name] ~= false
          names[name] = names[name] or is_used or nil
        end
      end
    end
    return tables.sorted_keys(names), mentioned
  end
  return list, { scanned = scanned, asked = asked }
end

return declared
