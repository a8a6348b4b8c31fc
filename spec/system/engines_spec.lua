--- Other engines' shaders, which `tools/workloads --engines` fetches.
local folder = require("spec.support.folder")
local json = require("dkjson")
local judges = require("spec.support.judges")
local runtime = require("luafx.core.runtime")
local support = require("spec.support.platforms")
local variants = require("spec.support.variants")

local JUDGED = 6
local EVERY_ENGINE = { "vulkan", "gl330", "gles3", "d3d11", "metal" }

--- The platforms that are left out have too few slots for the effect, or no shadow samplers.
local EFFECTS = {
  { name = "babylon/pbr", variants = 784, vita = true },
  { name = "babylon/default", variants = 800, vita = true },
  { name = "babylon/materials", variants = 506 },
  { name = "cesium/globe", variants = 1236 },
  { name = "playcanvas/lit", variants = 579 },
  { name = "darkplaces/surface", variants = 964 },
  { name = "ioquake3/lightall", variants = 391, vita = true },
  { name = "openmw/objects", variants = 448 },
}

describe("other engines' shaders #workloads #heavy #slow", function()
  for _, effect in ipairs(EFFECTS) do
    local platforms = { table.unpack(EVERY_ENGINE) }
    platforms[#platforms + 1] = effect.vita and "vita" or nil

    for _, platform in ipairs(platforms) do
      it(
        ("%s builds for %s, verifies, and passes the judges"):format(effect.name, platform),
        function()
          local out <close> = folder.new()
          local path = ("%s/%s.effect"):format(os.getenv("LUAFX_WORKLOADS"), effect.name)
          local built = out:luafx("build", path, "-p", platform, "-o", ".", "--no-cache", "--json")
          assert(built.status == 0, built.err)
          -- A platform's slots may split a variant, and its text may merge two.
          if platform == "vulkan" then
            assert.equal(effect.variants, json.decode(built.out).variants)
          end
          local verified = out:luafx("verify", path, "-p", platform, "-o", ".")
          assert(verified.status == 0, verified.err)
          assert.matches("no difference", verified.out)
          if platform == "vita" then return end
          local bundle, programs = assert(runtime.open(out:read(platform .. ".fxb"))), {}
          for index, request in ipairs(variants.sample(variants.requests(path, platform), JUDGED)) do
            programs[index] = support.program(bundle, request.effect, request.keys)
          end
          support.expect_valid(judges.of(platform, programs), pending)
        end
      )
    end
  end
end)
