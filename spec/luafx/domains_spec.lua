local domains = require("luafx.domains")

describe("luafx.domains", function()
  it("makes ranges, with fractions as a person would type them", function()
    assert.same({ 0, 4, 8 }, domains.range(0, 9, 4))
    assert.equal("integer", math.type(domains.range(1, 3)[3]))
    assert.same({ -0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3 }, domains.range(-0.3, 0.3, 0.1))
    assert.error_matches(function()
      domains.range(1, math.maxinteger)
    end, "at most 1024 values")
  end)

  it("makes geometric buckets that end at the last value", function()
    assert.same({ 4, 16, 64 }, domains.geometric(4, 64, 4))
    assert.same({ 1, 2, 3, 5, 8, 10 }, domains.geometric(1, 10, 1.5))
    assert.same({ 0.25, 0.5, 1 }, domains.geometric(0.25, 1))
    assert.error_matches(function()
      domains.geometric(0, 8)
    end, "0 < first <= last")
  end)

  it("picks buckets that waste as little as any, for random histograms", function()
    math.randomseed(3)
    local function waste(histogram, buckets)
      local total = 0
      for value, times in pairs(histogram) do
        local least = math.huge
        for _, bucket in ipairs(buckets) do
          if bucket >= value then least = math.min(least, bucket) end
        end
        total = total + times * (least - value)
      end
      return total
    end
    for _ = 1, 60 do
      local histogram, count, least = {}, math.random(5), math.huge
      for _ = 1, math.random(9) do
        histogram[math.random(0, 8)] = math.random(50)
      end
      for subset = 1, 511 do
        local buckets = {}
        for value = 0, 8 do
          buckets[#buckets + 1] = subset >> value & 1 == 1 and value or nil
        end
        if #buckets <= count then least = math.min(least, waste(histogram, buckets)) end
      end
      local buckets, wasted = domains.best(histogram, count)
      assert.is_true(#buckets <= count)
      assert.same({ least, least }, { wasted, waste(histogram, buckets) })
    end
  end)
end)
