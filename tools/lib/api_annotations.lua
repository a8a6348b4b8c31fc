--- Gathers the annotations of the Lua API from its sources, with every type that they lead to.
--- embed.lua puts the result in the executable, and `luafx init` hands it to editors.

--- What a recipe's functions are given.
local RECIPE_TYPES = "lfx.Value lfx.Built lfx.WriteInfo lfx.FinishInfo"

---@param sources table<string, string> by path
---@return table<string, string> blocks of comment lines, by the class or alias that they declare
local function declarations_in(sources)
  local blocks = {}
  for _, text in pairs(sources) do
    local block = {}
    for line in (text .. "\n"):gmatch("([^\n]*)\n") do
      if line:find("^%-%-%-") then
        block[#block + 1] = not line:find("^%-%-%-@field private") and line or nil
      elseif block[1] then
        local whole = table.concat(block, "\n")
        for kind, name in whole:gmatch("%-%-%-@(%a+) (lfx%.%w+)") do
          if kind == "class" or kind == "alias" then blocks[name] = whole end
        end
        block = {}
      end
    end
  end
  return blocks
end

---@param name string
---@param text string a module that returns one annotated function
---@return string
local function call_in(name, text)
  local before, parameters = text:match("^(.*)\nreturn function(%b())")
  assert(before, ("lua/luafx/api/%s.lua must end in 'return function(...)'"):format(name))
  local summary, tags = text:match("^[^\n]*"), before:match(".*\n\n(.*)$")
  return ("%s\n%s\nfunction luafx.%s%s end"):format(summary, tags, name, parameters)
end

---@param sources table<string, string> every Lua file's text, by path
---@return string
local function api_of(sources)
  local calls = {}
  for path, text in pairs(sources) do
    local name = path:match("^lua/luafx/api/(%w+)%.lua$")
    calls[#calls + 1] = name and call_in(name, text)
  end
  table.sort(calls)

  local writer = sources["lua/luafx/core/writer.lua"]
  local methods = writer:match("function writer%.new.-\n\n(.*)\nreturn writer")
  local blocks, found, seen = declarations_in(sources), {}, {}
  local function follow(text)
    for name in text:gmatch("lfx%.%w+") do
      local block = assert(blocks[name], "no annotation declares " .. name)
      if not seen[block] then
        seen[block] = true
        table.insert(
          found,
          name == "lfx.Writer" and block .. "\nlocal Writer = {}\n\n" .. methods or block
        )
        follow(block)
      end
    end
  end
  follow(table.concat(calls, "\n") .. RECIPE_TYPES .. methods)

  local head = '---@meta luafx\n\nlocal luafx = {}\n\n---@type string\nluafx.version = ""'
  local parts = { head, table.concat(calls, "\n\n"), table.concat(found, "\n\n"), "return luafx\n" }
  return table.concat(parts, "\n\n")
end

---@param text string of luafx.domains
---@return string
local function domains_of(text)
  local parts = { "---@meta luafx.domains", "local domains = {}" }
  for paragraph in (text .. "\n"):gmatch("(.-)\n\n") do
    local head = paragraph:match("^%-%-%-.-\nfunction domains%.%w+%b()")
    parts[#parts + 1] = head and head .. " end"
  end
  return table.concat(parts, "\n\n") .. "\n\nreturn domains\n"
end

---@param sources table<string, string> every Lua file's text, by path
---@return table<string, string>
return function(sources)
  return { api = api_of(sources), domains = domains_of(sources["lua/luafx/domains.lua"]) }
end
