--- The fuzz target for usage lists: any text parses, and each request survives being written out.
local keys = require("luafx.usage.keys")
local list = require("luafx.usage.list")

local KEYS = {
  { kind = "flag", values = { false, true } },
  { kind = "number", values = { 4 } },
  { kind = "number", values = { 0.1 } },
  { kind = "choice", values = { false, "MASK", 2 } },
}

local function quoted(word)
  return '"' .. word:gsub('["\\]', "\\%0") .. '"'
end

local function line_of(request)
  local words = { quoted(request.effect) }
  for _, setting in ipairs(request.settings) do
    table.insert(words, quoted(setting.key) .. "=" .. quoted(setting.value))
  end
  return table.concat(words, " ")
end

return function(text)
  local requests, problems = list.parse(text, "list")
  for _, problem in ipairs(problems) do
    assert(problem.message and problem.line > 0 and problem.column > 0, "a fault has no place")
  end
  for _, request in ipairs(requests) do
    local line = line_of(request)
    assert(line_of(list.parse(line, "list")[1]) == line, "a request changes when it is read again")
    for _, setting in ipairs(request.settings) do
      for _, key in ipairs(KEYS) do
        local value = keys.value_of(key, setting.value)
        assert(
          type(value) ~= "number" or math.abs(value + 0.0) < math.huge,
          "a value is not finite"
        )
      end
    end
  end
end
