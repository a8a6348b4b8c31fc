local judges = require("spec.support.judges")
local sweep = require("spec.support.sweep")
local tables = require("luafx.util.tables")

--- So that refusing everything cannot pass.
local LEAST_BUILT = 120

describe("every qualifier, built-in variable and built-in function #heavy #slow", function()
  for platform in tables.sorted(sweep.PLATFORMS) do
    it("is valid on " .. platform .. ", or is refused at its line", function()
      local result = sweep.run(platform)
      assert.same({}, result.problems)
      assert.is_true(#result.built >= LEAST_BUILT, #result.built .. " probes build")
      if not result.is_judged then return pending(judges.absence) end
    end)
  end

  for _, platform in ipairs({ "gl460", "d3d11", "metal", "webgpu" }) do
    it("is spliced on " .. platform .. " as it is translated whole", function()
      local result, count = sweep.verify_under_keys(platform)
      assert.equal(0, result.status, result.err)
      assert.is_true(count >= LEAST_BUILT, count .. " probes build")
    end)
  end
end)
