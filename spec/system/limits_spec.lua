--- Each limit in docs/limits.md, both reached and passed by far, in a process whose memory and time are capped.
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

local function padded(text, size)
  return text .. (" "):rep(size - #text)
end

-- Each row: what reaches its limit exactly, the project, and a tag if it takes seconds.
-- stylua: ignore
local AT_THE_LIMIT = {
  { "a shader of 16 MB", function() return { fragment = padded(building.FRAGMENT, 16 << 20) } end },
  { "an effect of 16 MB", function()
    local text = 'return { VertexShader = "e.vert", FragmentShader = "e.frag" }'
    return { files = { ["e.effect"] = padded(text, 16 << 20) } }
  end },
  { "a usage list of 16 MB", function()
    return { project = 'usage = { "u" }', files = { u = ("e      \n"):rep(2 << 20) } }
  end, "#heavy" },
  { "65,536 runs of a function", function()
    local all = "Constraints = { function(k) local n = 0 " .. series("if k.K@ then n = n + 1 end ", 16) .. " return n < 9 end }"
    return { fields = flags("K@ = false, ", 16) .. ", " .. all }
  end, "#heavy" },
  { "64 files in a chain of Extends", function()
    local parts = chain_of_files("@.base", '{ Extends = "@-.base" }', 62, { fields = 'Extends = "62.base"' })
    parts.files["0.base"] = "{}"
    return parts
  end },
  { "512 keys", function()
    return shader(series("#ifdef K@\nc.x += @.0;\n#endif\n", 512), "", "OnDemand = true, " .. flags("K@ = true, ", 512))
  end, "#heavy" },
  { "1,024 values", function()
    return shader("c.x = N;", "", "Limit = 1025, Keys = { N = { " .. series("@, ", 1024) .. "} }")
  end, "#heavy" },
  { "8 passes", function() return { fields = "Techniques = { { Passes = { " .. ("{}, "):rep(8) .. "} } }" } end },
  { "8 other names of a variable", function() return { fields = "Variables = { v0 = 1, " .. series('v@ = "v@-", ', 8) .. "}" } end },
  { "64 nested includes", function() return chain_of_files("@.h", '#include "@-.h"', 63, shader("", '#include "63.h"')) end },
  { "256 nested macros", function() return shader("c.x = M255;", "#define M0 u\n" .. series("#define M@ M@-\n", 255)) end },
  { "256 nested arguments", function() return shader("c.x = " .. ("F("):rep(256) .. "u" .. (")"):rep(256) .. ";", "#define F(x) x") end },
  { "256 parentheses in a condition", function() return shader("", "#if " .. ("("):rep(256) .. "1" .. (")"):rep(256) .. "\n#endif") end },
  { "four million tokens and uses of macros", function()
    return shader("", "#define M0\n" .. series("#define M@ M@- M@-\n", 19) .. "M19 M18 M17 M16 M15 M14")
  end, "#heavy" },
  { "4,096 ways of a declaration", function()
    return shader("", "float a\n" .. series("#ifdef K@\n, a@\n#endif\n", 12) .. ";", flags("K@ = false, ", 12))
  end },
  { "131,072 variants", function()
    return shader(series("#ifdef K@\nc.x += u * @.0;\n#endif\n", 17), "",
      "Limit = 131072, VertexShader = false, " .. flags("K@ = false, ", 17))
  end, "#heavy" },
  { "1 MB of code", function() return shader(("c.x += 1.00000 * u;"):rep(((1 << 20) - 100) // 23)) end, "#heavy" },
  { "20,000 tokens in an expression", function() return shader("c.x = u" .. (" + u"):rep(9997) .. ";") end },
  { "64 nested blocks", function() return shader(("{"):rep(63) .. "c.x = u;" .. ("}"):rep(63)) end },
  { "256 ifs in a chain", function() return shader(("if (u > 0.0) c.x = u; else "):rep(256) .. ";") end },
  { "256 operators in a row", function() return shader("c.x = " .. ("- "):rep(255) .. "u;") end },
  { "4,096 items in a list", function() return shader("c.x = float[](" .. ("u, "):rep(4095) .. "u)[int(u)];") end },
  { "2,000 functions", function() return shader(series("f@();", 1999), series("void f@() { c.x += u; }\n", 1999)) end, "#heavy" },
  { "4,096 uniforms", function()
    return shader("c.x = u;" .. series("c.x += u@;", 4095), series("uniform float u@;\n", 4095))
  end, "#heavy" },
  { "65,536 elements of a block", function() return shader("c = b[1];", "uniform B { vec4 b[65536]; };") end },
  { "67,108,864 elements of a variable", function() return shader("float a[67108864]; c.x = a[int(u)];") end },
}

describe("a project builds with #slow", function()
  for _, row in ipairs(AT_THE_LIMIT) do
    it(row[1] .. " " .. (row[3] or ""), function()
      local at <close> = folder.new(building.files(row[2]()))
      local run =
        at:shell(CAPS:gsub("%-t 20 ", "-t 60 ") .. ' && exec "$LUAFX" build -j 2 --no-cache')
      assert.equal(0, run.status, run.err:sub(1, 400))
    end)
  end
end)
