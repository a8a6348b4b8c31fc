--- What each language lacks, and how to say so. core/cross names the features.
local features = {}

local NEVER = math.huge

---@class lfx.Feature
---@field [1] string what the artist calls it
---@field glsl number? the first version that has it; by default, all do
---@field essl number?
---@field hlsl number?
---@field msl number?
---@field cg number?
---@field extension string? which gives it to ESSL
---@field stage lfx.StageName? only this stage lacks it
---@field help string?

--- Missing from ESSL 100 and Cg.
---@param what string
---@param more table?
---@return lfx.Feature
local function modern(what, more)
  local row = { what, essl = 300, cg = NEVER }
  for key, value in pairs(more or {}) do
    row[key] = value
  end
  return row
end

---@param what string
---@param glsl number
---@param essl number
---@return lfx.Feature
local function since(what, glsl, essl)
  return modern(what, { glsl = glsl, essl = essl })
end

---@param what string
---@return lfx.Feature
local function nowhere(what)
  return modern(what, { glsl = NEVER, essl = NEVER, hlsl = NEVER, msl = NEVER })
end

local DERIVATIVES = { "derivatives", essl = 300, extension = "GL_OES_standard_derivatives" }
local TEXTURE_LOD = "GL_EXT_shader_texture_lod"

---@type table<string, lfx.Feature>
local ROWS = {
  SMod = modern("'%'"),
  SRem = modern("'%'"),
  ShiftLeftLogical = modern("'<<'"),
  ShiftRightArithmetic = modern("'>>'"),
  BitwiseAnd = modern("'&'"),
  BitwiseOr = modern("'|'"),
  BitwiseXor = modern("'^'"),
  Not = modern("'~'"),
  SAbs = modern("abs of integers"),
  SSign = modern("sign of integers"),
  SMin = modern("min of integers"),
  SMax = modern("max of integers"),
  SClamp = modern("clamp of integers"),
  Round = { "round", essl = 300 },
  RoundEven = modern("roundEven"),
  Trunc = { "trunc", essl = 300 },
  Modf = modern("modf"),
  ModfStruct = modern("modf"),
  Sinh = { "sinh", essl = 300 },
  Cosh = { "cosh", essl = 300 },
  Tanh = { "tanh", essl = 300 },
  Asinh = modern("asinh", { hlsl = NEVER }),
  Acosh = modern("acosh", { hlsl = NEVER }),
  Atanh = modern("atanh", { hlsl = NEVER }),
  IsNan = { "isnan", essl = 300 },
  IsInf = { "isinf", essl = 300 },
  Transpose = { "transpose", essl = 300 },
  OuterProduct = { "outerProduct", essl = 300 },
  Determinant = { "determinant", essl = 300 },
  MatrixInverse = { "inverse", essl = 300 },
  Fma = since("fma", 400, 320),
  Bitcast = modern("floatBitsToInt or its kin"),
  DPdx = DERIVATIVES,
  DPdy = DERIVATIVES,
  Fwidth = DERIVATIVES,
  ImageFetch = modern("texelFetch"),
  ImageQuerySize = modern("textureSize", { help = "pass the size in a uniform" }),
  ImageQuerySizeLod = modern("textureSize", { help = "pass the size in a uniform" }),
  ImageGather = since("textureGather", 400, 310),
  ImageDrefGather = modern("shadow textureGather", { glsl = 400, essl = 310, hlsl = NEVER }),
  ImageQueryLod = since("textureQueryLod", 400, NEVER),
  ImageQueryLevels = since("textureQueryLevels", 430, NEVER),
  ImageQuerySamples = since("textureSamples", 450, NEVER),
  ArrayLength = { "length() of a storage block's last array", msl = NEVER },
  Subgroup = modern("subgroup operations", { glsl = NEVER, essl = NEVER, hlsl = 60, msl = 20100 }),
  DemoteToHelperInvocation = modern("demote", { glsl = NEVER, essl = NEVER, msl = 20300 }),

  ["Sample.lod"] = {
    "textureLod in fragment shaders",
    essl = 300,
    stage = "fragment",
    extension = TEXTURE_LOD,
  },
  ["Sample.grad"] = { "textureGrad", essl = 300, extension = TEXTURE_LOD },
  ["Sample.offset"] = modern("texture offsets"),
  ["Sample.integer"] = modern(
    "filtered integer textures",
    { hlsl = NEVER, help = "use texelFetch" }
  ),
  ["Sample.compared_level"] = modern("choice of a shadow map's level", { hlsl = NEVER }),
  ["Sample.projected_level"] = { "textureProj with a level or a bias", cg = NEVER },

  ["Image.1D"] = { "1D textures", essl = NEVER },
  ["Image.3D"] = modern("3D textures"),
  ["Image.rectangle"] = modern("rectangle textures", { essl = NEVER, hlsl = NEVER, msl = NEVER }),
  ["Image.buffer"] = modern("buffer textures", { essl = 320 }),
  ["Image.subpass"] = modern("subpass inputs", { glsl = NEVER, essl = NEVER }),
  ["Image.shadow"] = { "shadow samplers", essl = 300, extension = "GL_EXT_shadow_samplers" },
  ["Image.cube_shadow"] = modern("samplerCubeShadow"),
  ["Image.array"] = modern("array textures"),
  ["Image.cube_array"] = since("cube map arrays", 400, 320),
  ["Image.multisample"] = modern("multisample textures", { essl = 310 }),
  ["Image.storage"] = since("storage images", 420, 310),
  ["Image.integer"] = modern("integer textures"),

  ["Type.uint"] = modern("unsigned integers", { help = "use int" }),
  ["Type.double"] = modern("doubles", { glsl = 400, essl = NEVER, msl = NEVER }),
  ["Type.int64"] = modern(
    "64-bit integers",
    { glsl = NEVER, essl = NEVER, hlsl = 60, msl = 20200 }
  ),
  ["Type.narrow"] = modern("8- and 16-bit types", { glsl = NEVER, essl = NEVER, hlsl = NEVER }),
  ["Type.oblong_matrix"] = { "matrices that are not square", essl = 300 },
  ["Type.nested_array"] = { "arrays of arrays", glsl = 430, essl = 310 },
  ["Type.sampler_state"] = { "separate samplers", cg = NEVER, help = "use sampler2D" },
  ["Type.pointer"] = nowhere("buffer references"),
  ["Type.ray"] = nowhere("ray tracing"),
  ["Array.value"] = { "array constructors", essl = 300, help = "put it in a variable first" },
  ["Array.returned"] = modern("functions that return an array"),
  ["Block.storage"] = since("storage blocks", 430, 310),
  ["Block.array"] = modern("arrays of blocks", { hlsl = 51 }),
  ["Loop.uncounted"] = {
    "loops but 'for (int i = constant; i < constant; i += constant)'",
    essl = 300,
    help = "loop to a constant and leave with 'break'; only the header may change the index",
  },

  ["Interface.no_position"] = {
    "vertex shaders without gl_Position",
    cg = NEVER,
    help = "write gl_Position",
  },
  ["Interface.integer"] = modern("integer inputs and outputs", { help = "use float" }),
  ["Interface.attribute_array"] = { "arrays of attributes", essl = NEVER, cg = NEVER },
  ["Interface.struct_array"] = modern("arrays of structs between stages", { essl = NEVER }),
  ["Interface.outputs"] = { "second colour output", essl = 300, extension = "GL_EXT_draw_buffers" },
  ["Decoration.Flat"] = modern("'flat'"),
  ["Decoration.NoPerspective"] = modern("'noperspective'", { essl = NEVER }),
  ["Decoration.Sample"] = since("'sample' interpolation", 400, 320),
  ["Decoration.Component"] = modern("'component'", { glsl = 440, essl = NEVER, hlsl = NEVER }),
  ["Decoration.Index"] = modern("dual-source blending", { essl = NEVER }),

  ["BuiltIn.VertexIndex"] = modern("gl_VertexID"),
  ["BuiltIn.InstanceIndex"] = modern("gl_InstanceID", { help = "pass it in an attribute" }),
  ["BuiltIn.FragDepth"] = { "gl_FragDepth", essl = 300, extension = "GL_EXT_frag_depth" },
  ["BuiltIn.PointCoord"] = { "gl_PointCoord", cg = NEVER },
  ["BuiltIn.ClipDistance"] = modern("gl_ClipDistance", { essl = NEVER }),
  ["BuiltIn.CullDistance"] = modern("gl_CullDistance", { glsl = 450, essl = NEVER, msl = NEVER }),
  ["BuiltIn.PrimitiveId"] = modern("gl_PrimitiveID", { essl = 320, msl = 20200 }),
  ["BuiltIn.Layer"] = since("gl_Layer", 430, 320),
  ["BuiltIn.ViewportIndex"] = since("gl_ViewportIndex", 430, NEVER),
  ["BuiltIn.SampleId"] = since("gl_SampleID", 400, 320),
  ["BuiltIn.SampleMask"] = since("gl_SampleMask", 400, 320),
  ["BuiltIn.SamplePosition"] = modern(
    "gl_SamplePosition",
    { glsl = 400, essl = 320, hlsl = NEVER }
  ),
  ["BuiltIn.HelperInvocation"] = modern(
    "gl_HelperInvocation",
    { glsl = 450, essl = 310, hlsl = 66 }
  ),
  ["BuiltIn.NumWorkgroups"] = { "gl_NumWorkGroups", hlsl = NEVER, help = "pass it in a uniform" },
  ["BuiltIn.BaseVertex"] = modern("gl_BaseVertex", { glsl = 460, essl = NEVER, hlsl = NEVER }),
  ["BuiltIn.BaseInstance"] = modern("gl_BaseInstance", { glsl = 460, essl = NEVER, hlsl = NEVER }),
  ["BuiltIn.DrawIndex"] = modern(
    "gl_DrawID",
    { glsl = 460, essl = NEVER, hlsl = NEVER, msl = NEVER }
  ),
  ["BuiltIn.ViewIndex"] = nowhere("gl_ViewIndex"),
  ["Stage.compute"] = modern("compute shaders", {
    glsl = 430,
    essl = 310,
    help = "leave the effect out with exclude, in luafx.lua or in a recipe",
  }),
}

for feature, what in pairs({
  BitCount = "bitCount",
  BitReverse = "bitfieldReverse",
  BitFieldInsert = "bitfieldInsert",
  BitFieldSExtract = "bitfieldExtract",
  BitFieldUExtract = "bitfieldExtract",
  FindILsb = "findLSB",
  FindSMsb = "findMSB",
  FindUMsb = "findMSB",
  Frexp = "frexp",
  FrexpStruct = "frexp",
  Ldexp = "ldexp",
}) do
  ROWS[feature] = since(what, 400, 310)
end
for feature, what in pairs({
  IAddCarry = "uaddCarry",
  ISubBorrow = "usubBorrow",
  UMulExtended = "umulExtended",
  SMulExtended = "imulExtended",
}) do
  ROWS[feature] = modern(what, { glsl = 400, essl = 310, hlsl = NEVER })
end
for format, versions in pairs({
  Unorm4x8 = { 400, 310 },
  Snorm4x8 = { 400, 310 },
  Unorm2x16 = { 400, 300 },
  Snorm2x16 = { 420, 300 },
  Half2x16 = { 420, 300 },
}) do
  ROWS["Pack" .. format] = since("pack" .. format, table.unpack(versions))
  ROWS["Unpack" .. format] = since("unpack" .. format, table.unpack(versions))
end
for _, suffix in ipairs({ "Fine", "Coarse" }) do
  for feature, what in pairs({ DPdx = "dFdx", DPdy = "dFdy", Fwidth = "fwidth" }) do
    ROWS[feature .. suffix] = since(what .. suffix, 450, NEVER)
  end
end
for _, place in ipairs({ "Centroid", "Sample", "Offset" }) do
  ROWS["InterpolateAt" .. place] =
    modern("interpolateAt" .. place, { glsl = 400, essl = 320, hlsl = NEVER, msl = 20300 })
end

--- Faults that are no plain lack: the message, with the platform and the detail, and the help.
local FAULTS = {
  ["Index.large"] = {
    "%s needs a constant or a loop's index here, and the array is too long to choose from",
    "index it with a 'for' loop's own variable, or keep it to 256 elements",
  },
  ["Index.passed"] = {
    "%s needs a constant index here",
    "sample the array where it is indexed, or pass its elements one by one",
  },
  ["Sample.two_samplers"] = { "%s cannot sample one texture with two samplers" },
  ["Name.clash"] = { "on %s, two things would both be called '%s'", "rename one of them" },
  Extension = {
    "on %s, this shader needs the extension %s",
    "if the devices have it, add it to the recipe's options.extensions",
  },
  Other = { "this shader cannot be translated for %s: %s" },
}

--- The features that a stage must do without.
---@param language string
---@param version integer
---@param stage lfx.StageName
---@param extensions table<string, true>
---@return table<string, true>
function features.missing(language, version, stage, extensions)
  local missing = {}
  for feature, row in pairs(ROWS) do
    local is_provided = version >= (row[language] or 0) or extensions[row.extension]
    if not is_provided and (row.stage or stage) == stage then missing[feature] = true end
  end
  return missing
end

---@param fault lfx.CrossFault
---@param platform string
---@return string message
---@return string? help
function features.explain(fault, platform)
  local row = ROWS[fault.feature]
  if not row then
    local wording = FAULTS[fault.feature]
    return wording[1]:format(platform, fault.detail), wording[2]
  end
  local message = ("%s has no %s"):format(platform, row[1])
  if fault.detail then message = ("%s, which '%s' needs"):format(message, fault.detail) end
  if row.extension then
    return message,
      ("if the devices have %s, add it to the recipe's options.extensions"):format(row.extension)
  end
  local guard =
    "keep this code out with #ifndef LUAFX_PLATFORM_%s, or exclude the effect in a recipe"
  return message, row.help or guard:format((platform:upper():gsub("%W", "_")))
end

return features
