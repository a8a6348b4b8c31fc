--- Effects of a studio's size, from the benchmark's generators. Each hit is held to its own numbers.
local folder = require("spec.support.folder")
local generators = require("tools.benchmark.studio_effects")
local runtime = require("luafx.core.runtime")
local studio = require("spec.support.studio")

local function build(sized)
  local at <close> = folder.new(generators.files(sized))
  local summary, said = studio.build(at, { cache = false })
  assert.equal("", said)
  assert.equal(sized.variants + 1, summary.variants)
  return assert(runtime.open(at:read("out/vulkan.fxb")))
end

--- The numbers of the flags whose code a request gets, or the miss.
local function flags_in(bundle, numbers, count)
  local keys, found = {}, {}
  for _, number in ipairs(numbers) do
    keys["K" .. number] = true
  end
  local hit, miss = bundle:lookup("e", "fragment", keys)
  for number = 1, hit and count or 0 do
    found[#found + 1] = hit.code:find(("<f"):pack(number + 0.3), 1, true) and number or nil
  end
  return hit and found or miss
end

describe("an effect builds #slow", function()
  it("with 80 flags on demand and 3,000 requests, and gives nothing else", function()
    local sized = generators.usage(3000)
    local bundle = build(sized)
    for line in sized.usage:gmatch("[^\n]+") do
      local numbers = {}
      for number in line:gmatch("K(%d+)") do
        table.insert(numbers, tonumber(number))
      end
      table.sort(numbers)
      if numbers[1] > 12 then
        assert.same(numbers, flags_in(bundle, numbers, 80))
        table.remove(numbers, 3)
        assert.is_string(flags_in(bundle, numbers, 80))
      end
    end
  end)

  it("with a choice of 1,024 values in one #elif chain", function()
    local bundle = build(generators.choice(1024))
    for _, value in ipairs({ 1, 400, 1024 }) do
      local code = bundle:lookup("e", "fragment", { MODE = value }).code
      assert.is_truthy(code:find(("<f"):pack(value + 0.3), 1, true))
    end
  end)

  it("with 500 flags in one Exclusive list", function()
    local bundle = build(generators.exclusive(500))
    for _, numbers in ipairs({ {}, { 1 }, { 250 }, { 500 } }) do
      assert.same(numbers, flags_in(bundle, numbers, 500))
    end
    assert.is_string(flags_in(bundle, { 7, 499 }, 500))
  end)

  it("with a chain of 500 Requires", function()
    local bundle = build(generators.requires(500))
    assert.same({ 1, 2, 3 }, flags_in(bundle, { 1, 2, 3 }, 500))
    assert.is_string(flags_in(bundle, { 1, 3 }, 500))
  end)
end)
