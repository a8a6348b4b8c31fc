--- The names that each language keeps for itself. A source's name that is one of them gets a
--- prefix. Braces list alternatives: "{,i}vec{2,3}" is four names.
local words = {}

local ESSL_100_KEYWORDS = [[
  attribute const uniform varying break continue do for while if else in out inout float int void
  bool true false lowp mediump highp precision invariant discard return mat{2,3,4} struct
  {,i,b,h,d,f}vec{2,3,4} sampler{1D,2D,3D,Cube,1DShadow,2DShadow,2DRect,3DRect,2DRectShadow} asm
  class union enum typedef template this packed goto switch default inline noinline volatile public
  static extern external interface flat long short double half fixed unsigned superp input output
  sizeof cast namespace using samplerExternalOES
]]

local ESSL_100_BUILTINS = [[
  main radians degrees {,a}{sin,cos,tan} pow exp log exp2 log2 sqrt inversesqrt abs sign floor ceil
  fract mod min max clamp mix step smoothstep length distance dot cross normalize faceforward
  reflect refract matrixCompMult {less,greater}Than{,Equal} equal notEqual any all not
  texture{2D,2DProj,Cube,3D,3DProj}{,Lod,LodEXT,GradEXT} shadow2D{,Proj}EXT dFdx dFdy fwidth
]]

local GLSL_KEYWORDS = ESSL_100_KEYWORDS
  .. [[
  layout centroid smooth noperspective case uint uvec{2,3,4} {,d}mat{2,3,4}{,x2,x3,x4} coherent
  restrict readonly writeonly resource atomic_uint patch sample subroutine common partition active
  filter buffer shared precise row_major image{1D,2D}{,Array}Shadow
  {,i,u}{sampler,image}{1D,2D,3D,Cube,2DRect,Buffer,2DMS,1DArray,2DArray,CubeArray,2DMSArray}
  sampler{Cube,1DArray,2DArray,CubeArray}Shadow
]]

local GLSL_BUILTINS = ESSL_100_BUILTINS
  .. [[
  {,a}{sinh,cosh,tanh} trunc round roundEven modf isnan isinf floatBitsTo{Int,Uint} fma frexp ldexp
  {int,uint}BitsToFloat {pack,unpack}{Snorm2x16,Unorm2x16,Half2x16,Snorm4x8,Unorm4x8,Double2x32}
  outerProduct transpose determinant inverse texture{,Proj}{,Lod,Grad}{,Offset} texelFetch{,Offset}
  texture{Size,Samples,QueryLod,QueryLevels,Gather,GatherOffset,GatherOffsets} noise{1,2,3,4}
  {texture,shadow}{1D,2D,2DRect}{,Proj}{,Lod} ftransform bitCount find{LSB,MSB} uaddCarry usubBorrow
  bitfield{Extract,Insert,Reverse} {u,i}mulExtended {dFdx,dFdy,fwidth}{Fine,Coarse}
  interpolateAt{Centroid,Sample,Offset} image{Load,Store,Size,Samples} barrier groupMemoryBarrier
  memoryBarrier{,Buffer,Image,Shared,AtomicCounter}
  {atomic,imageAtomic}{Add,Min,Max,And,Or,Xor,Exchange,CompSwap} average averageRounded
  absoluteDifference {add,subtract}Saturate multiply32x16 count{Leading,Trailing}Zeros
]]

local CPP_KEYWORDS = [[
  alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t
  class compl const constexpr const_cast continue decltype default delete do double dynamic_cast
  else enum explicit export extern false float for friend goto if inline int long mutable namespace
  new noexcept not not_eq nullptr operator or or_eq private protected public register
  reinterpret_cast return short signed sizeof static static_assert static_cast struct switch
  template this thread_local throw true try typedef typeid typename typeof union unsigned using
  virtual void volatile wchar_t while xor xor_eq NULL
]]

local HLSL_KEYWORDS = CPP_KEYWORDS
  .. [[
  {bool,int,uint,dword,half,float,double,min16float,min10float}{,1,2,3,4}
  {min16int,min12int,min16uint}{,1,2,3,4}
  {bool,int,uint,half,float,double,min16float,min16int,min16uint}{1,2,3,4}x{1,2,3,4}
  {int,uint,float}{16,32,64}_t {Append,Consume,RW,}StructuredBuffer {RW,}{Buffer,ByteAddressBuffer}
  {RW,}Texture{1D,2D,3D,Cube,2DMS}{,Array} {Blend,DepthStencil,Rasterizer,Sampler}State
  {DepthStencil,RenderTarget}View SamplerComparisonState {Input,Output}Patch ConstantBuffer
  {Compile,Compute,Domain,Geometry,Hull,Pixel,Vertex}Shader {pixel,vertex}{shader,fragment}
  {Line,Point,Triangle}Stream asm_fragment cbuffer centroid column_major compile compile_fragment
  discard fxgroup globallycoherent groupshared in indices inout interface line lineadj linear matrix
  nointerpolation noperspective out packoffset pass Pass payload point precise primitives row_major
  sample sampler sampler{1D,2D,3D,CUBE,_state} shared snorm stateblock{,_state} string String
  tbuffer technique{,10,11} Technique texture{,1D,2D,3D,CUBE} Texture triangle{,adj} uniform unorm
  vector vertices decl
]]

local HLSL_BUILTINS = [[
  main {vert,frag,comp}_main stage_{input,output} abort abs {,a}{sin,cos,tan} atan2 {sin,cos,tan}h
  all any as{double,float,int,uint} ceil clamp countbits cross dd{x,y}{,_coarse,_fine} degrees
  determinant distance dot errorf exp exp2 f16tof32 f32tof16 faceforward firstbit{high,low} floor
  fma fmod frac frexp fwidth is{finite,inf,nan} ldexp length lerp log log10 log2 mad max min mod
  modf msad4 mul normalize pow printf radians rcp reflect refract reversebits round rsqrt saturate
  select sign sincos smoothstep sqrt step transpose trunc tex{1D,2D,3D,CUBE}{,bias,grad,lod,proj}
  {All,Device,Group}MemoryBarrier{,WithGroupSync}
  Interlocked{Add,And,CompareExchange,CompareStore,Exchange,Max,Min,Or,Xor}
]]

local CG_KEYWORDS = HLSL_KEYWORDS
  .. [[
  {fixed,cfloat,cint,char,uchar,short,ushort,long,ulong}{,1,2,3,4} fixed{1,2,3,4}x{1,2,3,4} emit get
  packed varying attribute foreach yield program samplerRECT textureRECT samplerBUF
]]

local CG_BUILTINS = HLSL_BUILTINS .. " inverse"

local MSL_KEYWORDS = CPP_KEYWORDS
  .. [[
  {,packed_}{bool,char,uchar,short,ushort,int,uint,long,ulong,half,float}{,2,3,4}
  {half,float}{2,3,4}x{2,3,4} {,u}int{8,16,32,64}_t size_t ptrdiff_t kernel vertex fragment compute
  constant device thread threadgroup threadgroup_imageblock ray_data object_data assert
  {CHAR,SCHAR,UCHAR,SHRT,USHRT,INT,UINT,LONG,ULONG}_{MAX,MIN} CHAR_BIT FP_ILOGB{0,NAN} INFINITY NAN
  {FLT,HALF,DBL}_{DIG,MANT_DIG,MAX_10_EXP,MAX_EXP,MIN_10_EXP,MIN_EXP,RADIX,MAX,MIN,EPSILON}
  MAX{FLOAT,HALF} HUGE_VAL{,F,H}
  M_{E,LOG2E,LOG10E,LN2,LN10,PI,PI_2,PI_4,1_PI,2_PI,2_SQRTPI,SQRT2,SQRT1_2}{,_F,_H}
]]

local MSL_BUILTINS = [[
  main main0 main0_{in,out} in out metal simd fast precise access sampler array array_ref vec matrix
  {texture,depth}{1d,2d,3d,cube,2d_ms}{,_array} texture_buffer bias level gradient{2d,3d,cube}
  min_lod_clamp component coord filter address mip_filter compare_func mem_flags memory_order
  uniform atomic{,_int,_uint,_bool} as_type abs absdiff {,a}{sin,cos,tan}{,h} atan2 {sin,cos,tan}pi
  sincos all any ceil clamp clz ctz copysign cross degrees determinant dfdx dfdy discard_fragment
  {distance,length}{,_squared} divide dot exp exp2 exp10 {extract,insert,reverse}_bits fabs
  faceforward fdim floor fma {,f}{max,min}{,3} {,f}median3 fmod fract frexp fwidth hadd rhadd ilogb
  is{finite,inf,nan,normal,ordered,unordered} ldexp log log2 log10 {mad,mul}{hi,24} {add,sub,mad}sat
  mix mod modf nextafter normalize popcount pow powr radians reflect refract rint rotate round rsqrt
  saturate select sign signbit smoothstep sqrt step transpose trunc threadgroup_barrier
]]

local WGSL_KEYWORDS = [[
  _ alias break case const const_assert continue continuing default diagnostic discard else enable
  false fn for if let loop override requires return struct switch true var while NULL Self abstract
  active alignas alignof as asm asm_fragment async attribute auto await become binding_array cast
  catch class co_await co_return co_yield coherent column_major common compile compile_fragment
  concept const_cast consteval constexpr constinit crate debugger decltype delete demote
  demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough filter
  final finally friend from fxgroup get goto groupshared highp impl implements import inline
  instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut mutable
  namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null
  nullptr of operator package packoffset partition pass patch pixelfragment precise precision
  premerge priv protected pub public readonly ref regardless register reinterpret_cast require
  resource restrict self set shared sizeof smooth snorm static static_assert static_cast std
  subroutine super target template this thread_local throw trait try type typedef typeid typename
  typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with
  writeonly yield
]]

--- WGSL lets a name hide its own, so these are the ones that the writer uses.
local WGSL_BUILTINS = [[
  main bool {f,i,u}32 vec{2,3,4}{,f,i,u} mat{2,3,4}x{2,3,4}f array atomic ptr function private
  workgroup uniform storage read write read_write sampler{,_comparison}
  texture_{,depth_,storage_}{,multisampled_}{1d,2d,3d,cube}{,_array}
  {r,rg,rgba}{8,16,32}{float,sint,uint,unorm,snorm} abs {,a}{sin,cos,tan}{,h} atan2 all any
  arrayLength bitcast ceil clamp countOneBits cross degrees determinant distance dot exp{,2}
  {extract,insert,reverse}Bits faceForward first{Leading,Trailing}Bit floor fma fract frexp
  inverseSqrt ldexp length log{,2} max min mix modf normalize pow radians reflect refract round
  select sign smoothstep sqrt step transpose trunc {dpdx,dpdy,fwidth}{,Coarse,Fine}
  {,un}pack{4x8,2x16}{snorm,unorm,float} {workgroup,storage,texture}Barrier
  texture{Dimensions,Load,Store,NumLayers,NumLevels,NumSamples,Gather,GatherCompare}
  textureSample{,Bias,Grad,Level,Compare,CompareLevel}
  atomic{Load,Store,Add,Sub,Max,Min,And,Or,Xor,Exchange,CompareExchangeWeak}
]]

---@param word string
---@param set table<string, true>
local function expand(word, set)
  local head, choices, tail = word:match("^(.-){(.-)}(.*)$")
  if not head then
    set[word] = true
    return
  end
  for choice in (choices .. ","):gmatch("(.-),") do
    expand(head .. choice .. tail, set)
  end
end

---@param text string
---@return table<string, true>
local function set_of(text)
  local set = {}
  for word in text:gmatch("%S+") do
    expand(word, set)
  end
  return set
end

local LISTS = {
  glsl = { GLSL_KEYWORDS, GLSL_BUILTINS },
  essl = { GLSL_KEYWORDS, GLSL_BUILTINS },
  essl100 = { ESSL_100_KEYWORDS, ESSL_100_BUILTINS },
  hlsl = { HLSL_KEYWORDS, HLSL_BUILTINS },
  cg = { CG_KEYWORDS, CG_BUILTINS },
  wgsl = { WGSL_KEYWORDS, WGSL_BUILTINS },
  msl = { MSL_KEYWORDS, MSL_BUILTINS },
}

---@param language string
---@param version integer
---@return table<string, true> keywords which nothing may be called
---@return table<string, true> builtins which only a member may be called
function words.reserved(language, version)
  local lists = LISTS[language .. version] or LISTS[language]
  return set_of(lists[1]), set_of(lists[2])
end

return words
