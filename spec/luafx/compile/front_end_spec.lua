local dxc = require("spec.support.dxc")
local folder = require("spec.support.folder")
local judges = require("spec.support.judges")
local runtime = require("luafx.core.runtime")
local support = require("spec.support.platforms")

local SOURCE = [[
#include "shade.hlsli"
cbuffer Frame : register(b2) { float gain; float3 tint; row_major float4x4 turn; }
float4 VS(float4 p : POSITION, out float4 uv : TEXCOORD) : SV_Position { uv = p; return mul(turn, p); }
float4 PS(float2 uv : TEXCOORD) : SV_Target {
  float3 color = tint * uv.x;
#ifdef LOUD
  color *= gain;
#endif
#ifdef SHADED
  color = shade(color);
#endif
  return float4(color, 1);
}]]

local EFFECT = [[return {
  VertexShader = { File = "e.hlsl", Entry = "VS" },
  FragmentShader = { File = "e.hlsl", Entry = "PS" },
  Keys = { LOUD = false, SHADED = false },
}]]

local SHADE = "float3 shade(float3 c) {\n  return c * 0.5;\n}\n"

--- glslc stands in for a studio's compiler. The script notes each source that it is given.
local COMPILER = [[
cat "$1" >>"${0%/*}/given"; echo ==== >>"${0%/*}/given"
exec glslc -x hlsl -fhlsl-functionality1 -fauto-map-locations -fshader-stage="$2" -fentry-point="$3" "$1" -o "$4"
]]

local function project_with(front_end, platform, script)
  local project = folder.new({
    ["e.hlsl"] = SOURCE,
    ["shade.hlsli"] = SHADE,
    ["e.effect"] = EFFECT,
    ["compiler.sh"] = script or COMPILER,
    ["luafx.lua"] = 'return { platforms = { "own.lua" }, clip_space = "direct3d" }',
  })
  front_end = front_end
    or ('vendor.command({ "sh", %q, "{input}", "{stage}", "{entry}", "{output}" })'):format(
      project:path("compiler.sh")
    )
  local recipe = 'local vendor = require("luafx.vendor")\nreturn { extends = %q, front_end = %s }'
  project:write("own.lua", recipe:format(platform or "vulkan", front_end))
  return project
end

local function build(project)
  project:write("given", "")
  local result = project:luafx("build")
  return result, select(2, project:read("given"):gsub("====", ""))
end

local function program_of(project)
  return support.program(assert(runtime.open(project:read("out/own.fxb"))), "e", { LOUD = true })
end

describe("a recipe's front end", function()
  it("gets each variant's live source once, and after an edit only what that changed", function()
    local project <close> = project_with()
    local result, runs = build(project)
    assert.same({ 0, 5 }, { result.status, runs }, result.err)
    assert.equal(2, select(2, project:read("given"):gsub("float3 shade", "")))
    project:write("shade.hlsli", (SHADE:gsub("0.5", "0.25")))
    assert.equal(2, select(2, build(project)))
    assert.matches("no difference", project:luafx("verify").out)
  end)

  for _, platform in ipairs({ "vulkan", "gles3", "d3d12" }) do
    it(("gives %s the reflection that glslang does"):format(platform), function()
      local outside <close> = project_with(nil, platform)
      local inside <close> = project_with("false", platform)
      assert.same({ 0, 0 }, { build(outside).status, build(inside).status })
      local program, reflection = program_of(outside)
      assert.same(select(2, program_of(inside)), reflection)
      support.expect_valid(judges.of(platform, { program }), pending)
    end)
  end

  it("has its messages point at the artist's lines, under their keys", function()
    local project <close> = project_with()
    project:write("shade.hlsli", (SHADE:gsub("0.5", "half_way")))
    local result = build(project)
    assert.equal(1, result.status)
    assert.matches(
      "^shade.hlsli:2:%d+: error: [^\n]*half_way.-when SHADED=true %(2 of 4",
      result.err
    )
  end)

  local COMPUTE = 'printf "#version 450\\nvoid main() {}" | glslc -fshader-stage=compute - -o "$4"'
  local FAILURES = {
    ["exit 0"] = "wrote no output",
    ["kill -SEGV $$"] = "crashed with signal 11",
    ['echo words >"$4"'] = "front_end wrote no usable SPIR%-V",
    [COMPUTE] = "front_end wrote no usable SPIR%-V: it is for another stage",
  }
  for script, message in pairs(FAILURES) do
    it(("is an error that keeps the last bundle, after %q"):format(script), function()
      local project <close> = project_with()
      assert.equal(0, build(project).status)
      local bundle = project:read("out/own.fxb")
      project:write("compiler.sh", script)
      local result = build(project)
      assert.equal(1, result.status)
      assert.matches(message, result.err)
      assert.is_true(bundle == project:read("out/own.fxb"))
    end)
  end

  it("says so if it is missing, or is no compiler", function()
    local missing <close> = project_with('vendor.hlsl("no-such-dxc")')
    assert.matches("front_end failed: 'no%-such%-dxc' was not found", build(missing).err)
    local plain <close> = project_with("function() end")
    assert.matches("own.lua:2:.-a front_end must come from luafx.vendor", build(plain).err)
  end)

  it("may be DXC, which takes HLSL 2021 #heavy #slow", function()
    local modern = "template <typename T> T shade(T c) { return select(c > 1, 1, c); }\n"
    for _, platform in ipairs({ "vulkan", "gles3" }) do
      local outside <close> = project_with(("vendor.hlsl(%q)"):format(dxc.PATH), platform)
      local inside <close> = project_with("false", platform)
      outside:write("shade.hlsli", modern)
      local result = build(outside)
      assert.same({ 0, 0 }, { result.status, build(inside).status }, result.err)
      local program, reflection = program_of(outside)
      assert.same(select(2, program_of(inside)), reflection)
      support.expect_valid(judges.of(platform, { program }), pending)
    end
  end)
end)
