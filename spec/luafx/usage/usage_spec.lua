local diagnostics = require("luafx.log.diagnostics")
local folder = require("spec.support.folder")
local list = require("luafx.usage.list")
local loading = require("spec.support.loading")
local runtime = require("luafx.core.runtime")
local studio = require("spec.support.studio")
local tables = require("luafx.util.tables")

-- Each branch leaves a number of its own in the code.
local FRAGMENT = [[
out vec4 color;
void main() {
  color = vec4(0.0);
#ifdef A
  color.r += 101.5;
#ifdef B
  color.r += 102.5;
#endif
#endif
#ifdef C
  color.g += 103.5;
#endif
#ifdef LIT
  color.b += 200.5 + float(N);
#endif
#if MODE == 2
  color.a += 104.5;
#endif
}
]]
local KEYS = "Keys = { A = false, B = false, C = false, LIT = false, N = 4, MODE = { 1, 2 } },"

local function numbers_for(k)
  return {
    [101.5] = k.A or false,
    [102.5] = k.A and k.B or false,
    [103.5] = k.C or false,
    [104.5] = k.MODE == 2,
    [204.5] = k.LIT and (k.N or 4) == 4 or false,
    [207.5] = k.LIT and k.N == 7 or false,
    [216.5] = k.LIT and k.N == 16 or false,
  }
end

local function project(fields, usage, more)
  return folder.new(tables.merged({
    ["luafx.lua"] = 'return { usage = { "game.usage" }, domains = { N = { 4, 16 } } }',
    ["game.usage"] = usage,
    ["fx/lit.effect"] = '{ VertexShader = "a.vert", FragmentShader = "a.frag",\n'
      .. KEYS
      .. fields
      .. "}",
    ["a.vert"] = studio.VERTEX,
    ["a.frag"] = FRAGMENT,
  }, more))
end

local function built(at, options, platform)
  local summary, said = studio.build(at, options)
  return assert(runtime.open(at:read("out/" .. (platform or "vulkan") .. ".fxb"))), said, summary
end

--- Whether the request hits. A hit must have the request's numbers and no others.
local function hits(bundle, keys)
  local hit = bundle:lookup("fx/lit", "fragment", keys)
  for number, is_wanted in pairs(hit and numbers_for(keys) or {}) do
    assert.equal(is_wanted, hit.code:find(("<f"):pack(number), 1, true) ~= nil, number)
  end
  return hit ~= nil
end

describe("a usage list's text", function()
  local function parsed(text)
    local requests, problems = list.parse(text, "u")
    for index, request in ipairs(requests) do
      requests[index] = { request.effect }
      for _, setting in ipairs(request.settings) do
        requests[index][setting.key] = setting.value
      end
    end
    return requests, problems
  end

  it("has quotes, escapes, comments and blank lines, and a repeated line counts once", function()
    local requests, problems = parsed([[
# levels
"my fx/a#1" M="x \"y\" \\" E="" N=-1.5 # why

b	K=a=b
b	K=a=b]])
    assert.same(
      { { "my fx/a#1", M = 'x "y" \\', E = "", N = "-1.5" }, { "b", K = "a=b" } },
      requests
    )
    assert.same({}, problems)
  end)

  it("keeps the other lines when one is cut short", function()
    local requests, problems = parsed('a FOG\nb M="x\nc A=1')
    assert.same({ { "c", A = "1" } }, requests)
    assert.same(
      { 1, 3, 2, 5 },
      { problems[1].line, problems[1].column, problems[2].line, problems[2].column }
    )
  end)

  it("gives a request or a problem for any line, and places inside it", function()
    math.randomseed(7)
    local alphabet = { '"', "\\", "=", "#", " ", "\t", "a", "K", "1", "\200" }
    for _ = 1, 3000 do
      local line = "e"
      for _ = 1, math.random(12) do
        line = line .. alphabet[math.random(#alphabet)]
      end
      local requests, problems = list.parse(line, "u")
      assert(#requests + #problems == 1 and (problems[1] or requests[1]).column <= #line, line)
    end
  end)
end)

describe("a usage list as games and people write it", function()
  local ON_DEMAND, CLEAN = "OnDemand = true", "fx/lit A=true\nfx/lit C=true LIT=true N=16\n"
  local function bundle_of(text)
    local at <close> = project(ON_DEMAND, text)
    local _, said = built(at)
    return at:read("out/vulkan.fxb"), said
  end

  for name, text in pairs({
    ["with True and ON"] = "fx/lit A=True\nfx/lit C=TRUE LIT=ON N=16 B=False",
    ["with backslashes and extensions"] = "fx\\lit A=1\n./fx/lit.effect C = true LIT=true N=16",
    ["joined from two files"] = "\239\187\191fx/lit A=true\239\187\191fx/lit C=1 LIT=1 N=16\r\n",
    ["padded by a crash"] = "fx/lit A=true\n" .. ("\0"):rep(4000) .. "fx/lit C=1 LIT=1 N=16\n\0\0",
    ["that starts with padding"] = ("\0"):rep(512) .. CLEAN,
  }) do
    it("gives the clean list's bundle " .. name, function()
      local bytes, said = bundle_of(text)
      assert.equal("", said)
      assert.is_true(bytes == bundle_of(CLEAN))
    end)
  end

  local ARRAY = "#if N == 9\n#error nine\n#endif\nuniform vec4 all[N];\n"
    .. FRAGMENT:gsub("float%(N%)", "all[N - 1].x")

  it("skips a value outside the domain that does not build, and verifies", function()
    local GOOD = CLEAN .. "fx/lit LIT=true N=7\n"
    local lines = GOOD .. "fx/lit LIT=true N=0\nfx/lit LIT=1 A=1 N=-3\nfx/lit N=9\n"
    local at <close> = project('OnDemand = { "A", "C" }', lines, { ["a.frag"] = ARRAY })
    local _, said = studio.assert_like_clean(at)
    assert.matches("game.usage:4:1: warning: the request is skipped[^\n]*a.frag:4: ", said)
    assert.matches("game.usage:6:1: warning: the request is skipped[^\n]*nine", said)
    assert.equal(0, at:luafx("verify").status)
    local bytes = at:read("out/vulkan.fxb")
    at:write("game.usage", GOOD)
    assert.equal("", (select(2, built(at))))
    assert.is_true(bytes == at:read("out/vulkan.fxb"))
  end)

  it("does not hide an error that the domain's own values have", function()
    local faulty = ARRAY:gsub("101.5", "oops")
    local at <close> = project(ON_DEMAND, CLEAN .. "fx/lit N=0 LIT=1", { ["a.frag"] = faulty })
    local summary, said = studio.attempt(at)
    assert.is_nil(summary)
    assert.matches("error: 'oops' is not declared", said)
  end)

  it("skips a number that an int cannot hold, and builds the other lines", function()
    for _, number in ipairs({ "4294967300", "2147483648", "-2147483649", "1e400", ("9"):rep(30) }) do
      local bytes, said = bundle_of(CLEAN .. "fx/lit LIT=true N=" .. number)
      assert.matches("^game.usage:3:17: warning: the request is skipped", said)
      assert.is_true(bytes == bundle_of(CLEAN), number)
    end
  end)
end)

describe("OnDemand", function()
  it(
    "builds the defaults and the listed combinations, with all values of the other keys",
    function()
      local at <close> = project('OnDemand = { "A", "B", "C" }', "fx/lit A=true B=true\n")
      local bundle, said, summary = built(at)
      assert.equal("", said)
      assert.equal(2 * 2 * 2 * 2, summary.platforms.vulkan.combinations)
      assert.is_true(hits(bundle, {}))
      assert.is_true(hits(bundle, { A = true, B = true, LIT = true, N = 16, MODE = 2 }))
      assert.is_true(hits(bundle, { B = true }), "B is not read without A")
      assert.is_false(hits(bundle, { A = true }))
      assert.is_false(hits(bundle, { C = true }))
    end
  )

  it("hits what is listed, and never gives another request's code", function()
    math.randomseed(11)
    local all = {}
    for bits = 0, 31 do
      for _, n in ipairs({ 4, 7, 9, 16 }) do
        local k =
          { A = bits & 1 > 0, B = bits & 2 > 0, C = bits & 4 > 0, LIT = bits & 8 > 0, N = n }
        k.MODE = bits // 16 + 1
        table.insert(all, k)
      end
    end
    for round = 1, 6 do
      local listed, text = {}, ""
      for index = 1, round * 2 do
        repeat
          listed[index] = all[math.random(#all)]
        until listed[index].N ~= 9
        text = text .. "\nfx/lit"
        for name, value in tables.sorted(listed[index]) do
          text = ("%s %s=%s"):format(text, name, value)
        end
      end
      local at <close> =
        project(round % 2 == 0 and "OnDemand = true" or 'OnDemand = { "A", "C" }', text)
      local bundle = built(at)
      for _, keys in ipairs(all) do
        assert.is_false(hits(bundle, keys) and keys.LIT and keys.N == 9)
      end
      for _, keys in ipairs(listed) do
        assert.is_true(hits(bundle, keys))
        assert.is_true(keys.LIT or hits(bundle, tables.merged(keys, { N = 9 })))
        assert.is_true(keys.A or hits(bundle, tables.merged(keys, { B = not keys.B })))
      end
    end
  end)

  it("applies before Limit", function()
    local at <close> = project("OnDemand = true, Limit = 3", "fx/lit C=true")
    assert.equal(3, select(3, built(at)).variants)
  end)

  it("refuses a name that is no key", function()
    local loaded = loading.fields('Keys = { FOG = false }, OnDemand = { "FOGG" }')
    loading.refuses(loaded, "x.effect:2:", "there is no key 'FOGG'", "did you mean 'FOG'?")
  end)

  it("keeps apart the slots of names that only an unlisted request brings together", function()
    local function stage(key, name, body)
      return ("#ifdef %s\nuniform sampler2D %s;\n#define V textureLod(%s, vec2(0), 0.0)\n"):format(
        key,
        name,
        name
      ) .. "#else\n#define V vec4(1)\n#endif\n" .. body
    end
    local at <close> = project("OnDemand = true", "fx/lit A=true\nfx/lit C=true", {
      ["a.vert"] = stage("A", "heights", "void main() { gl_Position = V; }"),
      ["a.frag"] = stage("C", "paint", "out vec4 c; void main() { c = V; }"),
      ["one.lua"] = 'return { extends = "vulkan", limits = { samplers = 1 } }',
    })
    local bundle = built(at, { platforms = { at:path("one.lua") } }, "one")
    local function has_both(keys)
      return bundle:lookup("fx/lit", "vertex", keys) ~= nil
        and bundle:lookup("fx/lit", "fragment", keys) ~= nil
    end
    assert.is_true(has_both({ A = true }) and has_both({ C = true }))
    assert.is_false(has_both({ A = true, C = true }))
  end)
end)

describe("a usage list", function()
  it("closes the loop: the name of a miss is built next time", function()
    local at <close> = project("OnDemand = true", "")
    local request = { "out/vulkan.fxb", "fx/lit", "fragment", "LIT=true", "N=7", "C=true" }
    local _, message = built(at):lookup("fx/lit", "fragment", { LIT = true, N = 7, C = true })
    assert.equal(3, at:luafx("show", table.unpack(request)).status)
    at:write("game.usage", message:match("^[^:]*=%w+") .. "\n")
    assert.is_true(hits(built(at), { LIT = true, N = 7, C = true }))
    assert.equal(0, at:luafx("show", table.unpack(request)).status)
    assert.equal(0, at:luafx("verify").status)
  end)

  it("builds a number outside the domain, and a flag that the project narrowed", function()
    local at <close> = project("", "fx/lit LIT=true N=7\nfx/lit C=1", {
      ["luafx.lua"] = 'return { usage = { "*.usage" }, domains = { C = { false } } }',
    })
    local bundle = built(at)
    assert.is_true(hits(bundle, { LIT = true, N = 7, A = true }))
    assert.is_true(hits(bundle, { C = true, A = true }))
    assert.is_false(hits(bundle, { C = true, LIT = true, N = 7 }))
  end)

  it("gives the same bundle whatever its order, repeats, line ends and byte-order mark", function()
    local at <close> = project("OnDemand = true", "fx/lit LIT=true N=9\nfx/lit LIT=true N=7\n")
    built(at)
    local clean = at:read("out/vulkan.fxb")
    at:write(
      "game.usage",
      "\239\187\191fx/lit N=7.0 LIT=1\r\nfx/lit LIT=true N=9\r\nfx/lit LIT=true N=7"
    )
    built(at)
    assert.is_true(clean == at:read("out/vulkan.fxb"))
  end)

  it("skips, with a warning, what a constraint or the recipe forbids", function()
    local at <close> = project(
      'Requires = { B = "A" }, OnDemand = true',
      "fx/lit B=true LIT=true N=3\nfx/lit LIT=true N=7\nfx/lit C=true\nfx/lit A=true",
      { ["low.lua"] = 'return { extends = "vulkan", domains = { C = { false }, N = { 3, 4 } } }' }
    )
    local bundle, said = built(at, { platforms = { at:path("low.lua") } }, "low")
    loading.says(
      { said = said },
      "game.usage:1:1: warning: the request is skipped: 'fx/lit' has a rule against its A and B",
      "game.usage:2:17: warning: the request is skipped: N=7 is forbidden by the recipe of low",
      "game.usage:3:8: warning: the request is skipped: C=true is forbidden by the recipe of low"
    )
    assert.is_true(hits(bundle, { A = true }))
    assert.is_false(hits(bundle, { C = true }) or hits(bundle, { LIT = true, N = 7 }))
  end)

  it("leaves no bucket behind for a forbidden request", function()
    local at <close> = project('Requires = { B = "A" }', "fx/lit B=true N=7")
    assert.equal(16, built(at):round_up("fx/lit", "N", 5))
  end)

  it("reports the lines that name one removed effect or key together", function()
    local at <close> = project(
      "OnDemand = true",
      "fx/lot A=true\nfx/lit OLD=true C=true\nfx/lot B=true\nfx/lit OLD=2\nfx/lot\n"
        .. "fx/lit N=0.5\nfx/lit MODE=3"
    )
    local bundle, said = built(at)
    assert.equal(4, select(2, said:gsub("warning:", "")))
    loading.says(
      { said = said },
      "game.usage:1:1: warning: the request is skipped: "
        .. "there is no effect 'fx/lot' (and on 2 more lines)",
      "did you mean 'fx/lit'?",
      "game.usage:2:8: warning: 'fx/lit' has no key OLD (and on 1 more line) [usage]",
      "it takes whole numbers",
      "use 1 or 2"
    )
    assert.is_true(hits(bundle, { C = true }))
  end)

  it("is an error if it is missing or saved as UTF-16", function()
    local at <close> = project("", "\255\254f\0")
    assert.matches(
      "game.usage: error: cannot read it: it is saved as UTF-16",
      select(2, studio.attempt(at)),
      1,
      true
    )
    os.remove(at:path("game.usage"))
    assert.matches(
      "luafx.lua:1:%d+: error: cannot find the usage list",
      (select(2, studio.attempt(at)))
    )
  end)

  it("reaches a recipe's write as positions", function()
    local at <close> = project("", "fx/lit MODE=2 A=true", {
      ["w.lua"] = [[return { extends = "vulkan", write = function(effects, info)
        info.save("requests", table.concat(effects[1].requests[1], " ")) end }]],
    })
    studio.build(at, { platforms = { at:path("w.lua") } })
    assert.equal("2 1 1 1 2 1", at:read("out/requests"))
  end)
end)

describe("--set", function()
  it("narrows a key, and drops the requests that disagree", function()
    local at <close> = project('OnDemand = { "A", "C" }', "fx/lit C=true N=7\nfx/lit C=true N=9")
    local settings = { "--set", "A=true", "--set", "N=7", "--set", "N=16", "--set=MODE=2" }
    local result = at:luafx("build", "-q", table.unpack(settings))
    assert.same({ status = 0, out = "", err = "" }, result)
    local bundle = runtime.open(at:read("out/vulkan.fxb"))
    assert.is_true(hits(bundle, { A = true, C = true, LIT = true, N = 7, MODE = 2 }))
    assert.is_false(hits(bundle, { A = false, MODE = 2 }))
    assert.is_false(hits(bundle, { A = true, MODE = 1 }))
    assert.is_false(hits(bundle, { A = true, MODE = 2, LIT = true, N = 9, C = true }))
    assert.equal(0, at:luafx("verify", table.unpack(settings)).status)
    assert.is_true(hits(built(at), { A = false }), "the next build is whole again")
  end)

  it("refuses an unknown key, a wrong value and a missing one", function()
    local at <close> = project("", "")
    local _, said = require("luafx").build({ path = at.root, set = { LITT = true, MODE = 3 } })
    loading.says(
      { said = diagnostics.format(said) },
      "error: --set MODE=3: the key has no such value",
      "error: --set names LITT, but no effect has that key",
      "did you mean 'LIT'?"
    )
    assert.equal(2, at:luafx("build", "--set", "LIT").status)
  end)
end)
