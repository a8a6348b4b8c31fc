--- Direct3D's code before Microsoft's own compiler, and then drawn.
local code = require("luafx.build.code")
local dxc = require("spec.support.dxc")
local files = require("luafx.core.files")
local fixtures = require("spec.fixtures.platforms.effects")
local folder = require("spec.support.folder")
local pictures = require("spec.support.pictures")
local platforms = require("spec.support.platforms")
local random_computation = require("spec.support.random_computation")
local runtime = require("luafx.core.runtime")
local tables = require("luafx.util.tables")
local variants = require("spec.support.variants")
local workloads = require("tools.benchmark.workloads")

local STARTER = assert(files.real_path("effects"))
local WORKLOADS =
  tables.joined({ "gltf_medium", "minetest_nodes", "all_in_main" }, workloads.ENGINES)

local function build(at, path, platform, ...)
  local result = at:luafx("build", path, "-p", platform, "-o", "out", "--no-cache", ...)
  assert(result.status == 0, result.err)
  return assert(runtime.open(at:read(("out/%s.fxb"):format(platform:gsub("%.lua$", "")))))
end

--- With transmission and no volume, the glTF shader reads fields that it has never set. DXC refuses.
local function requests_of(path, count)
  local requests = {}
  for _, request in ipairs(variants.requests(path, "d3d11")) do
    local is_faulty = request.keys.MATERIAL_TRANSMISSION and not request.keys.MATERIAL_VOLUME
    requests[#requests + 1] = not is_faulty and request or nil
  end
  return variants.sample(requests, count or #requests)
end

local function programs_of(path, count, ...)
  local at <close> = folder.new()
  local bundle, programs = build(at, path, "d3d11", ...), {}
  for index, request in ipairs(requests_of(path, count)) do
    programs[index] = platforms.program(bundle, request.effect, request.keys)
  end
  return programs
end

local function expect_accepted(programs)
  assert.is_true(#programs > 0)
  platforms.expect_valid(dxc.judge(programs))
end

describe("DXC #heavy #slow", function()
  it("refuses invalid code, wrong reflection and stages that do not match", function()
    local bundle = platforms.build({
      a = {
        fragment = [[
        uniform vec2 first; uniform float second; uniform sampler2D t; in vec2 v_place; out vec4 color;
        void main() { color = texture(t, v_place + first) * second; }]],
      },
    }, { "d3d11" }).d3d11
    local programs, expected = { (platforms.program(bundle, "a")) }, { "^$" }
    for _, case in ipairs({
      { "%* second", "* third", "undeclared identifier" },
      { "packoffset%(c0.z%)", "packoffset(c0.w)", "Globals.second is at 12, not 8" },
      { "packoffset%(c0.z%)", "packoffset(c1)", "Globals has 20 bytes" },
      { "register%(s0%)", "register(s3)", "t has 1 registers from 3" },
      { "SV_Target0", "SV_Target1", "it lacks SV_Target1" },
      { "TEXCOORD0", "TEXCOORD5", "does not write TEXCOORD5" },
    }) do
      local program = platforms.program(bundle, "a")
      program.fragment = program.fragment:gsub(case[1], case[2])
      table.insert(programs, program)
      table.insert(expected, case[3])
    end
    for index, complaint in ipairs(dxc.complaints(programs)) do
      assert.matches(expected[index], complaint)
    end
  end)

  it("accepts the specs' effects and their reflection, also after -O", function()
    local at <close> =
      folder.new(platforms.files(tables.merged(fixtures.everywhere, fixtures.modern)))
    expect_accepted(tables.joined(programs_of(at.root), programs_of(at.root, nil, "-O")))
  end)

  it("accepts the starter library and its reflection", function()
    expect_accepted(programs_of(STARTER))
  end)

  for _, workload in ipairs(WORKLOADS) do
    it(("accepts a sample of %s and its reflection #workloads"):format(workload), function()
      expect_accepted(programs_of(workloads.get(os.getenv("LUAFX_WORKLOADS"), workload).path, 12))
    end)
  end
end)

--- Vulkan, with only the techniques that Direct3D has.
local PLAIN = '{ extends = "vulkan", capabilities = { tessellation = false, geometry = false } }'

--- A recipe that takes the code from the file named after its hash. Where there is none
--- it writes nonsense, so that no picture can come of Vulkan's own code.
local SWAPPING = [[return { extends = "plain.lua", finish = function(code)
  local file <close> = io.open(("swaps/%x"):format(require("luafx.build.code").hash(code)), "rb")
  return file and file:read("a") or "none"
end }]]

--- Draws `count` requests of each effect with Vulkan's own code, and with what DXC makes of
--- Direct3D's. The requests must include those that the runtime makes itself, as for lights.
local function expect_same_pictures(path, requests, count, flips)
  local at <close> = folder.new({ ["plain.lua"] = "return " .. PLAIN, ["swapped.lua"] = SWAPPING })
  local direct3d, vulkan = build(at, path, "d3d11"), build(at, path, "plain.lua")
  local hits, items = {}, variants.items(requests, count)
  for _, request in ipairs(requests) do
    for _, stage in ipairs(request.stage == "compute" and {} or { "vertex", "fragment" }) do
      local function hit_in(bundle)
        return bundle:lookup(request.effect, stage, request.keys, request.technique, request.pass)
      end
      table.insert(hits, { stage = stage, direct3d = hit_in(direct3d), vulkan = hit_in(vulkan) })
    end
  end
  for index, module in ipairs(dxc.to_vulkan(hits, flips)) do
    at:write(("swaps/%x"):format(code.hash(hits[index].vulkan.code)), module)
  end
  build(at, path, "swapped.lua")

  local expected, detailed = pictures.draw(at, "plain", 48, items), 0
  for index, picture in ipairs((pictures.draw(at, "swapped", 48, items))) do
    local differing = picture:part_differing(expected[index], 2)
    assert(
      differing <= 0.002,
      ("%s differs in %g of its pixels"):format(items[index].effect, differing)
    )
    detailed = detailed + (picture:count_colors() > 8 and 1 or 0)
  end
  assert(detailed >= #items / 2, ("only %d of %d pictures show anything"):format(detailed, #items))
end

describe("Direct3D's code, compiled by DXC to SPIR-V, #heavy #slow", function()
  it("draws random shaders as Vulkan's does", function()
    local effects = {}
    for seed = 1, 10 do
      effects["seed" .. seed] = { fragment = random_computation.shader(seed) }
    end
    local at <close> = folder.new(platforms.files(effects))
    expect_same_pictures(at.root, requests_of(at.root), 1)
  end)

  it("draws the starter library as Vulkan's does", function()
    -- It sets `clip_space`, so the code negates y for just one of the two.
    expect_same_pictures(STARTER, requests_of(STARTER), 4, true)
  end)

  for _, workload in ipairs({ "gltf_medium", "all_in_main" }) do
    it(("draws %s as Vulkan's does #workloads"):format(workload), function()
      local path = workloads.get(os.getenv("LUAFX_WORKLOADS"), workload).path
      expect_same_pictures(path, requests_of(path, 6), 6)
    end)
  end
end)
