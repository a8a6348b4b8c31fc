--- Works out from a recipe what one stage's text may hold.
local clip_space = require("luafx.project.clip_space")
local features = require("luafx.cross.features")
local lowerings = require("luafx.cross.lowerings")
local wgsl = require("luafx.cross.wgsl")
local words = require("luafx.cross.words")

local dialect = {}

--- Each language's versions; the first is the default.
dialect.VERSIONS = {
  glsl = { 330, 400, 410, 420, 430, 440, 450, 460 },
  essl = { 300, 100, 310, 320 },
  hlsl = { 50, 51, 60, 61, 62, 63, 64, 65, 66 },
  msl = { 20100, 20000, 20200, 20300, 20400, 30000 },
  cg = { 30 },
  wgsl = { 1 },
}

--- From SPIRV-Cross's shader model 3 to Cg.
---@type lfx.TextRule[]
local CG_RULES = {
  { find = "uniform float4 gl_HalfPixel;\n", replace = "" },
  { find = "    gl_Position.x = gl_Position.x - gl_HalfPixel.x * gl_Position.w;\n", replace = "" },
  { find = "    gl_Position.y = gl_Position.y + gl_HalfPixel.y * gl_Position.w;\n", replace = "" },
  { find = "asfloat(0x7f800000u /* inf */)", replace = "(1.0f / 0.0f)" },
  { find = "asfloat(0xff800000u /* -inf */)", replace = "(-1.0f / 0.0f)" },
  { find = "asfloat(0x7fc00000u /* nan */)", replace = "(0.0f / 0.0f)" },
  { find = "asfloat(0xffc00000u /* nan */)", replace = "(0.0f / 0.0f)" },
  { find = " : VPOS;", replace = " : WPOS;" },
  {
    find = "stage_input.gl_FragCoord + float4(0.5f, 0.5f, 0.0f, 0.0f)",
    replace = "stage_input.gl_FragCoord",
  },
  { find = "bool gl_FrontFacing : SV_IsFrontFace", replace = "float gl_FrontFacing : FACE" },
  { find = "stage_input.gl_FrontFacing;", replace = "stage_input.gl_FrontFacing > 0.0f;" },
  {
    when = "static float gl_PointSize;",
    find = "    float4 gl_Position : POSITION;\n",
    replace = "    float4 gl_Position : POSITION;\n    float gl_PointSize : PSIZE;\n",
  },
  {
    when = "gl_PointSize : PSIZE",
    find = "    return stage_output;",
    replace = "    stage_output.gl_PointSize = gl_PointSize;\n    return stage_output;",
  },
}

--- SPIRV-Cross writes these only if some function calls for them. In every text, they let variants
--- share their first lines.
local PROTOTYPES = '#pragma clang diagnostic ignored "-Wmissing-prototypes"\n'
local BRACES = '#pragma clang diagnostic ignored "-Wmissing-braces"\n'
---@type lfx.TextRule[]
local MSL_RULES = {
  { find = PROTOTYPES, replace = "" },
  { find = BRACES, replace = "" },
  {
    find = "#include <metal_stdlib>\n",
    replace = PROTOTYPES .. BRACES .. "#include <metal_stdlib>\n",
  },
}

---@param extensions table<string, true>
---@return lfx.TextRule[]
local function essl_100_rules(extensions)
  local rules = {
    {
      when = "gl_FragDepth",
      find = "#version 100\n",
      replace = "#version 100\n#extension GL_EXT_frag_depth : require\n",
    },
    { find = "gl_FragDepth", replace = "gl_FragDepthEXT" },
    -- The module was checked, but SPIRV-Cross has the last word on how it is written.
    { find = " while (", feature = "Loop.uncounted" },
    { find = " for (;", feature = "Loop.uncounted" },
    { find = "](", feature = "Array.value" },
  }
  if not extensions.GL_EXT_draw_buffers then
    table.insert(rules, { find = "gl_FragData[0]", replace = "gl_FragColor" })
  end
  return rules
end

---@param recipe lfx.Recipe
---@return integer
function dialect.version(recipe)
  return recipe.options.version or dialect.VERSIONS[recipe.language][1]
end

--- ESSL 100 and Cg: no blocks, no unsigned integers, and little indexing.
---@param recipe lfx.Recipe
---@return boolean
function dialect.is_legacy(recipe)
  return recipe.language == "cg" or (recipe.language == "essl" and dialect.version(recipe) == 100)
end

---@param recipe lfx.Recipe
---@param stage lfx.StageName
---@return boolean
function dialect.has_stage(recipe, stage)
  return not dialect.VERSIONS[recipe.language]
    or features.has_stage(recipe.language, dialect.version(recipe), stage)
end

---@param recipe lfx.Recipe
---@param stage lfx.StageName
---@return table<string, lfx.IndexKind>
local function indices(recipe, stage)
  local language, version = recipe.language, dialect.version(recipe)
  if dialect.is_legacy(recipe) then
    local uniforms = stage == "vertex" and "any" or "loop"
    local samplers = language == "cg" and "constant" or "loop"
    return { samplers = samplers, uniforms = uniforms, others = "loop" }
  end
  local opaque = version
      < (({ glsl = 400, essl = 320, hlsl = 51, wgsl = math.huge })[language] or 0)
    and "constant"
  local outputs = language == "essl" and stage == "fragment" and "constant"
  return { samplers = opaque or nil, blocks = opaque or nil, outputs = outputs or nil }
end

--- Qualifiers that change only quality or speed, which a language does better without than not at
--- all. Direct3D has depth_greater, but only where the position is interpolated at the centroid.
---@param recipe lfx.Recipe
---@return table<string, true>
local function dropped(recipe)
  local with_precise = { glsl = 400, essl = 320, cg = math.huge, wgsl = math.huge }
  local first_with_precise = with_precise[recipe.language] or 0
  local first_with_depth = ({ glsl = 420, msl = 0 })[recipe.language] or math.huge
  return {
    ["Mode.DepthGreater"] = dialect.version(recipe) < first_with_depth or nil,
    ["Mode.DepthLess"] = dialect.version(recipe) < first_with_depth or nil,
    ["Mode.DepthUnchanged"] = true,
    ["Decoration.Centroid"] = dialect.is_legacy(recipe) or nil,
    ["Decoration.Invariant"] = recipe.language == "cg" or nil,
    ["Decoration.NoContraction"] = dialect.version(recipe) < first_with_precise or nil,
  }
end

---@param recipe lfx.Recipe
---@param stage lfx.StageName
---@return lfx.DialectDescription
function dialect.describe(recipe, stage)
  local language, options = recipe.language, recipe.options
  ---@type lfx.DialectDescription
  local it = { language = language, flip_y = recipe.flip_y }
  it.depth_change = clip_space.depth_change(recipe)
  it.version, it.ios, it.extensions = dialect.version(recipe), options.ios, {}
  for _, name in ipairs(options.extensions or {}) do
    it.extensions[name] = true
  end
  -- SPIRV-Cross asks for it even in the version that has it built in.
  if language == "glsl" and it.version >= 460 then
    it.extensions.GL_ARB_shader_draw_parameters = true
  end
  if recipe.self_contained then it.extensions.GL_ARB_shading_language_420pack = true end
  it.keywords, it.builtins = words.reserved(language, it.version)
  it.kept = features.kept(language, it.version, stage, it.extensions)
  it.lowerings = language == "wgsl" and wgsl.LOWERINGS or lowerings.of(language, it.kept)
  it.sampler_offset, it.most_varyings = wgsl.SAMPLER_OFFSET, recipe.limits.varyings
  it.struct_depth, it.name_length = recipe.limits.struct_depth, recipe.limits.name_length
  it.dropped, it.indices = dropped(recipe), indices(recipe, stage)
  it.no_switch = dialect.is_legacy(recipe)
  it.declares_origin = language == "glsl" and not clip_space.has_first_row_on_top(recipe)
  if language == "hlsl" and it.version < 60 then
    it.no_component_stores, it.marks_loops = true, stage == "fragment"
  end
  if stage == "vertex" then it.attribute_semantics = options.attribute_semantics end
  if language == "cg" then
    it.text_rules, it.no_break = CG_RULES, true
  elseif language == "msl" then
    it.text_rules = MSL_RULES
  elseif dialect.is_legacy(recipe) then
    it.text_rules = essl_100_rules(it.extensions)
    it.no_array_values, it.vec4_outputs = true, stage == "fragment"
  end
  return it
end

return dialect
