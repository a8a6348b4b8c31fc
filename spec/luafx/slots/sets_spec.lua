--- A recipe's slots, sets and register spaces, and the recipes for SDL 3.
local folder = require("spec.support.folder")
local luafx = require("luafx")
local runtime = require("luafx.core.runtime")
local tables = require("luafx.util.tables")

local SOURCES = {
  ["a.vert"] = [[#version 450
    layout(set = 3, binding = 7) uniform Camera { mat4 view; };
    uniform vec4 shift;
    uniform sampler2D heights;
    void main() { gl_Position = view * shift + textureLod(heights, shift.xy, 0.0); }]],
  ["a.frag"] = [[#version 450
    layout(set = 3, binding = 7) uniform Camera { mat4 view; };
    readonly buffer Atlas { vec4 cells[]; };
    uniform sampler2D albedo, heights;
    out vec4 color;
    void main() {
      color = view * cells[0] * texture(heights, vec2(0.5));
    #ifdef MAP
      color *= texture(albedo, vec2(0.5));
    #endif
    }]],
  ["a.effect"] = [[{ VertexShader = "a.vert", FragmentShader = "a.frag", Keys = { MAP = false } }]],
  ["c.comp"] = [[#version 450
    layout(local_size_x = 1) in;
    buffer Counts { float counts[]; };
    readonly buffer Steps { float steps[]; };
    layout(rgba8) writeonly uniform image2D canvas;
    uniform sampler2D paint;
    uniform float time;
    void main() {
      counts[0] = steps[0] * time;
      imageStore(canvas, ivec2(0), textureLod(paint, vec2(0.5), 0.0));
    }]],
  ["c.effect"] = [[{ ComputeShader = "c.comp" }]],
}

local function build(platform, more)
  local project <close> = folder.new(tables.merged(SOURCES, more))
  local options = { path = project.root, cache = false, platforms = { platform } }
  local summary, diagnostics = luafx.build(options)
  if not summary then return nil, diagnostics[1].message, diagnostics[1].help end
  assert.equal(0, project:luafx("verify", "-p", platform).status)
  return assert(runtime.open(project:read("out/" .. platform:gsub("%.lua", "") .. ".fxb")))
end

--- As "name set.slot", for each descriptor; and the code.
local function slots(bundle, effect, stage, keys)
  local hit, list = assert(bundle:lookup(effect, stage, keys)), {}
  for _, resource in ipairs(hit.reflection.resources) do
    if resource.kind ~= "input" and resource.kind ~= "output" then
      table.insert(list, ("%s %d.%d"):format(resource.name, resource.set, resource.slot))
    end
  end
  return table.concat(list, ", "), hit.code
end

describe("the recipes for SDL 3", function()
  it("number each variant as SDL_CreateGPUShader demands, on Vulkan and Direct3D 12", function()
    for _, platform in ipairs({ "sdl3_vulkan", "sdl3_d3d12" }) do
      local bundle = assert(build(platform))
      assert.equal("Camera 1.0, Globals 1.1, heights 0.0", (slots(bundle, "a", "vertex")))
      assert.equal("Camera 3.0, Atlas 2.1, heights 2.0", (slots(bundle, "a", "fragment")))
      assert.equal(
        "Camera 3.0, Atlas 2.2, albedo 2.0, heights 2.1",
        (slots(bundle, "a", "fragment", { MAP = true }))
      )
      assert.equal(
        "Globals 2.0, Counts 1.1, Steps 0.1, paint 0.0, canvas 1.0",
        (slots(bundle, "c", "compute"))
      )
    end
  end)

  it("write those registers into HLSL, and those indices into MSL", function()
    local function has(bundle, effect, stage, keys, patterns)
      for _, pattern in ipairs(patterns) do
        assert.matches(pattern, select(2, slots(bundle, effect, stage, keys)))
      end
    end
    local hlsl, msl = assert(build("sdl3_d3d12")), assert(build("sdl3_metal"))
    has(hlsl, "a", "fragment", { MAP = true }, {
      "Camera : register%(b0, space3%)",
      "heights : register%(t1, space2%)",
      "heights_sampler : register%(s1, space2%)",
      "ByteAddressBuffer %S+ : register%(t2, space2%)",
    })
    has(hlsl, "a", "fragment", {}, { "heights : register%(t0, space2%)" })
    has(hlsl, "c", "compute", {}, { "canvas : register%(u0, space1%)", "register%(u1, space1%)" })
    has(msl, "a", "fragment", { MAP = true }, { "heights %[%[texture%(1%)", "sampler%(1%)" })
    has(msl, "c", "compute", {}, {
      "Globals& %S+ %[%[buffer%(0%)",
      "Steps& %S+ %[%[buffer%(1%)",
      "Counts& %S+ %[%[buffer%(2%)",
      "canvas %[%[texture%(1%)",
    })
  end)

  it("convert clip space as for Direct3D, on Vulkan too", function()
    local function vertex_code(platform, space)
      local more = { ["luafx.lua"] = ("return { clip_space = %q }"):format(space) }
      return select(2, slots(assert(build(platform, more)), "a", "vertex"))
    end
    local native = vertex_code("sdl3_vulkan", "native")
    assert.is_true(vertex_code("sdl3_vulkan", "direct3d") == native)
    assert.is_true(#vertex_code("sdl3_vulkan", "vulkan") > #native)
  end)

  it("refuse what SDL cannot bind, by name", function()
    local function refusal(from, to)
      local source = SOURCES["a.frag"]:gsub(from, to)
      return table.concat({ select(2, build("sdl3_vulkan", { ["a.frag"] = source })) }, "; ")
    end
    assert.equal(
      "sdl3_vulkan has no slot for the storage block 'Atlas' in a fragment shader; declare it readonly",
      refusal("readonly ", "")
    )
    local five = "uniform A { vec4 a; }; uniform B { vec4 b; }; uniform C { vec4 c; };"
      .. "uniform D { vec4 d; }; void main() { color = a + b + c + d; color +="
    assert.matches(
      "no slot for 'D': sdl3_vulkan has 4 for blocks",
      refusal("void main%(%) {%s*color =", five)
    )
  end)
end)

describe("a recipe", function()
  local RULES = [[slots = { samplers = { albedo = { set = 5, binding = 2 } } }, sets = {
    { stage = "compute", set = 0, kinds = { "sampler" } }, { set = 1, kinds = { "sampler" } },
    { set = 2, kinds = { "readonly_storage_block" } } }]]

  it("gives sets where the source gives none, and its slots win over the project's", function()
    local bundle = assert(build("own.lua", {
      ["own.lua"] = 'return { extends = "vulkan", ' .. RULES .. "}",
      ["luafx.lua"] = "return { slots = { samplers = { albedo = 9 }, images = { canvas = 6 } } }",
    }))
    assert.equal(
      "Camera 3.7, Atlas 2.0, albedo 5.2, heights 1.0",
      (slots(bundle, "a", "fragment", { MAP = true }))
    )
    assert.matches(
      "Counts 0%..*Steps 2%.0, paint 0%..*canvas 0%.6",
      (slots(bundle, "c", "compute"))
    )
  end)

  it("keeps sets as register spaces, from shader model 5.1 on", function()
    local recipe =
      'return { extends = "d3d11", register_spaces = true, options = { version = %d }, %s }'
    local bundle = assert(build("own.lua", { ["own.lua"] = recipe:format(51, RULES) }))
    local _, code = slots(bundle, "a", "fragment", { MAP = true })
    assert.matches("Camera : register%(b7, space3%)", code)
    assert.matches("albedo : register%(t2, space5%)", code)
    local _, message = build("own.lua", { ["own.lua"] = recipe:format(50, RULES) })
    assert.equal("only HLSL of shader model 5.1 or later has register spaces", message)
  end)
end)
