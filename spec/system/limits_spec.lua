--- Each limit in docs/limits.md, passed by far, in a process whose memory and time are capped.
local building = require("spec.support.building")
local files = require("luafx.core.files")
local folder = require("spec.support.folder")

--- The sanitizers reserve more address space than any cap allows.
local IS_SANITIZED = os.getenv("LUAFX"):find("/sanitize/") ~= nil
local CAPS = IS_SANITIZED and "ulimit -t 200" or "ulimit -t 20 && ulimit -d 1000000"

--- "@" is each number, and "@-" the one before.
local function series(template, count)
  local parts = {}
  for i = 1, count do
    parts[i] = template:gsub("@%-", i - 1):gsub("@", i)
  end
  return table.concat(parts)
end

local function shader(body, globals, fields)
  local text = "out vec4 c; uniform float u;\n%s\nvoid main() {\n%s\n}"
  return { fragment = text:format(globals or "", body), fields = fields }
end

local function flags(template, count)
  return "Keys = {" .. series(template, count) .. "}"
end

local function chain_of_files(name, text, count, parts)
  parts.files = { [name:gsub("@", 0)] = "" }
  for i = 1, count do
    parts.files[name:gsub("@", i)] = text:gsub("@%-", i - 1)
  end
  return parts
end

-- Each row: the figure as the manual has it, the place and the limit in the message, the project.
-- stylua: ignore
local ROWS = {
  { "16 MB", "e.frag", "limit of 16 MB", function() return shader((" "):rep(17 << 20)) end },
  { "64", "%d+.h:1", "includes nest past the limit of 64", function()
    return chain_of_files("@.h", '#include "@-.h"', 100, shader("", '#include "100.h"'))
  end },
  { "256", "e.frag:%d+", "macros nest past the limit of 256", function()
    return shader("M3000;", series("#define M@ M@-\n", 3000))
  end },
  { "256", "e.frag:2", "parentheses nest past the limit of 256", function()
    return shader("", "#if " .. ("("):rep(100000) .. "\n#endif")
  end },
  { "4,194,304", "e.frag:%d+", "limit of 4194304 tokens", function()
    return shader("M40;", series("#define M@ M@- M@-\n", 40))
  end },
  { "4,096", "e.frag:%d+", "more than 4096 ways", function()
    return shader("", "float a\n" .. series("#ifdef K@\n, a@\n#endif\n", 20) .. ";", flags("K@ = false, ", 20))
  end },
  { "64 MB", "e.frag:%d+", "too entangled.*limit of 64 MB", function()
    local apart = ("#if %s %s 0\n#endif\n"):format(series("A@ || ", 30), series("B@ || ", 30))
    local together = "#if " .. series("A@ && B@ || ", 30) .. "0\n#endif"
    return shader("", apart .. together, flags("A@ = false, B@ = false, ", 30))
  end },
  { "131,072", "e.effect", "the highest Limit is 131072", function()
    return shader(series("#ifdef K@\nc.x += @.0;\n#endif\n", 60), "", "Limit = 131072, " .. flags("K@ = false, ", 60))
  end },
  { "131,072", "e.effect:1", "from 1 to 131072", function() return { fields = "Limit = 131073" } end },
  { "1 MB", "e.frag:4", "limit of 1048576 bytes", function() return shader(("c.x += 1.00000 * u;"):rep(200000)) end },
  { "20,000", "e.frag:4", "limit of 20000 tokens", function() return shader("c.x = u" .. (" + u"):rep(100000) .. ";") end },
  { "64", "e.frag:4", "limit of 64 nested", function() return shader(("{"):rep(100000) .. ("}"):rep(100000)) end },
  { "256", "e.frag:4", "limit of 256 ifs", function() return shader(("if (u > 0.0) c.x = u; else "):rep(20000) .. ";") end },
  { "256", "e.frag:4", "limit of 256 operators", function() return shader("c.x = " .. ("- "):rep(100000) .. "u;") end },
  { "4,096", "e.frag:4", "limit of 4096 items", function() return shader("c.x = float[](" .. ("u, "):rep(70000) .. "u)[0];") end },
  { "2,000", "e.frag:%d+", "limit of 2000 functions", function()
    return shader(series("f@();", 10000), series("void f@() { c.x += u; }\n", 10000))
  end },
  { "4,096", "e.frag:%d+", "limit of 4096 uniforms", function()
    return shader(series("c.x += u@;", 10000), series("uniform float u@;\n", 10000))
  end },
  { "65,536", "e.frag:2", "limit of 65536 elements", function()
    return shader("c = b[1][1];", "uniform B { mat4 b[75000000]; };")
  end },
  { "65,536", "e.frag:2", "limit of 65536 elements", function() return shader("c.x = v[1];", "in float v[2000000000];") end },
  { "67,108,864", "e.frag:4", "limit of 67108864 elements", function() return shader("float a[2000000000]; c.x = a[int(u)];") end },
  { "512", "e.effect", "512", function() return { fields = flags("K@ = false, ", 5000) } end },
  { "1,024", "e.effect:1", "1024", function() return { fields = "Keys = { N = { " .. series("@, ", 50000) .. "} }" } end },
  { "64", "%d+.base:1", "limit of 64 files", function()
    return chain_of_files("@.base", '{ Extends = "@-.base" }', 100, { fields = 'Extends = "100.base"' })
  end },
  { "65,536", "e.effect:1", "limit of %d+ %a+", function()
    local all = "Constraints = { function(k) local n = 0 " .. series("if k.K@ then n = n + 1 end ", 40) .. " return n < 9 end }"
    return { fields = flags("K@ = false, ", 40) .. ", " .. all }
  end },
  { "2 s", "e.effect:1", "limit of 2 s", function()
    return { fields = "Limit = (function() local s = ('x'):rep(1 << 23) while true do local _ = s:upper() end end)()" }
  end },
  { "64 MB", "e.effect", "limit of 64 MB", function() return { fields = "Version = ('x'):rep(1 << 30)" } end },
  { "16", "e.effect", "limit of 16", function() return { fields = "Keys = " .. ("{"):rep(99) .. ("}"):rep(99) } end },
}

describe("a project past a limit is refused #slow", function()
  local manual = assert(files.read_text("docs/limits.md"))
  for _, row in ipairs(ROWS) do
    local figure, place, limit, parts = table.unpack(row)
    it(limit, function()
      local at <close> = folder.new(building.files(parts()))
      local run = at:shell(CAPS .. ' && exec "$LUAFX" build -j 2 --no-cache')
      assert.equal(1, run.status, run.err:sub(1, 400))
      assert.matches(place .. "[:%d]*: error: [^\n]*" .. limit, run.err:sub(1, 400))
      assert.is_true(#run.err < 10000, "the message repeats the input")
      assert.matches("| " .. figure, manual, 1, true)
    end)
  end
end)
