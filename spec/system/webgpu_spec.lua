--- WGSL before Chromium's compiler, in real pipelines, and then drawn.
local building = require("spec.support.building")
local computed = require("spec.fixtures.webgpu.computed")
local drawn = require("spec.fixtures.webgpu.drawn")
local files = require("luafx.core.files")
local fixtures = require("spec.fixtures.platforms.effects")
local folder = require("spec.support.folder")
local hlsl_cases = require("spec.fixtures.hlsl_judged.cases")
local hlsl_judge = require("spec.support.hlsl_judge")
local platforms = require("spec.support.platforms")
local random_barriers = require("spec.support.random_barriers")
local random_computation = require("spec.support.random_computation")
local random_hlsl = require("spec.support.random_hlsl")
local random_program = require("spec.support.random_program")
local runtime = require("luafx.core.runtime")
local tables = require("luafx.util.tables")
local variants = require("spec.support.variants")
local webgpu = require("spec.support.webgpu")
local workloads = require("tools.benchmark.workloads")

local STARTER = assert(files.real_path("effects"))
local WORKLOADS =
  tables.joined({ "gltf_medium", "minetest_nodes", "all_in_main", "hlsl_uber" }, workloads.ENGINES)

--- Both draw OpenGL's picture, and Vulkan has only the techniques that WebGPU has.
local RECIPES = {
  ["web.lua"] = 'return { extends = "webgpu", clip_space = "opengl" }',
  ["plain.lua"] = [[return { extends = "vulkan", clip_space = "opengl",
    capabilities = { tessellation = false, geometry = false } }]],
}

local HLSL_EFFECT = [[return { RenderStates = { DrawBothTriangleSides = true },
  VertexShader = { File = "@.hlsl", Entry = "VS" },
  FragmentShader = { File = "@.hlsl", Entry = "PS" } }]]

local function build(at, path, platform, ...)
  local result = at:luafx("build", path, "-p", platform, "-o", "out", "--no-cache", ...)
  assert(result.status == 0, result.err)
  return assert(runtime.open(at:read(("out/%s.fxb"):format(platform:gsub("%.lua$", "")))))
end

--- With transmission and no volume, the glTF shader reads fields that it has never set.
local function is_sound(request)
  return not request.keys.MATERIAL_TRANSMISSION or request.keys.MATERIAL_VOLUME
end

--- So many of each effect's variants of each stage.
local function sample(path, count)
  local groups, some = {}, {}
  for _, request in ipairs(variants.requests(path, "webgpu")) do
    local name = request.effect .. " " .. request.stage
    groups[name] = groups[name] or {}
    if is_sound(request) then table.insert(groups[name], request) end
  end
  for _, group in tables.sorted(groups) do
    some = tables.joined(some, variants.sample(group, count))
  end
  return some
end

describe("Chromium's WebGPU #heavy #slow", function()
  local judge
  lazy_setup(function()
    judge = webgpu.start()
  end)
  lazy_teardown(function()
    judge:__close()
  end)

  local function expect_pipelines(path, count, ...)
    local at <close> = folder.new()
    local bundle, requests, complaints = build(at, path, "webgpu", ...), sample(path, count), {}
    assert.is_true(#requests > 0)
    for _, request in ipairs(requests) do
      local complaint = judge:complaint(webgpu.program(bundle, request))
      complaints[request.effect] = complaint ~= "" and complaint or complaints[request.effect]
    end
    assert.same({}, complaints)
  end

  --- Gives WebGPU what the viewer gave Vulkan, with each block's bytes as they were.
  local function expect_same_pictures(path, count, judging, ...)
    local at <close> = folder.new(RECIPES)
    local web, vulkan = build(at, path, "web.lua", ...), build(at, path, "plain.lua")
    local request_of, items, detailed = {}, {}, 0
    for _, it in ipairs(variants.requests(path, "webgpu")) do
      local hit = vulkan:lookup(it.effect, it.stage, it.keys, it.technique, it.pass)
      request_of[("%s %s %d"):format(it.effect, it.stage, hit.hash)] = it
    end
    for _, request in ipairs(sample(path, count)) do
      items[#items + 1] = request.stage ~= "vertex"
          and tables.merged(judging.item or {}, { effect = request.effect, keys = request.keys })
        or nil
    end
    local differences, names = {}, {}
    for index, record in ipairs(webgpu.record(at, "plain", items)) do
      local item = items[index]
      for _, draw in ipairs(record.draws) do
        draw.stages, draw.states = {}, web:states(draw.effect, item.keys, draw.technique, draw.pass)
        for stage, hash in pairs(draw.hashes) do
          local request = request_of[("%s %s %s"):format(draw.effect, stage, hash)]
          draw.stages[stage] = webgpu.program(web, request).stages[stage]
        end
      end
      local picture = judge:run(record.draws)
      names[item.effect] = true
      local part = picture:part_differing(record.picture, judging.levels)
      differences[("%s, item %d"):format(item.effect, index)] = part > judging.part and part or nil
      detailed = detailed + (picture:count_colors() > 8 and 1 or 0)
    end
    assert.same({}, differences)
    assert(detailed >= #items / 2, ("only %d of %d pictures show much"):format(detailed, #items))
    return names
  end

  local EXACT, CLOSE = { levels = 0, part = 0 }, { levels = 1, part = 0.002 }

  it("refuses invalid code, wrong reflection and stages that do not match", function()
    local bundle = platforms.build({
      a = {
        fragment = [[
        uniform float k; uniform sampler2D t; in vec2 v_place; out vec4 color;
        void main() { color = texture(t, v_place) * k; }]],
      },
    }, { "webgpu" }).webgpu
    assert.equal("", judge:complaint(webgpu.program(bundle, { effect = "a" })))
    for _, case in ipairs({
      { "textureSample", "textureSimple", "unresolved" },
      { "k: f32", "@size(32) k: f32", "minBindingSize" },
      { "binding%(501%)", "binding(502)", "502" },
      { "texture_2d<f32>", "texture_depth_2d", "cannot assign" },
      { "location%(0%) lfx_slot0: vec2f", "location(3) lfx_slot0: vec2f", "location 3" },
    }) do
      local program = webgpu.program(bundle, { effect = "a" })
      program.stages.fragment.code = program.stages.fragment.code:gsub(case[1], case[2])
      assert.matches(case[3], judge:complaint(program))
    end
  end)

  it("makes pipelines of the specs' effects, also after -O", function()
    local at <close> =
      folder.new(platforms.files(tables.merged(fixtures.everywhere, fixtures.modern)))
    expect_pipelines(at.root, 2)
    expect_pipelines(at.root, 2, "-O")
  end)

  it("makes pipelines of the starter library", function()
    expect_pipelines(STARTER, 8)
  end)

  for _, workload in ipairs(WORKLOADS) do
    it(("makes pipelines of a sample of %s #workloads"):format(workload), function()
      expect_pipelines(workloads.get(os.getenv("LUAFX_WORKLOADS"), workload).path, 4)
    end)
  end

  it("draws random shaders as Vulkan does, also after -O", function()
    local effects = {}
    for seed = 1, 10 do
      effects["seed" .. seed] = { fragment = random_computation.shader(seed) }
    end
    local at <close> = folder.new(platforms.files(effects))
    expect_same_pictures(at.root, 1, EXACT)
    expect_same_pictures(at.root, 1, EXACT, "-O")
  end)

  it("draws what WGSL writes in another way as Vulkan does, however it is built", function()
    local at <close> = folder.new(platforms.files(drawn))
    expect_same_pictures(at.root, 4, CLOSE)
    expect_same_pictures(at.root, 1, CLOSE, "-O")
    expect_same_pictures(at.root, 1, CLOSE, "--no-share")
  end)

  it("draws HLSL's matrices, packing and random shaders as Vulkan does", function()
    local sources, contents = tables.merged(hlsl_cases), {}
    sources.registers = nil -- in a picture of this size, it fetches from outside its texture
    for seed = 1, 3 do
      sources["computation" .. seed] = random_hlsl.computation(seed)
      sources["layout" .. seed] = random_hlsl.layout(seed)
    end
    for name, source in pairs(sources) do
      contents[name .. ".hlsl"] = hlsl_judge.whole(source)
      contents[name .. ".effect"] = (HLSL_EFFECT:gsub("@", name))
    end
    local at <close> = folder.new(contents)
    local item = { vertices = 3, is_arbitrary = true }
    expect_same_pictures(at.root, 1, tables.merged(EXACT, { item = item }))
  end)

  it("computes with barriers, atomics and padded storage, also after -O", function()
    for _, flag in ipairs({ "--no-share", "-O" }) do
      local bundle = platforms.build(computed, { "webgpu" }, flag).webgpu
      for name, case in tables.sorted(computed) do
        local draw = webgpu.program(bundle, { effect = name })
        draw.geometry = { width = 8, height = 1 }
        draw.blocks = { ["compute Results"] = ("00"):rep(32) }
        local _, buffers = judge:run({ draw })
        local results = { ("i4"):rep(#case.results):unpack(buffers.Results) }
        table.remove(results)
        assert.same(case.results, results, name)
      end
    end
  end)

  it("takes every barrier that luafx takes, in random shaders", function()
    local taken, count = 0, 120
    for seed = 1, count do
      local source = random_barriers.shader(seed)
      local built = building.run(
        { compute = source },
        { platform = "webgpu", optimize = seed % 3 == 0 }
      )
      if built.bundle then
        taken = taken + 1
        assert.equal("", judge:complaint(webgpu.program(built.bundle, { effect = "e" })), source)
      else
        assert.matches("a barrier must not depend", built.messages)
      end
    end
    assert(taken > count / 4 and taken < count, ("%d of %d build"):format(taken, count))
  end)

  it("takes the spliced variants of random programs", function()
    for seed = 1, 8 do
      local parts, stage = random_program.effect(seed, "webgpu")
      local bundle = building.ok(parts, { platform = "webgpu" }).bundle
      for bits = 0, 15, 5 do
        local keys = { A = bits & 1 > 0, B = bits & 2 > 0, C = bits & 4 > 0, D = bits & 8 > 0 }
        local hit = bundle:lookup("e", stage, keys)
        local program = { stages = { [stage] = webgpu.stage(hit) } }
        assert.equal("", judge:complaint(program), "seed " .. seed)
      end
    end
  end)

  it("draws the starter library as Vulkan does", function()
    local drawn_names = expect_same_pictures(STARTER, 3, CLOSE)
    for _, name in ipairs({ "fractal", "lit", "marble", "post", "sprites/batched", "water" }) do
      assert.is_true(drawn_names[name], name)
    end
  end)

  for _, workload in ipairs({ "gltf_medium", "all_in_main" }) do
    it(("draws %s as Vulkan does #workloads"):format(workload), function()
      expect_same_pictures(workloads.get(os.getenv("LUAFX_WORKLOADS"), workload).path, 4, CLOSE)
    end)
  end
end)
