local folder = require("spec.support.folder")
local plain = require("luafx.core.plain")
local scripts = require("luafx.cache.scripts")
local studio = require("spec.support.studio")
local tables = require("luafx.tables")

local build, replace = studio.build, studio.replace

--- Builds with the cache and without, and compares the outputs and what was said.
local function assert_like_clean(at, options, note)
  local summary, said = studio.attempt(at, options)
  local clean, clean_said = studio.attempt(at, tables.merged(options, { cache = false, output = at:path(".clean") }))
  assert.equal(clean_said, said, note)
  assert.equal(clean ~= nil, summary ~= nil, note)
  for name, platform in pairs(clean and clean.platforms or {}) do
    assert.same(platform.effects, summary.platforms[name].effects, note)
    for _, output in ipairs(platform.outputs) do
      local path = output.path:match("%.clean/(.*)")
      assert(at:read(".clean/" .. path) == at:read("out/" .. path), ("%s differs: %s"):format(path, note))
    end
  end
  return summary, said
end

local function entries(at, cache)
  local found = {}
  for path in at:shell("find " .. (cache or ".luafx-cache") .. "/? -type f | sort").out:gmatch("[^\n]+") do
    table.insert(found, path)
  end
  return found
end

describe("plain data", function()
  it("comes back as it went, sharing what it shared", function()
    local shared = { 1, 2.0, -3, "x\0y", false, [10] = math.mininteger, [true] = -0.1 }
    local value = { a = shared, b = shared, path = "/home/me/fx/a", other = "/home/you", [""] = {} }
    local bytes = plain.encode(value, "/home/me/fx/")
    local copy = plain.decode(bytes, "/home/me/fx/")
    assert.same(value, copy)
    assert.is_true(copy.a == copy.b and math.type(copy.a[2]) == "float")
    assert.is_nil(bytes:find("home"))
    assert.equal(plain.hash(value), plain.hash(copy))
    for length = 0, #bytes - 1 do
      assert.is_false(pcall(plain.decode, bytes:sub(1, length), "/home/me/fx/"))
    end
  end)

  it("hashes apart what differs", function()
    local seen = {}
    for _, value in ipairs({ 1, 1.0, "1", true, false, {}, { 1 }, { {} }, { 1, 2 }, { 2, 1 }, { a = 1 } }) do
      assert.is_nil(seen[plain.hash(value)])
      seen[plain.hash(value)] = true
    end
  end)
end)

describe("a script's identity", function()
  local function identify(text)
    return scripts.identify(assert(load(text, "=script", "t", setmetatable({}, { __index = _G })))())
  end

  it("follows its upvalues and globals", function()
    local BODY = "return function(c) return c .. tostring(math.max(n[1], 0)) end"
    local hash, is_contained = identify("local n = { 1 } " .. BODY)
    assert.is_true(is_contained)
    assert.equal(hash, (identify("local n = { 1 } " .. BODY)))
    assert.not_equal(hash, (identify("local n = { 2 } " .. BODY)))
    assert.not_equal((identify("n = { 1 } " .. BODY)), (identify("n = { 2 } " .. BODY)))
  end)

  it("promises nothing for a function that can look outside", function()
    for _, text in ipairs({
      "return function() return os.getenv('X') end",
      "local get = os.getenv return function() return get('X') end",
      "function helper() return io.open('x') end return function() return function() helper() end end",
      "return function() return math.random() end",
      "return function() return require('x') end",
      "return function() return _G['o' .. 's'] end",
      "local luafx = require('luafx') return function() return luafx.read('x') end",
    }) do
      assert.is_false((select(2, identify(text))), text)
    end
  end)
end)

describe("the cache", function()
  it("compiles nothing, and leaves the outputs alone, after no edit or one to a comment or dead code", function()
    local at <close> = studio.new()
    assert.is_true(build(at).compilations > 0)
    local stamp = studio.stamp(at, "out/vulkan.fxb")
    for _, edit in ipairs({
      { "a.frag", "out", "out" },
      { "a.frag", "  color = tint()", "  // why\n\n  color = /* how */ tint()" },
      { "common/tint.glsl", "vec4 tint", "float unused(float x) { return x; }\nvec4 tint" },
      { "b.frag", "  color = tint()", "#if 0\n  nonsense\n#endif\n  color = tint()" },
      { "a.effect", "{", "-- a comment\n{" },
      { "luafx.lua", "return", "-- a comment\nreturn" },
    }) do
      replace(at, table.unpack(edit))
      assert.equal(0, build(at).compilations, edit[3])
      assert.equal(stamp, studio.stamp(at, "out/vulkan.fxb"), edit[3])
    end
  end)

  it("compiles nothing for dead code that changes which keys are read, and in what order", function()
    local at <close> = studio.new()
    build(at)
    replace(at, "a.frag", "#include", "#if defined(LIT) && LIGHTS > 2 && defined(FOG)\nvoid unused() {}\n#endif\n#include")
    assert.equal(0, assert_like_clean(at).compilations)
  end)

  it("compiles nothing for the other effects after an edit to one", function()
    local at <close> = studio.new({}, 3)
    build(at)
    replace(at, "b.frag", "2.5", "9.5")
    local alone = build(at, { path = at:path("b.effect"), cache = false }).compilations
    assert.equal(alone, assert_like_clean(at).compilations)
  end)

  it("runs no effect file when there is nothing to do", function()
    local at <close> = studio.new({
      ["count.lua"] = [[
        require("luafx").build({})
        print(package.loaded["luafx.targets"], package.loaded["luafx.search"], package.loaded["luafx.bundle"])]],
    })
    assert.not_equal("nil\tnil\tnil\n", at:luafx("run", "count.lua").out)
    assert.equal("nil\tnil\tnil\n", at:luafx("run", "count.lua").out)
  end)

  it("writes an output again that was removed or changed", function()
    local at <close> = studio.new()
    build(at)
    local bytes = at:read("out/vulkan.fxb")
    at:write("out/vulkan.fxb", bytes:reverse())
    assert.equal(0, build(at).compilations)
    assert.is_true(bytes == at:read("out/vulkan.fxb"))
    os.remove(at:path("out/vulkan.fxb"))
    assert.equal(0, build(at).compilations)
    assert.is_true(bytes == at:read("out/vulkan.fxb"))
  end)

  it("repeats a warning at today's line", function()
    local at <close> = studio.new({ ["small.lua"] = '{ extends = "vulkan", limits = { uniform_bytes = 8 } }' }, 1)
    local options = { platforms = { at:path("small.lua") } }
    at:write("common/tint.glsl", "#extension GL_NO_such : warn\nuniform Big { vec4 v; };\nvec4 tint() { return v; }")
    local _, first = build(at, options)
    assert.matches("tint.glsl:1:.*%[compiler%].*tint.glsl:2:.*%[uniform%-storage%]", first)
    assert.equal(first, (select(2, build(at, options))))
    replace(at, "common/tint.glsl", "#ext", "// one\n// two\n#ext")
    replace(at, "a.frag", "#include", "\n#include")
    local summary, said = assert_like_clean(at, options)
    assert.equal(0, summary.compilations)
    assert.matches("tint.glsl:4:.*included from a.frag:2", said)
  end)

  it("keeps slots that differ by variant", function()
    local text = "out vec4 c;\n"
    for _, name in ipairs({ "A", "B", "C" }) do
      text = text .. ("uniform sampler2D t%s;\n"):format(name)
    end
    text = text .. "void main() { c = vec4(0);\n"
    for _, name in ipairs({ "A", "B", "C" }) do
      text = text .. ("#ifdef %s\nc += texture(t%s, c.xy);\n#endif\n"):format(name, name)
    end
    local at <close> = folder.new({
      ["luafx.lua"] = '{ platforms = { "two.lua" } }',
      ["two.lua"] = '{ extends = "vulkan", limits = { samplers = 2 } }',
      ["a.vert"] = studio.VERTEX,
      ["a.frag"] = text .. "}",
      ["a.effect"] = [[{ VertexShader = "a.vert", FragmentShader = "a.frag",
        Keys = { A = false, B = false, C = false },
        Constraints = { function(k) return not (k.A and k.B and k.C) end } }]],
    })
    build(at)
    replace(at, "a.frag", "out", "// a comment\nout")
    assert.equal(0, assert_like_clean(at).compilations)
    replace(at, "a.frag", "// a", "#if defined(C) && defined(B)\n#endif\n// a")
    assert_like_clean(at)
  end)

  it("serves another checkout, and holds no absolute path", function()
    local shared <close> = folder.new()
    local first <close>, second = studio.new({ ["common/tint.glsl"] = "#warning hm\nvec4 tint() { return vec4(1); }" }), nil
    build(first, { cache = shared.root })
    second = folder.new()
    local _ <close> = second
    first:shell("cp -r . " .. second.root .. " && rm -r " .. second:path("out"))
    assert.equal(0, assert_like_clean(second, { cache = shared.root }).compilations)
    for _, path in ipairs(entries(shared, ".")) do
      local key = path:gsub("%X", ""):gsub("..", function(digits)
        return string.char(tonumber(digits, 16))
      end)
      local content = assert(require("luafx.core.cache").read(shared:path(path), key))
      assert.is_nil(content:find(first.root:match("[^/]*$"), 1, true) or content:find("/tmp", 1, true))
    end
  end)

  it("takes a damaged entry for a miss, and mends it", function()
    local at <close> = studio.new()
    build(at)
    local all = entries(at)
    for round, damage in ipairs({
      function(bytes)
        return bytes:sub(1, #bytes // 2)
      end,
      function(bytes)
        return bytes:sub(1, -9) .. bytes:sub(-8):reverse() .. "!"
      end,
      function()
        return ""
      end,
      function(_, index)
        return at:read(all[index % #all + 1]) -- sound, but under another key
      end,
    }) do
      local damaged = {}
      for index, path in ipairs(all) do
        damaged[path] = damage(at:read(path), index)
      end
      for path, bytes in pairs(damaged) do
        at:write(path, bytes)
      end
      assert.is_true(assert_like_clean(at, {}, round).compilations > 0)
      assert.equal(0, build(at).compilations)
    end
  end)

  it("tells apart the options", function()
    local at <close> = studio.new({}, 1)
    for _, options in ipairs({ {}, { optimize = true }, { share = false }, { set = { FOG = true } }, {} }) do
      assert_like_clean(at, options)
    end
  end)

  it("is not made by --no-cache", function()
    local at <close> = studio.new({}, 1)
    assert.equal(0, at:luafx("build", "--no-cache").status)
    assert.equal(0, at:luafx("verify").status)
    assert.equal("", at:shell("ls -A | grep cache").out)
  end)

  it("serves no other build of luafx #slow", function()
    local at <close> = studio.new({}, 1)
    -- The copy differs in the linker's note alone.
    local id = at:shell("readelf -n " .. studio.LUAFX).out:match("Build ID: (%x+)")
    if not id then return pending("the executable has no build ID") end
    local bytes = id:gsub("..", function(digits)
      return string.char(tonumber(digits, 16))
    end)
    at:shell("cp " .. studio.LUAFX .. " .same && cp .same .other")
    replace(at, ".other", bytes, bytes:reverse())
    build(at)
    assert.matches("\n0 compilations", at:shell("./.same build").out)
    assert.matches("\n[1-9]%d* compilations", at:shell("chmod +x .other && ./.other build").out)
  end)
end)

describe("the cache, with trusted scripts,", function()
  local function with_recipe(text)
    return studio.new({ ["luafx.lua"] = '{ platforms = { "own.lua" }, include_dirs = { "common" } }', ["own.lua"] = text }, 1)
  end
  local DEFINES = 'extends = "vulkan", defines = { SCALE = "1.0" }'

  it("sees the environment, whether it is read at once or inside a function", function()
    for _, scale in ipairs({ 'os.getenv("S")', 'function() return os.getenv("S") end' }) do
      local at <close> = with_recipe(('{ extends = "vulkan", defines = { SCALE = %s } }'):format(scale))
      local seen = {}
      for _, value in ipairs({ "1.5", "2.5" }) do
        assert.equal(0, at:shell(("S=%s %s build"):format(value, studio.LUAFX)).status)
        seen[value] = at:read("out/own.fxb")
      end
      assert.is_true(seen["1.5"] ~= seen["2.5"], scale)
    end
  end)

  it("sees a changed upvalue of finish, and compiles nothing for it", function()
    local at <close> = with_recipe(("local tail = 'aaaa'\nreturn { %s, finish = function(code) return code .. tail end }"):format(DEFINES))
    build(at)
    replace(at, "own.lua", "aaaa", "bbbb")
    assert.equal(0, assert_like_clean(at).compilations)
  end)

  it("runs a finish that looks outside every time, unless it has a version", function()
    local at <close> = with_recipe("")
    at:write("own.lua", ([[return { %s, finish = function(code)
      local tool <close> = io.open(%q)
      local said = tool:read("a")
      return said ~= "broken" and code .. said or nil, said == "broken" and said or nil
    end }]]):format(DEFINES, at:path("tool")))
    at:write("tool", "1111")
    build(at)
    at:write("tool", "2222")
    assert.equal(0, assert_like_clean(at).compilations)
    at:write("tool", "broken")
    assert.matches("finish failed: broken", (select(2, assert_like_clean(at))))

    at:write("tool", "3333")
    replace(at, "own.lua", "finish =", 'finish_version = "3", finish =')
    assert.equal(0, assert_like_clean(at).compilations)
    at:write("tool", "broken")
    replace(at, "a.frag", "out", "/**/ out")
    build(at)
    at:write("tool", "4444")
    replace(at, "own.lua", '"3"', '"4"')
    assert.equal(0, assert_like_clean(at).compilations)
  end)

  it("runs a write that looks outside every time", function()
    local at <close> = with_recipe(([[return { %s, write = function(_, info)
      info.save("copy", require("luafx").read("note")) end }]]):format(DEFINES))
    for _, text in ipairs({ "one", "two" }) do
      at:write("note", text)
      build(at)
      assert.equal(text, at:read("out/copy"))
    end
  end)
end)

describe("luafx cache", function()
  local function report(at, ...)
    local result = at:luafx("cache", "--json", ...)
    assert.equal(0, result.status, result.err)
    return (require("dkjson").decode(result.out))
  end

  it("reports and clears, and spares what is not its own", function()
    local at <close> = studio.new({ ["kept/0/notes.txt"] = "mine" })
    assert.equal(0, report(at).entries)
    build(at, { cache = at:path("kept") })
    local bytes = tonumber(at:shell("cat kept/?/[0-9a-f]* | wc -c").out)
    assert.same({ folder = "kept", entries = #entries(at, "kept") - 1, bytes = bytes, limit = 1 << 30 }, report(at, "--cache", "kept"))
    assert.equal(0, report(at, "--cache", "kept", "--clear").bytes)
    assert.same({ "kept/0/notes.txt" }, entries(at, "kept"))
    assert.equal(2, at:luafx("cache", "--cache-limit", "lots").status)
  end)

  it("keeps to its limit by dropping what has gone unused for longest", function()
    local at <close> = studio.new({}, 1)
    build(at)
    local limit = report(at).bytes * 3
    local abandoned = ".luafx-cache/0/" .. ("0"):rep(31) .. ".1-1.tmp"
    at:shell("mkdir -p .luafx-cache/0 && touch -d yesterday " .. abandoned)
    for round = 1, 8 do
      at:shell("find .luafx-cache/? -type f -newermt '1 minute ago' -exec touch -d '" .. 20 - round .. " minutes ago' {} +")
      at:write("common/tint.glsl", ("vec4 tint() { return vec4(%d); }"):format(round))
      build(at, { cache_limit = limit })
      assert.is_true(report(at).bytes <= limit)
    end
    assert.is_nil(at:read(abandoned))
    at:write("common/tint.glsl", "vec4 tint() { return vec4(7); }")
    assert.equal(0, build(at).compilations)
    at:write("common/tint.glsl", "vec4 tint() { return vec4(1); }")
    assert.is_true(build(at).compilations > 0)
  end)
end)

describe("an incremental build", function()
  local function digit()
    return math.random(3)
  end
  local function pick(list)
    return list[math.random(#list)]
  end
  local function change(at, path, pattern, replacement)
    local text = at:read(path)
    if text then at:write(path, (text:gsub(pattern, replacement, 1))) end
  end
  local function toggle(at, path, text)
    if not os.remove(at:path(path)) then at:write(path, text) end
  end
  local function effect()
    return pick({ "a", "b" })
  end

  local EDITS = {
    ["an include that only one key reaches"] = function(at)
      change(at, "common/fog.glsl", "0%.%d", "0." .. digit())
    end,
    ["a file that shadows an include"] = function(at)
      toggle(at, pick({ "first/", "" }) .. "tint.glsl", ("vec4 tint() { return vec4(%d); }"):format(digit()))
    end,
    ["a file that shadows a shader"] = function(at)
      toggle(at, "first/shared.vert", "void main() { gl_Position = vec4(1); }")
    end,
    ["a change that keeps size and time"] = function(at)
      local path = effect() .. ".frag"
      local text = at:read(path):gsub("%* %d", "* " .. digit(), 1)
      at:write(".new", text)
      assert(at:shell(("touch -r %s .new && cat .new > %s && touch -r .new %s"):format(path, path, path)).status == 0)
    end,
    ["a domain"] = function(at)
      change(at, "luafx.lua", "{ 2, %d }", ("{ 2, %d }"):format(digit() + 2))
    end,
    ["slots"] = function(at)
      change(at, "luafx.lua", "position = %d", "position = " .. digit())
    end,
    ["a recipe"] = function(at)
      local fields = { "", "flip_y = true", "defines = { SCALE = '3.0' }", "exclude = { 'b' }", "domains = { FOG = { true } }" }
      at:write("own.lua", ("{ extends = %q, %s }"):format(pick({ "gles3", "vulkan" }), pick(fields)))
    end,
    ["a required file"] = function(at)
      at:write("keys.lua", ("return { FOG = %s, LIT = false, LIGHTS = 2 }"):format(digit() == 1))
    end,
    ["an effect's fields"] = function(at)
      local fields = { "", "OnDemand = true", "Exclusive = { { 'FOG', 'LIT' } }", "RenderStates = { DepthTesting = false }", "Version = '330'" }
      local name = effect()
      at:write(name .. ".effect", ('{ VertexShader = "shared.vert", FragmentShader = "%s.frag", Keys = require("keys"), %s }'):format(name, pick(fields)))
    end,
    ["a new effect"] = function(at)
      toggle(at, "more/c.effect", '{ Extends = "a.effect" }')
    end,
    ["a usage list"] = function(at)
      toggle(at, digit() .. ".usage", ("%s LIT=true LIGHTS=%d"):format(effect(), digit() + 6))
    end,
    ["a comment"] = function(at)
      change(at, pick({ "a.frag", "common/fog.glsl" }), "^", "// a line\n")
    end,
    ["dead code"] = function(at)
      local condition = pick({ "defined(LIT) && defined(FOG)", "LIGHTS > 2 || defined(LIT)", "0" })
      change(at, effect() .. ".frag", "^", ("#if %s\nvoid unused() {}\n#endif\n"):format(condition))
    end,
    ["a warning"] = function(at)
      local text = at:read("common/fog.glsl")
      local without, count = text:gsub("#extension[^\n]*\n", "")
      at:write("common/fog.glsl", count > 0 and without or "#extension GL_NO_such : warn\n" .. text)
    end,
    ["an error, and its repair"] = function(at)
      local text = at:read("b.frag")
      at:write("b.frag", text:gsub("color = fog", "colour = fog"))
      assert_like_clean(at)
      at:write("b.frag", text)
    end,
  }

  local function edit_at_random(seed, rounds)
    math.randomseed(seed)
    local at <close> = studio.new({
      ["luafx.lua"] = [[return { include_dirs = { "first", "common" }, defines = { SCALE = "1.25" },
        platforms = { "vulkan", "own.lua" }, usage = { "*.usage" }, domains = { LIGHTS = { 2, 4 } },
        slots = { attributes = { position = 0 } } }]],
      ["own.lua"] = '{ extends = "gles3" }',
      ["keys.lua"] = "return { FOG = false, LIT = false, LIGHTS = 2 }",
    })
    local names, built = tables.sorted_keys(EDITS), 0
    for round = 1, rounds do
      local name = names[round] or pick(names)
      EDITS[name](at)
      built = built + (assert_like_clean(at, {}, ("seed %d, round %d: %s"):format(seed, round, name)) and 1 or 0)
    end
    assert.is_true(built > rounds // 2)
  end

  it("gives the bytes and the warnings of a clean one, after each kind of edit", function()
    edit_at_random(1, #tables.sorted_keys(EDITS))
  end)

  it("does so after long runs of random edits #slow", function()
    edit_at_random(2, 80)
    edit_at_random(3, 80)
  end)

  it("gives the starter library's bytes from every kind of entry #slow", function()
    local at <close> = folder.new()
    assert(os.execute("tar -C effects -c --exclude=./out --exclude=./.luafx-cache . | tar -x -C " .. at.root))
    local options = { platforms = { "vulkan", "d3d11" } }
    build(at, options)
    os.remove(at:path("out/vulkan.fxb"))
    assert.equal(0, assert_like_clean(at, options).compilations)
    at:shell("find shaders -type f -exec sed -i '1i // a comment' {} +")
    assert.equal(0, assert_like_clean(at, options).compilations)
  end)
end)
