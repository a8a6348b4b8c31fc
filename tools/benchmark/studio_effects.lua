--- One effect at any size, in each way in which a studio's are large.
local effects = {}

local TESTED = "#ifdef K@\nc.x += u.y * @.3;\n#endif\n"

--- "@" stands for each number up to `count`, and "@+" for the next.
---@param template string
---@param count integer
---@return string
local function series(template, count)
  local parts = {}
  for number = 1, count do
    parts[number] = template:gsub("@%+", number + 1):gsub("@", number)
  end
  return table.concat(parts)
end

---@class bench.Sized
---@field variants integer of the fragment stage
---@field keys string
---@field body string
---@field fields string?
---@field usage string?
---@field platform string?

---@param size integer
---@return bench.Sized
function effects.usage(size)
  local lines, seen = {}, {}
  math.randomseed(size)
  while #lines < size do
    local flags, is_set = {}, {}
    while #flags < 8 do
      local flag = ("K%d=true"):format(math.random(80))
      flags[#flags + 1], is_set[flag] = not is_set[flag] and flag or nil, true
    end
    table.sort(flags)
    local line = "e " .. table.concat(flags, " ")
    lines[#lines + 1], seen[line] = not seen[line] and line or nil, true
  end
  return {
    variants = size + 1,
    keys = series("K@ = false, ", 80),
    fields = "OnDemand = true",
    body = series(TESTED, 80),
    usage = table.concat(lines, "\n"),
  }
end

---@param size integer
---@return bench.Sized
function effects.choice(size)
  local body = "#if 0\n" .. series("#elif MODE == @\nc *= @.3;\n", size) .. "#endif"
  return { variants = size, keys = "MODE = {" .. series("@, ", size) .. "}", body = body }
end

---@param size integer
---@return bench.Sized
function effects.exclusive(size)
  local keys, body = series("K@ = false, ", size), series(TESTED, size)
  local fields = "Exclusive = { {" .. series('"K@", ', size) .. "} }"
  return { variants = size + 1, keys = keys, fields = fields, body = body }
end

---@param size integer
---@return bench.Sized
function effects.requires(size)
  local keys, body = series("K@ = false, ", size), series(TESTED, size)
  local fields = "Requires = {" .. series('K@+ = "K@", ', size - 1) .. "}"
  return { variants = size + 1, keys = keys, fields = fields, body = body }
end

---@param size integer
---@return bench.Sized
function effects.statements(size)
  local body = series("float x@ = u.x * @.0;\n#ifdef A\nc.x += x@;\n#endif\n", size)
  return { variants = 2, keys = "A = false", body = body, platform = "gles3" }
end

---@param sized bench.Sized
---@return table<string, string> texts by path
function effects.files(sized)
  local effect = '{ VertexShader = "e.vert", FragmentShader = "e.frag", Limit = 100000,\n'
    .. "  Keys = { %s }, %s }"
  local shader = "uniform vec4 u;\nout vec4 c;\nvoid main() {\nc = u;\n%s\n}\n"
  return {
    ["luafx.lua"] = 'return { usage = { "game.usage" } }',
    ["game.usage"] = sized.usage or "",
    ["e.effect"] = effect:format(sized.keys, sized.fields or ""),
    ["e.vert"] = "void main() { gl_Position = vec4(0.0); }",
    ["e.frag"] = shader:format(sized.body),
  }
end

return effects
