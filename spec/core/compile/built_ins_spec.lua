--- Each build is a new process, so glslang starts with the common built-in functions alone.
local building = require("spec.support.building")
local platforms = require("spec.support.platforms")

local COMMON = [[
  uniform sampler2D t; uniform uint n; uniform vec2 uv; out vec4 color;
  void main() { color = textureGather(t, dFdxFine(uv), 1) * max(abs(uv.x), n) + bitCount(n); }]]

local function using(extension, declarations, expression)
  return ("#version 450\n#extension %s : require\n%s\nout vec4 color; void main() { %s; }"):format(
    extension,
    declarations,
    expression
  )
end

local RARE = {
  OpGroupNonUniformFAdd = using(
    "GL_KHR_shader_subgroup_arithmetic",
    "",
    "color = subgroupAdd(gl_FragCoord)"
  ),
  OpImageSparseFetch = using(
    "GL_ARB_sparse_texture2",
    "uniform sampler2D t;",
    "sparseTexelFetchARB(t, ivec2(0), 0, color)"
  ),
  OpAtomicIAdd = using(
    "GL_ARB_shader_image_load_store",
    "layout(r32i) uniform iimage2D i;",
    "color = vec4(imageAtomicAdd(i, ivec2(0), 1))"
  ),
  MinLod = using(
    "GL_ARB_sparse_texture_clamp",
    "uniform sampler2D t;",
    "color = textureClampARB(t, gl_FragCoord.xy, 1.0)"
  ),
  CubeFaceIndexAMD = using(
    "GL_AMD_gcn_shader",
    "",
    "color = vec4(cubeFaceIndexAMD(gl_FragCoord.xyz))"
  ),
  Int64ImageEXT = using(
    "GL_EXT_shader_image_int64",
    "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n"
      .. "layout(r64i) uniform i64image2D i;",
    "color = vec4(imageLoad(i, ivec2(0)))"
  ),
}

local function build(effects)
  local contents = platforms.files(effects)
  contents["own.lua"] = 'return { extends = "vulkan", options = { vulkan = "1.1" } }'
  local result = platforms.run(contents, { "own.lua" }, "-j", "4")
  assert(result.status == 0, result.err)
  return result.bundles["own.lua"]
end

describe("a rare built-in function #slow", function()
  local alone

  lazy_setup(function()
    alone = build({ common = { fragment = COMMON } }):lookup("common", "fragment", {}).code
  end)

  for instruction, source in require("luafx.util.tables").sorted(RARE) do
    it("gives " .. instruction .. ", and leaves other shaders' code as it is", function()
      local bundle = build({ common = { fragment = COMMON }, rare = { fragment = source } })
      assert.matches(instruction, building.disassembly(bundle:lookup("rare", "fragment", {})))
      assert.is_true(alone == bundle:lookup("common", "fragment", {}).code)
    end)
  end
end)
