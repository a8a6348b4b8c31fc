local builts = require("spec.support.builts")
local files = require("luafx.core.files")
local random_builts = require("spec.support.random_builts")
local runtime = require("luafx.core.runtime")
local store = require("luafx.core.store")

local STAGES = { "vertex", "fragment", "compute" }

local function unshared(value)
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = unshared(item)
  end
  return copy
end

local function noise(size)
  local words = {}
  for index = 1, size // 8 do
    words[index] = ("<i8"):pack(math.random(0))
  end
  return table.concat(words)
end

local function check_request(bundle, built, outcomes)
  local technique = math.random(#built.techniques)
  local pass_index = math.random(#built.techniques[technique].passes)
  local pass = built.techniques[technique].passes[pass_index]
  local positions, values = random_builts.request(built)
  local chosen, states_miss = builts.select(built, pass.states.selector, positions)
  local states, _, states_result = bundle:states(built.name, values, technique, pass_index)
  assert.same({ pass.states.values[chosen], states_miss }, { states, states_result })
  for _, name in ipairs(STAGES) do
    local stage = pass.stages[name]
    local hit, _, result = bundle:lookup(built.name, name, values, technique, pass_index)
    local leaf, miss = nil, "no_such_stage"
    if stage then
      leaf, miss = builts.select(built, stage.selector, positions)
    end
    assert.equal(miss, result)
    outcomes[miss or "hit"] = true
    if leaf then
      local variant = stage.variants[leaf]
      outcomes[hit.index] = true
      assert.equal(builts.code(stage, variant), hit.code)
      assert.same({ variant.hash, variant.reflection }, { hit.hash, hit.reflection })
    end
  end
end

describe("a bundle", function()
  it("gives back random effects", function()
    local outcomes = {}
    for seed = 1, 12 do
      math.randomseed(seed)
      local list =
        { random_builts.new("b"), random_builts.new("a/\195\169"), random_builts.new("Z") }
      local bundle = builts.open(list)
      assert.same({ "Z", "a/\195\169", "b" }, bundle:effects())
      for _, built in ipairs(list) do
        assert.same(built.keys, bundle:keys(built.name))
        for _ = 1, 25 do
          check_request(bundle, built, outcomes)
        end
      end
    end
    for _, outcome in ipairs({ "hit", "miss_forbidden", "miss_value", "miss_variant" }) do
      assert.is_true(outcomes[outcome], outcome)
    end
  end)

  it("says what it was built for, even with no effects", function()
    local about = { platform = "vita", language = "cg", optimized = true }
    local bundle = assert(runtime.open(builts.encode({}, about)))
    assert.same({ "vita", "cg", {} }, { bundle:platform(), bundle:language(), bundle:effects() })
    assert.is_true(bundle:is_optimized())
    assert.is_false(builts.open({}):is_optimized())
  end)

  it(
    "has the same bytes whatever the jobs, the effects' order and the tables they share",
    function()
      math.randomseed(1)
      local a, b = random_builts.new("a"), random_builts.new("b")
      local bytes = builts.encode({ a, b }, { jobs = 1 })
      assert.is_true(bytes == builts.encode(unshared({ b, a }), { jobs = 3 }))
    end
  )

  it("stores what two effects share once", function()
    math.randomseed(2)
    local first = random_builts.new("a")
    local second = unshared(first)
    second.name = "b"
    assert.is_true(#builts.encode({ first, second }) - #builts.encode({ first }) <= 96)
  end)

  it("compresses whole variants against one of them", function()
    math.randomseed(3)
    local common, pieces, lists = noise(30000), {}, {}
    for index = 1, 40 do
      local cut = math.random(#common)
      pieces[index], lists[index] = common:sub(1, cut) .. noise(80) .. common:sub(cut), { index }
    end
    local stage = builts.stage(builts.ONLY, pieces, lists)
    local bytes = builts.encode({ builts.plain("a", { compute = stage }) })
    assert.is_true(#bytes < 2 * #common)
    local bundle = assert(runtime.open(bytes))
    assert.equal(#pieces, bundle:variant_count())
    for index, piece in ipairs(pieces) do
      assert.is_true(piece == bundle:variant(index - 1).code)
    end
  end)

  it("holds code that is larger than lz4's window", function()
    math.randomseed(4)
    local common = noise(100000)
    local pieces = { common, common .. "a", common:rep(3), common:sub(50000), noise(70000) }
    local stage = builts.stage(builts.ONLY, pieces, { { 1 }, { 2 }, { 3 }, { 4 }, { 5 } })
    local bundle = builts.open({ builts.plain("a", { compute = stage }) })
    for index, piece in ipairs(pieces) do
      assert.is_true(piece == bundle:variant(index - 1).code)
    end
  end)

  it("is not encoded from a variant whose pieces do not add up", function()
    local stage = builts.stage(builts.ONLY, { "code" }, { { 1 } })
    stage.variants[1].size = 5
    assert.error_matches(function()
      builts.encode({ builts.plain("a", { compute = stage }) })
    end, "the size of variant 1 is not that of its pieces")
    stage.variants[1].pieces = ("=I4"):pack(2)
    assert.error_matches(function()
      builts.encode({ builts.plain("a", { compute = stage }) })
    end, "variant 1 names a piece that its stage does not have")
  end)
end)

local function replaced(text, offset, new)
  return text:sub(1, offset) .. new .. text:sub(offset + #new + 1)
end

local function resealed(text)
  return replaced(text, 16, ("<i8"):pack(store.checksum(text)))
end

describe("the saved bundle of format 1", function()
  local saved = assert(files.read_bytes("spec/fixtures/format1.fxb"))

  local function assert_read_whole(bytes)
    local bundle, built, hits = assert(runtime.open(bytes)), builts.lit(), {}
    assert.same(built.keys, bundle:keys(built.name))
    math.randomseed(6)
    for _ = 1, 200 do
      check_request(bundle, built, hits)
    end
    for index = 0, bundle:variant_count() - 1 do
      assert.is_true(hits[index], index)
    end
  end

  it("is still read whole", function()
    assert_read_whole(saved)
  end)

  it("is read with a table and words that a later writer may add", function()
    local NODES, RAW_PIECES, count = 4, 15, ("<I4"):unpack(saved, 37)
    local LATER = 64 -- past every table that the runtime knows
    local directory, body, start = "", "", 40 + 12 * (LATER + 1)
    for id = 0, count - 1 do
      local offset, records, stride = ("<I4I4I4"):unpack(saved, 41 + 12 * id)
      local more = id > NODES and id ~= RAW_PIECES and "more" or ""
      directory = directory .. ("<I4I4I4"):pack(start + #body, records, stride + #more)
      for at = offset, offset + (records - 1) * stride, stride do
        body = body .. saved:sub(at + 1, at + stride) .. more
      end
    end
    directory = directory .. ("<I4I4I4"):pack(start, 0, 256):rep(LATER - count)
    directory = directory .. ("<I4I4I4"):pack(start + #body, 1, 4)
    local bytes = saved:sub(1, 36) .. ("<I4"):pack(LATER + 1) .. directory .. body .. "more"
    assert_read_whole(resealed(replaced(bytes, 12, ("<I4"):pack(#bytes))))
  end)
end)

describe("a damaged bundle", function()
  local bytes = builts.encode({ builts.lit() })

  it("is refused with the reason", function()
    local cases = {
      ["the file is not a luafx bundle"] = "#version 450\n",
      ["the file is cut short"] = bytes:sub(1, -2),
      ["the bundle has a newer format than this runtime reads"] = replaced(bytes, 8, "\3"),
      ["the bundle is damaged: its checksum is wrong"] = replaced(bytes, 400, "??"),
      ["the file is damaged: its parts do not fit together"] = resealed(replaced(bytes, 43, "\1")),
    }
    for reason, damaged in pairs(cases) do
      local bundle, message = runtime.open(damaged)
      assert.same({ nil, reason }, { bundle, message })
    end
  end)

  it("is refused after a transfer in text mode", function()
    assert.equal("not_a_bundle", select(3, runtime.open((bytes:gsub("\r\n", "\n")))))
  end)

  it("is safe to read from Lua when its checksum is right", function()
    local opened, refused = 0, 0
    for offset = 24, #bytes - 1 do
      local changed = string.char(bytes:byte(offset + 1) ~ 1 << offset // 4 % 3)
      local bundle = runtime.open(resealed(replaced(bytes, offset, changed)))
      opened, refused = opened + (bundle and 1 or 0), refused + (bundle and 0 or 1)
      for _, name in ipairs(bundle and bundle:effects() or {}) do
        bundle:tables(name)
        bundle:lookup(name, "fragment", { COUNT = 16, MODE = "OTHER" })
      end
    end
    assert.is_true(opened > 0 and refused > 0)
  end)
end)
