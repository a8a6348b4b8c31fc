--- Everything that a module may hold on its way to text, and the languages that keep it. core/cross
--- names the features. One that is not here, and is neither lowered nor dropped, is refused.
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")

local features = {}

local NEVER = math.huge

---@class lfx.Feature
---@field [1] string what the artist calls it
---@field glsl number? the first version that has it; by default, all do
---@field essl number?
---@field hlsl number?
---@field msl number?
---@field cg number?
---@field wgsl number?
---@field extension string? which gives it to GLSL or ESSL
---@field vertex table? fields that hold in this stage instead
---@field fragment table?
---@field geometry table?
---@field tess_control table?
---@field tess_evaluation table?
---@field words string? by one of which the source asks for it, if no instruction shows where
---@field is_gap (true|table<string, boolean>)? where only SPIRV-Cross lacks it
---@field help string?

--- What every language keeps.
local PLAIN = [[
  Nop Undef Function FunctionParameter FunctionEnd FunctionCall Variable Load Store AccessChain
  InBoundsAccessChain VectorExtractDynamic VectorInsertDynamic VectorShuffle CompositeConstruct
  CompositeExtract CompositeInsert CopyObject CopyLogical SampledImage Image ImageRead ImageWrite
  ImageSampleImplicitLod ImageSampleExplicitLod ImageSampleDrefImplicitLod
  ImageSampleDrefExplicitLod ImageSampleProjImplicitLod ImageSampleProjExplicitLod
  ImageSampleProjDrefImplicitLod ImageSampleProjDrefExplicitLod ConvertFToU ConvertFToS ConvertSToF
  ConvertUToF UConvert SConvert FConvert Bitcast.integers SNegate FNegate IAdd FAdd ISub FSub IMul
  FMul UDiv SDiv FDiv UMod FMod ShiftRightLogical VectorTimesScalar MatrixTimesScalar
  VectorTimesMatrix MatrixTimesVector MatrixTimesMatrix Dot Any All LogicalEqual LogicalNotEqual
  LogicalOr LogicalAnd LogicalNot Select IEqual INotEqual UGreaterThan SGreaterThan
  UGreaterThanEqual SGreaterThanEqual ULessThan SLessThan ULessThanEqual SLessThanEqual FOrdEqual
  FOrdNotEqual FUnordNotEqual FOrdLessThan FOrdGreaterThan FOrdLessThanEqual FOrdGreaterThanEqual
  Phi LoopMerge SelectionMerge Label Branch BranchConditional Switch Kill TerminateInvocation Return
  ReturnValue Unreachable

  FAbs FSign Floor Ceil Fract Radians Degrees Sin Cos Tan Asin Acos Atan Atan2 Pow Exp Log Exp2 Log2
  Sqrt InverseSqrt FMin UMin FMax UMax FClamp UClamp FMix Step SmoothStep Length Distance Cross
  Normalize FaceForward Reflect Refract

  BuiltIn.Position BuiltIn.FragCoord BuiltIn.FrontFacing BuiltIn.WorkgroupSize
  BuiltIn.WorkgroupId BuiltIn.LocalInvocationId BuiltIn.GlobalInvocationId
  BuiltIn.LocalInvocationIndex

  Decoration.SpecId Decoration.Block Decoration.BufferBlock Decoration.RowMajor Decoration.ColMajor
  Decoration.ArrayStride Decoration.MatrixStride Decoration.BuiltIn Decoration.Centroid
  Decoration.Restrict Decoration.Volatile Decoration.Coherent Decoration.NonWritable
  Decoration.NonReadable Decoration.Location Decoration.Binding Decoration.DescriptorSet
  Decoration.Offset Decoration.NoContraction Decoration.InputAttachmentIndex

  Capability Mode.OriginUpperLeft Mode.DepthReplacing Mode.DepthGreater Mode.DepthLess
  Mode.LocalSize Mode.LocalSizeId

  EmitVertex EndPrimitive Decoration.Patch BuiltIn.TessLevelOuter BuiltIn.TessLevelInner
  BuiltIn.TessCoord BuiltIn.PatchVertices Mode.InputPoints Mode.InputLines Mode.InputLinesAdjacency
  Mode.Triangles Mode.InputTrianglesAdjacency Mode.Quads Mode.Isolines Mode.OutputVertices
  Mode.OutputPoints Mode.OutputLineStrip Mode.OutputTriangleStrip Mode.SpacingEqual
  Mode.SpacingFractionalEven Mode.SpacingFractionalOdd Mode.VertexOrderCw Mode.VertexOrderCcw
  Mode.PointMode
]]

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

--- Missing from every language that `more` does not name.
---@param what string
---@param more table?
---@return lfx.Feature
local function only(what, more)
  return modern(
    what,
    tables.merged({ glsl = NEVER, essl = NEVER, hlsl = NEVER, msl = NEVER, wgsl = NEVER }, more)
  )
end

local DERIVATIVES = { "derivatives", essl = 300, extension = "GL_OES_standard_derivatives" }
local VERTEX_LAYERS = "GL_ARB_shader_viewport_layer_array"
local TEXTURE_LOD = "GL_EXT_shader_texture_lod"

---@type table<string, lfx.Feature>
local ROWS = {
  SMod = modern("'%'"),
  SRem = modern("'%'"),
  FRem = modern("'%'"),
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
  ImageQueryLod = only("textureQueryLod", { glsl = 400, hlsl = 50, msl = 20200 }),
  ImageQueryLevels = since("textureQueryLevels", 430, NEVER),
  ImageQuerySamples = since("textureSamples", 450, NEVER),
  ArrayLength = { "length() of a storage block's last array", msl = NEVER },
  ImageTexelPointer = modern("atomics on images", {
    glsl = 420,
    essl = 320,
    msl = NEVER,
    help = "use a storage block",
  }),
  ControlBarrier = modern("barrier", { glsl = 430, essl = 310, tess_control = { glsl = 400 } }),
  MemoryBarrier = since("memory barriers", 420, 310),
  PackDouble2x32 = only("packDouble2x32", { glsl = 400 }),
  UnpackDouble2x32 = only("unpackDouble2x32", { glsl = 400 }),
  DemoteToHelperInvocation = only("demote", { wgsl = 1, hlsl = 50, msl = 20300 }),
  IsHelperInvocationEXT = only("helperInvocationEXT", { hlsl = 66, msl = 20300 }),
  ["Subgroup.scan"] = only("scans across a subgroup", { hlsl = 60, msl = 20100 }),

  ["Sample.lod"] = {
    "textureLod in fragment shaders",
    fragment = { essl = 300 },
    extension = TEXTURE_LOD,
  },
  ["Sample.grad"] = { "textureGrad", essl = 300, extension = TEXTURE_LOD },
  ["Sample.offset"] = modern("texture offsets"),
  ["Sample.integer"] = modern(
    "filtered integer textures",
    { hlsl = NEVER, help = "use texelFetch" }
  ),
  ["Sample.compared_level"] = modern(
    "choice of a shadow map's level",
    { hlsl = NEVER, msl = 20300 }
  ),
  ["Sample.compared_lod"] = { "textureLod on a shadow map", essl = 300 },
  ["Sample.1D_level"] = { "levels or offsets for 1D textures", msl = NEVER },
  ["Sample.variable_offset"] = since("offsets that are not constant", 400, 320),
  ["Sample.offsets"] = only("textureGatherOffsets", { glsl = 400, essl = 320 }),
  ["Sample.projected_level"] = { "textureProj with a level or a bias", cg = NEVER },

  ["Image.1D"] = { "1D textures", essl = NEVER },
  ["Image.1D_shadow"] = {
    "1D shadow maps",
    glsl = NEVER,
    essl = NEVER,
    msl = NEVER,
    is_gap = true,
  },
  ["Sample.rectangle_fetch"] = { "texelFetch on a rectangle texture", glsl = NEVER, is_gap = true },
  ["Array.sampler_states"] = {
    "arrays of separate samplers",
    glsl = NEVER,
    essl = NEVER,
    cg = NEVER,
  },
  ["Image.3D"] = modern("3D textures"),
  ["Image.rectangle"] = modern("rectangle textures", { essl = NEVER, hlsl = NEVER, msl = NEVER }),
  ["Image.buffer"] = modern("buffer textures", { essl = 320, msl = 20100 }),
  ["Image.subpass"] = modern("subpass inputs", { glsl = NEVER, essl = NEVER }),
  ["Image.shadow"] = { "shadow samplers", essl = 300, extension = "GL_EXT_shadow_samplers" },
  ["Image.cube_shadow"] = modern("samplerCubeShadow"),
  ["Image.array"] = modern("array textures"),
  ["Image.cube_array"] = since("cube map arrays", 400, 320),
  ["Image.multisample"] = modern("multisample textures", { essl = 310 }),
  ["Image.storage"] = since("storage images", 420, 310),
  ["Image.multisample_array"] = modern("multisample array textures", { essl = 320 }),
  ["Image.storage_multisample"] = only("multisample storage images", { glsl = 420 }),
  ["Image.storage_cube"] = modern("cube storage images", { hlsl = NEVER }),
  ["Image.format"] = { "such format for storage images", essl = NEVER },
  ["Image.read_write"] = {
    "images that are both read and written, but for r32f, r32i and r32ui",
    essl = NEVER,
    help = "declare it readonly or writeonly",
  },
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
  ["Type.pointer"] = only("buffer references"),
  ["Type.double_function"] = only("built-in functions of doubles", { glsl = 400 }),
  ["Array.unsized"] = only("arrays of resources with no size", { hlsl = 51 }),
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
    msl = NEVER,
    cg = NEVER,
    words = "main",
    help = "write gl_Position",
  },
  ["Interface.integer"] = modern("integer inputs and outputs", { help = "use float" }),
  ["Interface.attribute_array"] = { "arrays of attributes", essl = NEVER, cg = NEVER },
  ["Interface.double"] = only("inputs and outputs of 64 bits", { glsl = 410 }),
  ["Interface.nested_array"] = only(
    "arrays of arrays between stages",
    { wgsl = 1, glsl = 430, hlsl = 50 }
  ),
  ["Interface.struct_array"] = modern("arrays of structs between stages", { essl = NEVER }),
  ["Interface.outputs"] = { "second colour output", essl = 300, extension = "GL_EXT_draw_buffers" },
  ["Decoration.Invariant"] = { "'invariant'", msl = 20100 },
  ["Decoration.NonUniform"] = only(
    "nonuniformEXT",
    { hlsl = 51, msl = 20000, extension = "GL_EXT_nonuniform_qualifier" }
  ),
  ["Mode.EarlyFragmentTests"] = modern(
    "early_fragment_tests",
    { glsl = 420, essl = 310, words = "early_fragment_tests post_depth_coverage" }
  ),
  ["Mode.PostDepthCoverage"] = only(
    "post_depth_coverage",
    { msl = 20300, extension = "GL_ARB_post_depth_coverage", words = "post_depth_coverage" }
  ),
  ["Decoration.Flat"] = modern("'flat'"),
  ["Decoration.NoPerspective"] = modern("'noperspective'", { essl = NEVER }),
  ["Decoration.Sample"] = since("'sample' interpolation", 400, 320),
  ["Decoration.Component"] = modern("'component'", { glsl = 440, essl = NEVER, hlsl = NEVER }),
  ["Decoration.Index"] = modern("dual-source blending", { essl = NEVER }),

  ["BuiltIn.VertexIndex"] = modern("gl_VertexID"),
  ["BuiltIn.InstanceIndex"] = modern("gl_InstanceID", { help = "pass it in an attribute" }),
  ["BuiltIn.FragDepth"] = { "gl_FragDepth", essl = 300, extension = "GL_EXT_frag_depth" },
  ["BuiltIn.PointCoord"] = {
    "gl_PointCoord",
    hlsl = NEVER,
    cg = NEVER,
    help = "draw each point as a quad, with texture coordinates of its own",
  },
  ["BuiltIn.ClipDistance"] = modern("gl_ClipDistance", { essl = NEVER }),
  ["BuiltIn.CullDistance"] = only("gl_CullDistance", { glsl = 450, vertex = { hlsl = 50 } }),
  ["BuiltIn.PrimitiveId"] = modern("gl_PrimitiveID", { essl = 320, msl = 20200 }),
  ["BuiltIn.Layer"] = only("gl_Layer", {
    msl = 20000,
    fragment = { glsl = 430, essl = 320 },
    geometry = { glsl = 150, essl = 320 },
    vertex = { extension = VERTEX_LAYERS },
  }),
  ["BuiltIn.ViewportIndex"] = only("gl_ViewportIndex", {
    msl = 20000,
    fragment = { glsl = 430 },
    geometry = { glsl = 410 },
    vertex = { extension = VERTEX_LAYERS },
  }),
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
  ["BuiltIn.ViewIndex"] = only("gl_ViewIndex"),
  ["BuiltIn.PointSize"] = { "gl_PointSize in this stage", essl = NEVER, vertex = { essl = 100 } },
  ["BuiltIn.InvocationId"] = since("gl_InvocationID", 400, 320),
  ["Mode.Invocations"] = modern(
    "instanced geometry shaders",
    { glsl = 400, words = "invocations" }
  ),
  ["Interface.struct"] = only("structs between these stages"),

  -- Only the WGSL writer looks for these.
  ["Image.1D_array"] = { "1D array textures" },
  ["Sample.far_offset"] = { "texture offsets outside -8 to 7", help = "add it to the coordinates" },
  ["Array.specialised"] = {
    "arrays whose length is a specialisation constant, outside shared memory",
    help = "make the length a key",
  },
  ["Limit.inputs"] = {
    "slot left for this, which counts as a varying",
    words = "gl_FrontFacing gl_SampleID gl_SampleMaskIn SV_IsFrontFace main",
    help = "use one varying fewer",
  },
  ["Vertex.writable"] = { "writable storage in vertex shaders", help = "declare it readonly" },
  ["Atomic.component"] = { "atomics on a vector's component", help = "make it an array" },
  ["Atomic.copied"] = {
    "copies of a struct that atomics work on",
    help = "copy its members one by one",
  },
  ["Texture.variable"] = {
    "textures or samplers in variables, structs or results",
    help = "name it where it is used, or pass it as an argument",
  },
  ["Block.passed"] = {
    "buffers as arguments",
    is_gap = true,
    help = "name the buffer inside the function",
  },
}

--- SPIRV-Cross writes the stages that are not here for no language, or only as compute shaders.
local STAGES = {
  vertex = { "" },
  fragment = { "" },
  compute = since("", 430, 310),
  tess_control = only("", { glsl = 400, essl = 320 }),
  tess_evaluation = only("", { glsl = 400, essl = 320 }),
  geometry = only("", { glsl = 150, essl = 320 }),
}
for _, stage in ipairs(stage_list.ROWS) do
  local help = "leave the effect out with exclude, in luafx.lua or in a recipe"
  if stage.capability then
    help = ('put it in a technique with Needs = { Capability = "%s" }, or %s'):format(
      stage.capability,
      help
    )
  end
  local own = { stage_list.in_words(stage.name) .. " shaders", words = "main", help = help }
  own.is_gap = stage.capability and { hlsl = true, msl = stage.name ~= "geometry" }
  ROWS["Stage." .. stage.name] = tables.merged(STAGES[stage.name] or only(""), own)
end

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

--- Gives one row to several features.
---@param prefix string
---@param names string
---@param row lfx.Feature
local function share(prefix, names, row)
  for name in names:gmatch("%S+") do
    ROWS[prefix .. name] = row
  end
end

share(
  "",
  "EmitStreamVertex EndStreamPrimitive Decoration.Stream",
  only("streams of vertices", { glsl = 400, words = "stream" })
)
share(
  "Atomic",
  "Load Store Exchange CompareExchange IAdd SMin UMin SMax UMax And Or Xor",
  since("atomics", 420, 310)
)
share(
  "GroupNonUniform",
  [[Elect All Any AllEqual Broadcast BroadcastFirst Ballot BallotBitCount IAdd FAdd IMul FMul SMin
  UMin FMin SMax UMax FMax BitwiseAnd BitwiseOr BitwiseXor QuadBroadcast QuadSwap]],
  only("subgroup operations", { hlsl = 60, msl = 20100 })
)
share(
  "GroupNonUniform",
  [[InverseBallot BallotBitExtract BallotFindLSB BallotFindMSB Shuffle ShuffleXor ShuffleUp
  ShuffleDown]],
  only("such subgroup operation", { msl = 20100 })
)
share(
  "BuiltIn.Subgroup",
  "Size LocalInvocationId EqMask GeMask GtMask LeMask LtMask",
  only("subgroups", { hlsl = 60, msl = 20200 })
)
share("BuiltIn.", "NumSubgroups SubgroupId", only("numbered subgroups", { msl = 20100 }))
share(
  "",
  "BuiltIn.FragStencilRefEXT Mode.StencilRefReplacingEXT",
  only("gl_FragStencilRefARB", {
    msl = 20100,
    extension = "GL_ARB_shader_stencil_export",
    words = "gl_FragStencilRefARB",
  })
)
share(
  "",
  "Mode.Xfb Decoration.XfbBuffer Decoration.XfbStride",
  only("layouts for transform feedback", { glsl = 440, words = "xfb_offset xfb_buffer xfb_stride" })
)
share(
  "",
  [[BeginInvocationInterlockEXT EndInvocationInterlockEXT Mode.PixelInterlockOrderedEXT
  Mode.PixelInterlockUnorderedEXT Mode.SampleInterlockOrderedEXT Mode.SampleInterlockUnorderedEXT]],
  only("interlocks", {
    hlsl = 51,
    msl = 20000,
    extension = "GL_ARB_fragment_shader_interlock",
    words = "beginInvocationInterlockARB",
  })
)

--- WGSL has each row that is neither listed here nor made by `only`.
local NOT_IN_WGSL = [[
  MatrixInverse ImageTexelPointer UMulExtended SMulExtended InterpolateAtCentroid
  InterpolateAtSample InterpolateAtOffset Sample.integer Sample.compared_level Sample.1D_level
  Sample.variable_offset Image.1D_shadow Image.rectangle Image.buffer Image.subpass
  Image.multisample_array Image.storage_cube Type.double Type.int64 Type.narrow
  Interface.no_position Mode.EarlyFragmentTests Decoration.Component Decoration.Index
  BuiltIn.PointCoord BuiltIn.ClipDistance BuiltIn.PrimitiveId BuiltIn.SamplePosition
  BuiltIn.HelperInvocation BuiltIn.BaseVertex BuiltIn.BaseInstance BuiltIn.DrawIndex
]]
for feature in NOT_IN_WGSL:gmatch("%S+") do
  ROWS[feature].wgsl = NEVER
end

--- Faults that are no plain lack: the message, with the platform and the detail, and the help.
local FAULTS = {
  ["Index.large"] = {
    "%s needs a constant or a loop's index here, and the array is too long to choose from",
    "index it with a 'for' loop's own variable, or keep it to 256 elements",
  },
  ["Index.passed"] = {
    "%s needs a constant index here",
    "use each element by its number, under an if",
  },
  ["Sample.two_samplers"] = { "%s cannot sample one texture with two samplers" },
  ["Sample.mixed"] = {
    "on %s, one sampler cannot both compare depths and sample without comparing",
    "declare a sampler for each",
  },
  ["Texture.mixed"] = {
    "on %s, this function cannot take textures that are used in different ways",
    "write one function for shadow maps and one for other textures, or one for each image",
  },
  ["Block.layout"] = { "%s cannot put '%s' at its offset, with its strides", "use std430" },
  ["Barrier.divergent"] = {
    "on %s, a barrier must not depend on anything that may differ between threads",
    "move it out of the if or the loop, and return only after it. Only constants, uniforms, "
      .. "readonly buffers, gl_WorkGroupID and locals made from those count as the same",
  },
  ["Barrier.alone"] = { "%s has memory barriers only together with barrier()" },
  ["Name.clash"] = { "on %s, two things would both be called '%s'", "rename one of them" },
  ["Limit.struct_depth"] = {
    "on %s, the structs in '%s' are nested too deeply",
    "WebGL allows four levels; flatten one, or raise the recipe's limits.struct_depth",
  },
  ["Limit.name_length"] = { "on %s, the name '%s' is too long", "shorten it" },
  Extension = {
    "on %s, this shader needs the extension %s",
    "if the devices have it, add it to the recipe's options.extensions",
  },
  Other = { "this shader cannot be translated for %s: %s" },
}

---@param language string
---@param version integer
---@param stage lfx.StageName
---@return boolean
function features.has_stage(language, version, stage)
  return version >= (ROWS["Stage." .. stage][language] or 0)
end

--- The features that a stage can have as they are.
---@param language string
---@param version integer
---@param stage lfx.StageName
---@param extensions table<string, true>
---@return table<string, true>
function features.kept(language, version, stage, extensions)
  local kept = {}
  for feature in PLAIN:gmatch("%S+") do
    kept[feature] = true
  end
  for feature, row in pairs(ROWS) do
    local own = row[stage] or row
    local first, extension = own[language] or row[language] or 0, own.extension or row.extension
    kept[feature] = version >= first or extensions[extension]
  end
  return kept
end

--- SPIRV-Cross's own words, without its ids and without the marks that luafx puts on names.
---@param message string
---@return string
local function in_source_terms(message)
  local plain = message:gsub("lfxKEEP", ""):gsub("lfxNONE%d+x_?", ""):gsub("lfx0_", "")
  return (plain:gsub(" ?ID %d+", ""):gsub("%f[%w_]_%d+%f[^%w_]", "a value"))
end

--- Where a fault is: at a line that an OpLine gives, or else at the first of some names that the
--- source has.
---@param fault lfx.CrossFault
---@return integer|string
function features.place(fault)
  if fault.line ~= 0 then return fault.line end
  if fault.feature == "Other" or fault.feature == "Extension" then
    return in_source_terms(fault.detail):match(".*%(name: ([%w_]+)") or "main"
  end
  return fault.detail or (ROWS[fault.feature] or {}).words or "main"
end

---@param fault lfx.CrossFault
---@param platform string
---@param language string
---@return string message
---@return string? help
function features.explain(fault, platform, language)
  local row, wording = ROWS[fault.feature], FAULTS[fault.feature]
  if wording then
    return wording[1]:format(platform, in_source_terms(fault.detail or "")), wording[2]
  end
  local guard =
    "keep this code out with #ifndef LUAFX_PLATFORM_%s, or exclude the effect in a recipe"
  guard = guard:format((platform:upper():gsub("%W", "_")))
  if not row then
    local what = fault.detail and ("'%s'"):format(fault.detail)
      or fault.line ~= 0 and "this"
      or "an extension that this shader uses"
    return ("luafx cannot translate %s for %s"):format(what, platform), guard
  end
  local message = ("%s has no %s"):format(platform, row[1])
  if row.is_gap == true or (row.is_gap or {})[language] then
    message = ("luafx cannot translate %s for %s"):format(row[1], platform)
  end
  if fault.detail and not fault.feature:find("^BuiltIn") then
    message = ("%s, which '%s' needs"):format(message, fault.detail)
  end
  if row.extension and (language == "glsl" or language == "essl") then
    return message,
      ("if the devices have %s, add it to the recipe's options.extensions"):format(row.extension)
  end
  return message, row.help or guard
end

return features
