local folder = require("spec.support.folder")
local plain = require("luafx.core.plain")
local studio = require("spec.support.studio")

local assert_like_clean, build, replace = studio.assert_like_clean, studio.build, studio.replace

local function entries(at, cache)
  local found = {}
  for path in
    at:shell("find " .. (cache or ".luafx-cache") .. "/? -type f | sort").out:gmatch("[^\n]+")
  do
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
    for _, value in ipairs({
      1,
      1.0,
      "1",
      true,
      false,
      {},
      { 1 },
      { {} },
      { 1, 2 },
      { 2, 1 },
      { a = 1 },
    }) do
      assert.is_nil(seen[plain.hash(value)])
      seen[plain.hash(value)] = true
    end
  end)
end)

describe("the cache", function()
  it("does nothing after no edit, or one to a comment or dead code", function()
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

  it(
    "compiles nothing for dead code that changes which keys are read, and in what order",
    function()
      local at <close> = studio.new()
      build(at)
      replace(
        at,
        "a.frag",
        "#include",
        "#if defined(LIT) && LIGHTS > 2 && defined(FOG)\nvoid unused() {}\n#endif\n#include"
      )
      assert.equal(0, assert_like_clean(at).compilations)
    end
  )

  it("compiles nothing for the other effects after an edit to one", function()
    local at <close> = studio.new({}, 3)
    build(at)
    replace(at, "b.frag", "2.5", "9.5")
    local alone = build(at, { path = at:path("b.effect"), cache = false }).compilations
    assert.equal(alone, assert_like_clean(at).compilations)
  end)

  it("runs no effect file when there is nothing to do", function()
    local at <close> = studio.new({ ["loud.effect"] = 'print("ran") return {}' })
    assert.equal("ran\n", at:luafx("build").err)
    assert.equal("", at:luafx("build").err)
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
    local at <close> =
      studio.new({ ["small.lua"] = '{ extends = "vulkan", limits = { uniform_bytes = 8 } }' }, 1)
    local options = { platforms = { at:path("small.lua") } }
    at:write(
      "common/tint.glsl",
      "#extension GL_NO_such : warn\nuniform Big { vec4 v; };\nvec4 tint() { return v; }"
    )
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
    local first <close> =
      studio.new({ ["common/tint.glsl"] = "#warning hm\nvec4 tint() { return vec4(1); }" })
    build(first, { cache = shared.root })
    local second <close> = folder.new()
    first:shell(
      "cp -r . " .. folder.quote(second.root) .. " && rm -r " .. folder.quote(second:path("out"))
    )
    assert.equal(0, assert_like_clean(second, { cache = shared.root }).compilations)
    for _, path in ipairs(entries(shared, ".")) do
      local key = path:gsub("%X", ""):gsub("..", function(digits)
        return string.char(tonumber(digits, 16))
      end)
      local content = assert(require("luafx.core.cache").read(shared:path(path), key))
      assert.is_nil(
        content:find(first.root:match("[^/]*$"), 1, true) or content:find("/tmp", 1, true)
      )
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
    for _, options in ipairs({
      {},
      { optimize = true },
      { share = false },
      { set = { FOG = true } },
      {},
    }) do
      assert_like_clean(at, options)
    end
  end)

  it("is not made by --no-cache", function()
    local at <close> = studio.new({}, 1)
    assert.equal(0, at:luafx("build", "--no-cache").status)
    assert.equal(0, at:luafx("verify").status)
    assert.equal("", at:shell("ls -A | grep cache").out)
  end)

  it("serves no other build of luafx #slow #posix", function()
    local at <close> = studio.new({}, 1)
    at:shell("cp " .. studio.LUAFX .. " .same && cp .same .other")
    -- The copy differs in the hash of its sources alone.
    local digest = at:read(".same"):match("luafx sources (%x+)")
    replace(at, ".other", digest, digest:reverse())
    build(at)
    assert.matches("\n0 compilations", at:shell("./.same build").out)
    assert.matches("\n[1-9]%d* compilations", at:shell("chmod +x .other && ./.other build").out)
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
    assert.same(
      { folder = "kept", entries = #entries(at, "kept") - 1, bytes = bytes, limit = 1 << 30 },
      report(at, "--cache", "kept")
    )
    assert.equal(0, report(at, "--cache", "kept", "--clear").bytes)
    assert.same({ "kept/0/notes.txt" }, entries(at, "kept"))
    assert.equal(2, at:luafx("cache", "--cache-limit", "lots").status)
  end)

  it("keeps to its limit by dropping what has gone unused for longest", function()
    local at <close> = studio.new({}, 1)
    build(at)
    local limit = report(at).bytes * 3
    local abandoned = ".luafx-cache/0/.luafx-1-1-0.tmp"
    at:shell("mkdir -p .luafx-cache/0 && touch -d yesterday " .. abandoned)
    for round = 1, 8 do
      at:shell(
        "find .luafx-cache/? -type f -newermt '1 minute ago' -exec touch -d '"
          .. 20 - round
          .. " minutes ago' {} +"
      )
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
