local building = require("spec.support.building")
local folder = require("spec.support.folder")
local runtime = require("luafx.core.runtime")

local SHADERS = {
  ["Shaders/Vertex/standard.shader"] = "in vec4 p; out vec2 uv; void main() { uv = p.xy; gl_Position = p; }",
  ["Shaders/Fragment/standard.shader"] = "in vec2 uv; out vec4 c; void main() { c = uv.xyxy;\n#ifdef FOG\nc.a = 0.5;\n#endif\n}",
  ["Shaders/Fragment/plain.shader"] = "out vec4 c; uniform vec4 tint; void main() { c = tint; }",
}

local function effect(fields, fragment)
  local text =
    '{ VertexShader = "Shaders\\\\Vertex\\\\standard.shader", FragmentShader = "%s", %s }'
  return text:format(fragment or "Shaders/Fragment/standard.shader", fields or "")
end

local function build(files, root)
  local project = folder.new(require("luafx.util.tables").merged(SHADERS, files))
  local call = { path = project:path(root or ""), platforms = { "descriptor" }, cache = false }
  local summary, problems = require("luafx").build(call)
  return project, summary, problems[1] and problems[1].message
end

describe("the descriptor platform", function()
  it("writes a byte of states and two paths, and GL 3.3 code at the paths", function()
    local project <close> = build({
      ["materials/standard.effect"] = [[
{
  RenderStates = { AlphaTransparency = "Disable", DepthTesting = "Enable",
                   DepthWriting = "Enable", DrawBothTriangleSides = "Disable" },
  VertexShader = "Shaders/Vertex/standard.shader",
  FragmentShader = "Shaders/Fragment/standard.shader",
}
]],
    })
    local bytes = project:read("out/descriptor/materials/standard.fxd")
    assert.equal(
      "\6data/Shaders/Vertex/standard.shader\0data/Shaders/Fragment/standard.shader\0",
      bytes
    )
    local read = assert(runtime.descriptor(bytes))
    for stage, path in pairs({ vert = read.vertex_path, frag = read.fragment_path }) do
      local text = project:read("out/descriptor/" .. path)
      assert.matches("^#version 330", text)
      building.through("glslangValidator -S " .. stage, text)
    end
  end)

  it("gives each stage of one HLSL file a path, and code that links", function()
    local project <close> = build({
      ["a.hlsl"] = [[float4 Tint = { 1, 0.5, 0, 1 };
        float4 VS(float4 p : POSITION, out float2 uv : TEXCOORD3) : SV_Position { uv = p.xy; return p; }
        float4 PS(float2 at : TEXCOORD3) : SV_Target { return Tint * at.x; }]],
      ["a.effect"] = [[{ VertexShader = { File = "a.hlsl", Entry = "VS" },
        FragmentShader = { File = "a.hlsl", Entry = "PS" } }]],
    })
    assert.equal("\6data/a.hlsl.vert\0data/a.hlsl.frag\0", project:read("out/descriptor/a.fxd"))
    local linked = project:shell("glslangValidator -l out/descriptor/data/a.hlsl.*")
    assert.equal(0, linked.status, linked.out)
    local written = project:read("out/descriptor/data/a.hlsl.vert"):match("\nout (vec%d %S+;)")
    local fragment = project:read("out/descriptor/data/a.hlsl.frag")
    assert.matches("\nin " .. written, fragment)
    assert.matches("uniform vec4 Tint = vec4(1.0, 0.5, 0.0, 1.0);", fragment, 1, true)
  end)

  it("builds the default keys, and lets effects share a shader file", function()
    local project <close>, summary = build({
      ["a.effect"] = effect(
        "Keys = { FOG = true }, RenderStates = function(k) return { AlphaTransparency = k.FOG } end"
      ),
      ["b.effect"] = effect(
        "RenderStates = { DepthTesting = false, DrawBothTriangleSides = true }",
        "Shaders/Fragment/plain.shader"
      ),
    })
    assert.equal(4, summary.variants)
    assert.matches(
      "0.5",
      project:read("out/descriptor/data/Shaders/Fragment/standard.shader"),
      1,
      true
    )
    assert.same(
      { 7, 12 },
      { project:read("out/descriptor/a.fxd"):byte(), project:read("out/descriptor/b.fxd"):byte() }
    )
  end)

  it("reports two effects that would put different code at one path, and writes nothing", function()
    local project <close>, _, message =
      build({ ["a.effect"] = effect(), ["b.effect"] = effect("Defines = { FOG = 1 }") })
    assert.equal(
      "'b' and 'a' would put different code at 'data/Shaders/Fragment/standard.shader'",
      message
    )
    assert.is_nil(project:read("out/descriptor/a.fxd"))
  end)

  it("reports a path that leads out of the folder", function()
    local _ <close>, _, message =
      build({ ["x/y/a.effect"] = effect("", "../../Shaders/Fragment/plain.shader") })
    assert.equal(
      "the path '../../Shaders/Fragment/plain.shader' leads out of the descriptor's folder",
      message
    )
  end)

  for state, value in
    require("luafx.util.tables").sorted({
      Blend = '"Additive"',
      Cull = '"Front"',
      DepthCompare = '"Equal"',
      ColorMask = '"RGB"',
      Stencil = "{}",
    })
  do
    it("reports a " .. state .. " that does not fit the byte", function()
      local _ <close>, _, message =
        build({ ["a.effect"] = effect(("RenderStates = { %s = %s }"):format(state, value)) })
      assert.equal(("the state %s does not fit the descriptor's byte"):format(state), message)
    end)
  end
end)
