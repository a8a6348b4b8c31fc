--- The stages beyond vertex, fragment and compute, from the effect file to the picture.
local building = require("spec.support.building")
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local json = require("dkjson")
local pictures = require("spec.support.pictures")
local runtime = require("luafx.core.runtime")
local stage_list = require("luafx.util.stages")

local SOURCES = {
  chain = { "effect", "vert", "tesc", "tese", "geom", "frag" },
  meshlets = { "effect", "task", "mesh", "frag" },
  rays = { "effect", "glsl" },
}

--- A project of one fixture. `edits` are { FILE, OLD, NEW }.
local function project(name, clip_space, ...)
  local contents = {
    ["luafx.lua"] = ("return { clip_space = %q }"):format(clip_space or "native"),
    ["es32.lua"] = 'return { extends = "gles3", options = { version = 320 } }',
  }
  for _, ending in ipairs(SOURCES[name]) do
    local file = name .. "." .. ending
    contents[file] = assert(files.read_text("spec/fixtures/stages/" .. file))
  end
  for _, edit in ipairs({ ... }) do
    local first, last = assert(contents[edit[1]]:find(edit[2], 1, true))
    contents[edit[1]] = contents[edit[1]]:sub(1, first - 1)
      .. edit[3]
      .. contents[edit[1]]:sub(last + 1)
  end
  return folder.new(contents)
end

local function build(at, platform, ...)
  local result = at:luafx("build", "-p", platform, "--no-cache", "--json", ...)
  assert(result.status == 0 and result.err == "", result.err)
  local bytes = at:read(("out/%s.fxb"):format(platform:match("^%w+")))
  return assert(runtime.open(bytes)), json.decode(result.out), bytes
end

local function refusal(at, platform)
  local result = at:luafx("build", "-p", platform or "vulkan")
  assert.equal(1, result.status)
  return result.err
end

local function resource(hit, kind, name)
  for _, it in ipairs(hit.reflection.resources) do
    if it.kind == kind and it.name == name then return it end
  end
end

describe("every stage", function()
  for name, platforms in pairs({
    chain = { "vulkan", "gl410", "es32.lua" },
    meshlets = { "vulkan" },
    rays = { "vulkan" },
  }) do
    for _, platform in ipairs(platforms) do
      it(("of %s shares its code and verifies on %s #slow"):format(name, platform), function()
        local at <close> = project(name, "direct3d")
        for _, options in ipairs({ {}, { "-O" } }) do
          local _, summary = build(at, platform, table.unpack(options))
          if name == "meshlets" then -- its keyed perprimitiveEXT varying costs a compilation
            assert.same({ 5, 10 }, { summary.compilations, summary.variants })
          else
            assert.is_true(summary.compilations * 2 < summary.variants)
          end
          local verified = at:luafx("verify", "-p", platform)
          assert.matches("no difference", verified.out .. verified.err)
        end
      end)
    end
  end

  it("has the name, and the SPIR-V model, that its row gives #slow", function()
    local models = {
      chain = "Vertex TessellationControl TessellationEvaluation Geometry Fragment",
      meshlets = "TaskEXT MeshEXT Fragment",
      rays = "RayGeneration Intersection AnyHit ClosestHit Miss Callable",
    }
    for name, expected in pairs(models) do
      local at <close> = project(name)
      local bundle, found = build(at, "vulkan"), {}
      for pass = 1, name == "rays" and 6 or 1 do
        local hits = {}
        for _, stage in ipairs(stage_list.NAMES) do
          hits[stage] = bundle:lookup(name, stage, {}, 1, pass)
        end
        for _, stage in ipairs(stage_list.chain(hits)) do
          local model = building.disassembly(hits[stage]):match("OpEntryPoint (%w+)")
          table.insert(found, (model:gsub("KHR$", ""):gsub("NV$", "")))
        end
      end
      assert.equal(expected, table.concat(found, " "))
    end
  end)

  it("reflects one vertex's value, and numbers each pair of neighbours apart", function()
    local at <close> = project("chain")
    local bundle, keys = build(at, "vulkan"), { TINT = true }
    local control = bundle:lookup("chain", "tess_control", keys)
    local evaluation = bundle:lookup("chain", "tess_evaluation", keys)
    local tint = resource(control, "input", "v_tint")
    assert.same({ "vec3", 0, 1 }, { tint.field.type, tint.field.array_length, tint.slot_count })
    assert.equal("patch", resource(control, "output", "p_first").note)
    assert.equal(5, resource(evaluation, "input", "under_another_name").slot)
    assert.equal(0, resource(evaluation, "output", "e_color").slot)
    -- Only the vertex shader has its initialiser.
    assert.same({ 0.5 }, resource(evaluation, "uniform_block", "Globals").field.members[1].default)
  end)

  it(
    "is drawn alike on Vulkan, OpenGL and ES, with one conversion of the clip space #slow",
    function()
      local at <close> = project(
        "chain",
        "opengl",
        { "chain.tese", "float(p_first)", "0.5" },
        { "chain.tese", "came[0].place * u_scale", "came[0].place + 0.5" },
        { "chain.tese", ", cw", "" }
      )
      local function draw(platform)
        return pictures.preview(
          at,
          "chain.effect",
          "SHRINK=true",
          "LIFT=true",
          "-p",
          platform,
          "--size",
          "64"
        )
      end
      local first = draw("vulkan")
      assert.is_true(first:count_colors() > 30)
      for _, platform in ipairs({ "gl410", "es32.lua" }) do
        assert.is_true(draw(platform):part_differing(first, 2) < 0.01, platform)
      end
    end
  )

  it("keeps the winding of patches that the project's clip space means", function()
    for clip_space, order in pairs({ opengl = "Ccw", vulkan = "Cw", native = "Cw" }) do
      local at <close> = project("chain", clip_space)
      local hit = build(at, "vulkan"):lookup("chain", "tess_evaluation", {})
      assert.equal(order, building.disassembly(hit):match("VertexOrder(%a+)"))
    end
  end)

  it("converts a mesh shader's positions where they are assigned whole", function()
    local at <close> = project("meshlets", "opengl")
    assert.matches(
      "OpMatrixTimesVector",
      building.disassembly(build(at, "vulkan"):lookup("meshlets", "mesh", {}))
    )
    local partial <close> = project(
      "meshlets",
      "opengl",
      { "meshlets.mesh", "gl_Position = vec4(place, 0.0, 1.0)", "gl_Position.xy = place" }
    )
    assert.matches(
      "meshlets.mesh:19:%d+: error: the clip space can be converted only",
      refusal(partial)
    )
  end)

  for _, case in ipairs({
    {
      "chain",
      { "chain.geom", "in vec4 e_color[];", "in vec4 other[];\n#define e_color other" },
      "the geometry shader reads 'other', which the tessellation evaluation shader does not supply",
    },
    {
      "chain",
      { "chain.tese", "patch in int p_first;", "in int each[];\n#define p_first each[0]" },
      "the tessellation evaluation shader reads 'each', which the tessellation control shader",
    },
    {
      "chain",
      { "chain.tese", "patch in float p_lift;", "in float p_lift[];\n#define p_lift p_lift[0]" },
      "'p_lift' is float here, but patch float in the tessellation control shader",
    },
    {
      "meshlets",
      { "meshlets.mesh", "float size;", "vec2 size;" },
      "'given' is { uint first; vec2 size; } here, but { uint first; float size; } in the task shader",
    },
    {
      "meshlets",
      { "meshlets.frag", "perprimitiveEXT in", "in" },
      "'m_tint' is vec3 here, but perprimitiveEXT vec3 in the mesh shader",
    },
    {
      "chain",
      { "chain.effect", '"chain.tesc"', "false" },
      "TessEvaluationShader needs a TessControlShader beside it",
    },
    {
      "meshlets",
      { "meshlets.effect", "TaskShader", "VertexShader" },
      "MeshShader cannot be in one pass with VertexShader",
    },
    {
      "rays",
      { "rays.effect", '"rays.glsl" }', '"rays.glsl", MissShader = "rays.glsl" }' },
      "MissShader cannot be in one effect with RayGenerationShader",
    },
  }) do
    it("is held to its neighbours: " .. case[3], function()
      local at <close> = project(case[1], nil, case[2])
      assert.matches(case[3], refusal(at), 1, true)
    end)
  end

  it("is refused by name where a platform lacks it", function()
    local at <close> = project("chain")
    assert.matches(
      "chain.tesc:%d+:6: error: gl330 has no tessellation control shaders",
      refusal(at, "gl330")
    )
    assert.not_matches("geometry shaders", refusal(at, "gl330"))
    assert.matches("luafx cannot translate geometry shaders for d3d11", refusal(at, "d3d11"))
    assert.matches('Needs = { Capability = "geometry" }', refusal(at, "gles3"), 1, true)
    assert.matches(
      "chain.geom:%d+:6: error: sdl3_vulkan has no geometry shaders",
      refusal(at, "sdl3_vulkan")
    )
  end)

  it("makes a bundle of format 2 only where a technique that has it is built", function()
    local at <close> = folder.new()
    local effect = files.real_path("effects/wireframe.effect")
    for platform, format in pairs({ gl330 = 2, gles3 = 1, metal = 1 }) do
      local bundle, _, bytes = build(at, platform, effect, "-o", "out")
      assert.equal(format, (("<I4"):unpack(bytes, 9)))
      assert.equal(format == 2, bundle:lookup("wireframe", "geometry", {}) ~= nil)
    end
  end)

  it("is exported and drafted by its usual extension", function()
    local at <close> = project("chain")
    build(at, "gl410")
    assert.equal(0, at:luafx("export", "out/gl410.fxb", "-o", "loose").status)
    assert.matches("tesc", at:shell("find loose").out)
    os.remove(at:path("chain.effect"))
    local drafted =
      at:luafx("init", "chain.frag", "chain.geom", "chain.vert", "chain.tese", "chain.tesc")
    assert.not_matches("does not build yet", drafted.out .. drafted.err)
    assert.matches('TessControlShader = "chain.tesc"', at:read("chain.effect"))
  end)

  it("is never dropped by a bundle whose format's number is damaged", function()
    local bytes = assert(files.read_bytes("spec/fixtures/format2.fxb"))
    assert.equal("malformed", select(3, runtime.open(bytes:sub(1, 8) .. "\1" .. bytes:sub(10))))
  end)

  it("is read whole from the saved bundle of format 2", function()
    local bundle = assert(runtime.open(assert(files.read_bytes("spec/fixtures/format2.fxb"))))
    local seen, count = {}, 0
    for flags = 0, 15 do
      local keys = {
        TINT = flags & 1 > 0,
        LIFT = flags & 2 > 0,
        TWICE = flags & 4 > 0,
        SHRINK = flags & 8 > 0,
      }
      for _, stage in ipairs({ "vertex", "tess_control", "tess_evaluation", "geometry", "fragment" }) do
        local hit = assert(bundle:lookup("chain", stage, keys))
        count, seen[hit.index] = count + (seen[hit.index] and 0 or 1), true
        if stage == "tess_control" then assert.equal(keys.LIFT, hit.code:find("p_lift") ~= nil) end
      end
    end
    assert.equal(bundle:variant_count(), count)
  end)
end)

describe("two blocks with one name and different bindings", function()
  it("get names of their own in OpenGL", function()
    local at <close> = folder.new({
      ["a.effect"] = 'return { VertexShader = "a.vert", FragmentShader = "a.frag" }',
      ["a.vert"] = "layout(binding = 0) uniform Data { vec4 v; } d; void main() { gl_Position = d.v; }",
      ["a.frag"] = "layout(binding = 1) uniform Data { vec4 v; } d; out vec4 c; void main() { c = d.v; }",
    })
    local bundle = build(at, "gles3")
    local vertex, fragment = bundle:lookup("a", "vertex", {}), bundle:lookup("a", "fragment", {})
    assert.equal("Data", resource(vertex, "uniform_block", "Data").api_name)
    assert.equal("Data_fragment", resource(fragment, "uniform_block", "Data").api_name)
    assert.matches("uniform Data_fragment\n", fragment.code)
  end)
end)

describe("piglit's shaders", function()
  it("build for Vulkan, at least 95 in 100 #heavy #slow", function()
    local at <close> = folder.new()
    local result = at:shell(folder.quote(assert(files.real_path("tools/piglit"))))
    assert(result.status == 0, result.err)
    local built, tried = result.out:match("(%d+) of (%d+) built")
    assert(tonumber(tried) == 400 and built / tried >= 0.95, result.out)
    assert.not_matches("INVALID", result.out)
  end)
end)
