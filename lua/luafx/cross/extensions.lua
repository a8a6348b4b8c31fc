--- The extensions that glslang has and a platform lacks. Their macros stay undefined there, so that
--- a shader that tests one runs its own fallback.
local dialect = require("luafx.cross.dialect")
local features = require("luafx.cross.features")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")

local extensions = {}

--- From a feature to the extensions that bring it, without their "GL_".
local BRINGS = {
  AtomicIAdd = "ARB_shader_atomic_counters",
  BeginInvocationInterlockEXT = "ARB_fragment_shader_interlock",
  ["Block.storage"] = "ARB_shader_storage_buffer_object",
  ["BuiltIn.BaseVertex"] = "ARB_shader_draw_parameters",
  ["BuiltIn.ClipDistance"] = "EXT_clip_cull_distance",
  ["BuiltIn.CullDistance"] = "ARB_cull_distance",
  ["BuiltIn.FragDepth"] = "EXT_frag_depth",
  ["BuiltIn.FragStencilRefEXT"] = "ARB_shader_stencil_export",
  ["BuiltIn.InstanceIndex"] = "ARB_draw_instanced",
  ["BuiltIn.SampleId"] = "ARB_sample_shading OES_sample_variables",
  ["BuiltIn.ViewIndex"] = "EXT_multiview OVR_multiview OVR_multiview2",
  ["Decoration.Index"] = "EXT_blend_func_extended",
  ["Decoration.NonUniform"] = "EXT_nonuniform_qualifier",
  DemoteToHelperInvocation = "EXT_demote_to_helper_invocation",
  DPdx = "OES_standard_derivatives",
  DPdxFine = "ARB_derivative_control",
  Fma = "ARB_gpu_shader5 EXT_gpu_shader5 OES_gpu_shader5",
  GroupNonUniformAll = "KHR_shader_subgroup_vote",
  GroupNonUniformBallot = "KHR_shader_subgroup_ballot",
  GroupNonUniformElect = "KHR_shader_subgroup_basic",
  GroupNonUniformFAdd = "KHR_shader_subgroup_arithmetic",
  GroupNonUniformQuadSwap = "KHR_shader_subgroup_quad",
  GroupNonUniformShuffle = "KHR_shader_subgroup_shuffle KHR_shader_subgroup_shuffle_relative",
  ["Image.3D"] = "OES_texture_3D",
  ["Image.buffer"] = "EXT_texture_buffer OES_texture_buffer",
  ["Image.cube_array"] = "ARB_texture_cube_map_array EXT_texture_cube_map_array "
    .. "OES_texture_cube_map_array",
  ["Image.multisample"] = "ARB_texture_multisample",
  ["Image.rectangle"] = "ARB_texture_rectangle",
  ["Image.shadow"] = "EXT_shadow_samplers",
  ["Image.storage"] = "ARB_shader_image_load_store ARB_shader_image_size",
  ImageGather = "ARB_texture_gather",
  ImageQueryLevels = "ARB_texture_query_levels",
  ImageQueryLod = "ARB_texture_query_lod",
  ImageQuerySamples = "ARB_shader_texture_image_samples",
  ImageTexelPointer = "OES_shader_image_atomic",
  ["Interface.outputs"] = "EXT_draw_buffers ARB_draw_buffers",
  InterpolateAtSample = "OES_shader_multisample_interpolation",
  ["Mode.PostDepthCoverage"] = "ARB_post_depth_coverage EXT_post_depth_coverage",
  ["Sample.grad"] = "EXT_shader_texture_lod ARB_shader_texture_lod",
  ["Type.double"] = "ARB_gpu_shader_fp64",
  ["Type.int64"] = "ARB_gpu_shader_int64",
  ["Type.narrow"] = "AMD_gpu_shader_half_float AMD_gpu_shader_int16 "
    .. "EXT_shader_explicit_arithmetic_types EXT_shader_explicit_arithmetic_types_float16",
  ["Type.pointer"] = "EXT_buffer_reference",
}

---@param recipe lfx.Recipe
---@param stage lfx.StageName
---@return string
local function missing_in(recipe, stage)
  local allowed, missing = {}, {}
  for _, name in ipairs(recipe.options.extensions or {}) do
    allowed[name] = true
  end
  local kept = features.kept(recipe.language, dialect.version(recipe), stage, allowed)
  for feature, names in tables.sorted(BRINGS) do
    for name in (kept[feature] and "" or names):gmatch("%S+") do
      table.insert(missing, "GL_" .. name)
    end
  end
  return (" %s "):format(table.concat(missing, " "))
end

---@type table<lfx.Recipe, table<lfx.StageName, string>>
local known = setmetatable({}, { __mode = "k" })

--- For each stage, the names with a space on either side.
---@param recipe lfx.Recipe
---@return table<lfx.StageName, string>? unless the platform takes SPIR-V
function extensions.missing(recipe)
  if not dialect.VERSIONS[recipe.language] or known[recipe] then return known[recipe] end
  known[recipe] = {}
  for _, stage in ipairs(stage_list.NAMES) do
    known[recipe][stage] = dialect.has_stage(recipe, stage) and missing_in(recipe, stage) or nil
  end
  return known[recipe]
end

return extensions
