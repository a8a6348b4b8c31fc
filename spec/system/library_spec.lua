local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local luafx = require("luafx")
local runtime = require("luafx.core.runtime")

local LIBRARY = files.real_path("effects")
local DRAWN =
  { "car_paint", "lit", "marble", "post", "sprites/batched", "sprites/single", "unlit", "water" }
local HAS_COMPUTE = { vulkan = true, d3d11 = true, metal = true }
local BUNDLED = { "vulkan", "gl330", "gles3", "gles2", "d3d11", "metal", "vita" }

local function set_of(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

local function inputs_of(hit)
  local inputs = {}
  for _, resource in ipairs(hit.reflection.resources) do
    if resource.kind == "input" then inputs[resource.name] = resource.note or true end
  end
  return inputs
end

describe("the starter library's lit effect", function()
  it("has the combinations, variants and compilations that its README states", function()
    local scratch <close> = folder.new()
    local summary = assert(luafx.build({
      path = LIBRARY .. "/lit.effect",
      platforms = { "vulkan" },
      output = scratch.root,
      cache = false,
    }))
    local built = summary.platforms.vulkan
    assert.equal(1966080, built.combinations)
    assert.equal(554, built.variants)
    assert.is_true(summary.compilations <= 12)
    local readme = files.read_bytes(LIBRARY .. "/README.md")
    assert.matches("1,966,080", readme, 1, true)
    assert.matches("554", readme, 1, true)

    local bundle, flags = assert(runtime.open(scratch:read("vulkan.fxb"))), 0
    for _, key in ipairs(bundle:keys("lit")) do
      flags = flags + (key.kind == "flag" and 1 or 0)
    end
    assert.equal(21, flags)
    for lights, bucket in pairs({ [1] = 4, [5] = 16, [17] = 64 }) do
      assert.equal(bucket, bundle:round_up("lit", "LIGHT_COUNT", lights))
    end
  end)
end)

describe("the starter library #slow", function()
  local scratch, result

  local function open(platform)
    return assert(runtime.open(scratch:read(platform .. ".fxb")))
  end

  local function verify(...)
    local verified = scratch:luafx("verify", LIBRARY, "-o", ".", ...)
    assert.equal("", verified.err)
    assert.equal(0, verified.status)
    return verified.out
  end

  lazy_setup(function()
    scratch = folder.new()
    result = scratch:luafx("build", LIBRARY, "-o", ".", "--no-cache")
  end)

  lazy_teardown(function()
    scratch:__close()
  end)

  it("builds for every platform with one command, and no warning", function()
    assert.equal("", result.err)
    assert.equal(0, result.status)
    for _, platform in ipairs(BUNDLED) do
      local effects = set_of(open(platform):effects())
      for _, name in ipairs(DRAWN) do
        assert.is_true(effects[name], name .. " on " .. platform)
      end
      assert.equal(HAS_COMPUTE[platform], effects.fractal, platform)
    end
    local lit = assert(runtime.descriptor(scratch:read("descriptor/lit.fxd")))
    assert.is_true(lit.depth_writing)
  end)

  it("builds for the platforms that its project does not list #slow", function()
    for _, platform in ipairs({
      "gl410",
      "webgl1",
      "d3d12",
      "sdl3_vulkan",
      "sdl3_d3d12",
      "sdl3_metal",
      "webgpu",
    }) do
      local other = scratch:luafx("build", LIBRARY, "-p", platform, "-o", "more", "--no-cache")
      assert.equal("", other.err, platform)
      assert.equal(0, other.status, platform)
    end
  end)

  it("gives ES 2 and Vita the technique that lights vertices", function()
    for _, platform in ipairs(BUNDLED) do
      local inputs = inputs_of(assert(open(platform):lookup("lit", "fragment", {})))
      local is_simple = platform == "gles2" or platform == "vita"
      assert.equal(is_simple, inputs.v_diffuse ~= nil, platform)
      assert.equal(is_simple, inputs.v_normal == nil, platform)
    end
  end)

  it("gives sprites streams only where there is no vertex index", function()
    for _, platform in ipairs(BUNDLED) do
      local bundle, strip, batch = open(platform), {}, {}
      if platform == "gles2" or platform == "vita" then
        strip = { aQuadCorner = "quad_strip" }
        batch = { aQuadCorner = "quad_batch", aInstanceIndex = true }
      end
      for _, centered in ipairs({ false, true }) do
        local hit = bundle:lookup("sprites/single", "vertex", { CENTERED = centered })
        assert.same(strip, inputs_of(hit))
      end
      assert.same(batch, inputs_of(bundle:lookup("sprites/batched", "vertex", {})))
    end
  end)

  it("passes verify for Vulkan, which skips the descriptors", function()
    local out = verify("-p", "vulkan", "-p", "descriptor")
    assert.matches("vulkan.fxb: checked %d+ variants of %d+ effects; no difference", out)
    assert.matches("descriptor: skipped, since it writes no bundle\n$", out)
  end)

  it("passes verify for every platform #heavy", function()
    assert.equal(#BUNDLED, select(2, verify():gsub("no difference", "")))
  end)
end)
