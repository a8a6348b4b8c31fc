--- Real shaders and the starter library on the text platforms. Each judge sees a sample of the
--- variants; with #heavy, all.
local folder = require("spec.support.folder")
local judges = require("spec.support.judges")
local platforms = require("spec.support.platforms")
local runtime = require("luafx.core.runtime")
local variants = require("spec.support.variants")

local WORKLOADS = os.getenv("LUAFX_WORKLOADS") or ""
local MODERN = { "gl330", "gles3", "d3d11", "metal" }
local SAMPLED = 4

--- Programs that between them hold every variant of both stages that `platform` builds.
local function every_program(path, platform, bundle)
  local programs = {}
  for index, request in ipairs(variants.requests(path, platform)) do
    programs[index] = platforms.program(bundle, request.effect, request.keys)
  end
  return programs
end

local built = {}

--- `changes` go into a recipe that extends the platform.
local function programs_of(workload, platform, changes)
  local key = workload .. " " .. platform
  if not built[key] then
    local scratch <close> = folder.new()
    scratch:write("own.lua", ("return { extends = %q, %s }"):format(platform, changes or ""))
    local path, recipe = ("%s/%s.effect"):format(WORKLOADS, workload), scratch:path("own.lua")
    if workload == "starter" then path = require("luafx.core.files").real_path("effects") end
    local result = scratch:luafx("build", path, "-p", recipe, "-o", "out", "--no-cache")
    assert(result.status == 0, result.err)
    built[key] = every_program(path, recipe, assert(runtime.open(scratch:read("out/own.fxb"))))
  end
  return built[key]
end

local function sample(programs)
  return variants.sample(programs, SAMPLED)
end

local WITHOUT_SHADOWS = "domains = { ENABLE_DYNAMIC_SHADOWS = { false } }"

describe("real shaders #workloads #slow", function()
  for _, platform in ipairs(MODERN) do
    for _, workload in ipairs({ "gltf_medium", "minetest_nodes" }) do
      it(("%s passes the judges of %s, in a sample"):format(workload, platform), function()
        platforms.expect_valid(
          judges.of(platform, sample(programs_of(workload, platform))),
          pending
        )
      end)

      it(("%s passes the judges of %s, in full #heavy"):format(workload, platform), function()
        platforms.expect_valid(judges.of(platform, programs_of(workload, platform)), pending)
      end)
    end
  end

  for _, platform in ipairs({ "gles2", "vita" }) do
    it("minetest_nodes without shadows passes the judges of " .. platform, function()
      local programs = programs_of("minetest_nodes", platform, WITHOUT_SHADOWS)
      platforms.expect_valid(judges.of(platform, programs), pending)
    end)
  end

  it("minetest_nodes without shadows is valid WebGL 1 #heavy", function()
    local programs = programs_of("minetest_nodes", "gles2", WITHOUT_SHADOWS)
    platforms.expect_valid(judges.webgl("webgl", programs), pending)
  end)

  it("share their SPIR-V between platforms", function()
    local function compilations(names)
      local effect = WORKLOADS .. "/minetest_nodes.effect"
      local result = platforms.run({}, names, effect, "--json", "--no-cache")
      return assert(tonumber(result.out:match('"compilations":%s*(%d+)')), result.err)
    end
    assert.is_true(
      compilations({ "vulkan", table.unpack(MODERN) }) <= 2 * compilations({ "vulkan" })
    )
  end)
end)

describe("the starter library #slow", function()
  for _, platform in ipairs({ "gles2", "vita" }) do
    it(("passes the judges of %s, in a sample"):format(platform), function()
      platforms.expect_valid(judges.of(platform, sample(programs_of("starter", platform))), pending)
    end)
  end

  for _, platform in ipairs(platforms.ALL) do
    it(("passes the judges of %s, in full #heavy"):format(platform), function()
      platforms.expect_valid(judges.of(platform, programs_of("starter", platform)), pending)
    end)
  end

  it("is valid WebGL 1, light loops included #heavy", function()
    platforms.expect_valid(judges.webgl("webgl", programs_of("starter", "gles2")), pending)
  end)
end)
