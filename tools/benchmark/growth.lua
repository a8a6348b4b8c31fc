--- One effect at a usual size and at ten times that, in each way that it can grow. The peer is the
--- usual size, ten times over.
local json = require("dkjson")
local shell = require("tools.benchmark.shell")
local timing = require("tools.benchmark.timing")

local growth = {}

--- "@" stands for each number up to `count`.
---@param template string
---@param count integer
---@return string
local function series(template, count)
  local parts = {}
  for number = 1, count do
    parts[number] = template:gsub("@", number)
  end
  return table.concat(parts)
end

local FUNCTION =
  "vec4 f@(vec4 v) {\n  v.x = sin(v.y * @.0);\n#ifdef A\n  v += u;\n#endif\n  return v;\n}\n"
local TESTED = "#ifdef K@\nc.x += @.0;\n#endif\n"

---@class bench.Grown
---@field variants integer of the fragment stage
---@field keys string? more of them
---@field fields string?
---@field globals string?
---@field body string?
---@field files table<string, string>?

---@type { name: string, usual: integer, make: fun(n: integer): bench.Grown }[]
growth.ALL = {
  {
    name = "functions",
    usual = 150,
    make = function(n)
      return { variants = 2, globals = series(FUNCTION, n), body = series("c = f@(c);\n", n) }
    end,
  },
  {
    name = "statements",
    usual = 500,
    make = function(n)
      local body = series("float x@ = u.x * @.0;\n#ifdef A\nc.x += x@;\n#endif\n", n)
      return { variants = 2, body = body }
    end,
  },
  {
    name = "dead_code",
    usual = 3000,
    make = function(n)
      return { variants = 2, globals = series(FUNCTION, n), body = "c = f1(c);" }
    end,
  },
  {
    name = "includes",
    usual = 200,
    make = function(n)
      local files = {}
      for number = 1, n do
        files[number .. ".h"] = ('#pragma once\n#include "1.h"\n' .. FUNCTION):gsub("@", number)
      end
      local globals = series('#include "@.h"\n', n)
      return { variants = 2, files = files, globals = globals, body = "c = f1(c);" }
    end,
  },
  {
    name = "exclusive",
    usual = 10,
    make = function(n)
      local fields = "Exclusive = { {" .. series('"K@", ', n) .. "} }"
      local keys = series("K@ = false, ", n)
      return { variants = n + 1, keys = keys, fields = fields, body = series(TESTED, n) }
    end,
  },
  {
    name = "variants",
    usual = 10,
    make = function(n)
      local keys = series("K@ = false, ", 7) .. "N = {" .. series("@, ", n) .. "}"
      return { variants = n << 7, keys = keys, body = series(TESTED, 7) .. "c.y = N;" }
    end,
  },
  {
    name = "usage",
    usual = 200,
    make = function(n)
      local lines = {}
      for number = 1, n do
        local bits = number * 0x9E3779B1
        lines[number] = "e"
          .. series(" K@=(@)", 30):gsub("%((%d+)%)", function(bit)
            return tostring(bits >> (bit - 1) & 1 == 1)
          end)
      end
      local files = { ["game.usage"] = table.concat(lines, "\n") }
      local grown = { variants = n + 1, files = files, keys = series("K@ = false, ", 30) }
      grown.fields, grown.body = "OnDemand = true", series(TESTED, 30)
      return grown
    end,
  },
}

---@param grown bench.Grown
---@param setting bench.Setting
---@return bench.Timing
local function time_build(grown, setting)
  local folder = setting.scratch
  shell.empty_folder(folder)
  local effect = '{ VertexShader = "e.vert", FragmentShader = "e.frag", Limit = 100000,\n'
    .. "  Keys = { A = false, %s }, %s }"
  local shader = "uniform vec4 u;\nout vec4 c;\n%s\nvoid main() {\nc = u;\n%s\n}\n"
  shell.write(folder .. "/luafx.lua", 'return { usage = { "*.usage" } }')
  shell.write(folder .. "/e.effect", effect:format(grown.keys or "", grown.fields or ""))
  shell.write(folder .. "/e.vert", "void main() { gl_Position = vec4(0.0); }")
  shell.write(folder .. "/e.frag", shader:format(grown.globals or "", grown.body))
  for name, text in pairs(grown.files or {}) do
    shell.write(folder .. "/" .. name, text)
  end
  local command = ("exec %s build --no-cache --json"):format(shell.quote(setting.luafx))
  local result = timing.measure({ folder = folder, command = command, reset = "rm -rf out" })
  local said = json.decode(shell.read(folder .. "/stdout")) or error("luafx printed no JSON")
  assert(said.variants == grown.variants + 1, "the wrong count of variants")
  return result
end

---@param row bench.Row
---@param setting bench.Setting
---@return bench.Result
function growth.measure(row, setting)
  local way = growth.ALL[row.growth]
  local usual = time_build(way.make(way.usual), setting)
  row.max_megabytes = math.ceil(usual.megabytes * 10)
  local luafx = time_build(way.make(way.usual * 10), setting)
  return { row = row, luafx = luafx, peer = { seconds = usual.seconds * 10 } }
end

return growth
