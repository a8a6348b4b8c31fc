---@meta luafx.core.compile
--- Compiles a shader's variants and links them. Variants and resources count from 1.
local compile = {}

---@class lfx.Threads
---@field jobs integer? by default one a core
---@field progress fun(done: integer, count: integer, step: string?)?

---@class lfx.ProgramOptions
---@field vulkan integer? the minor version
---@field direct_reason string? compile every variant on its own, and say that this is why
---@field rewrites lfx.Rewrite[]?
---@field epilogue string? statements that run whenever the entry point returns, or emits a vertex
---@field flip_y boolean? this and the next do what `epilogue` does, for supplied modules
---@field depth_change "halve"|"double"?
---@field front_end lfx.CompilerTask? what supplies them
---@field position_matrix string? by which each gl_Position of a mesh shader is multiplied
---@field flips_winding boolean? of the triangles that tessellation makes
---@field prefers_registers boolean? in HLSL, to `[[vk::binding]]`
---@field aligns_uniforms boolean? a cbuffer that std140 cannot describe is read as words
---@field initialisers table<string, string>? for the uniforms that have none of their own
---@field only integer? compile this variant and no other
---@field with_lines boolean? modules have OpLine, for `fault_at`; needs a direct compile

--- A resource as the source has it.
---@class lfx.SourceResource
---@field kind lfx.ResourceKind
---@field name string
---@field is_hlsl boolean? then an input's or output's name is a semantic, and a slot is a register
---@field code_name string as the module has it
---@field note string? from a rewrite
---@field set integer? if the source gives one
---@field slot integer? if the source gives one
---@field slot_count integer locations, or the elements of an array of descriptors
---@field is_loose boolean the block of loose uniforms
---@field is_flat boolean
---@field is_relaxed boolean mediump or lowp
---@field shares_slot boolean it has a component or an index
---@field access string? this and the next two are as in lfx.Resource
---@field image_format string?
---@field blend_index integer?
---@field field lfx.Field

--- The positions of the resources that a variant has.
---@class lfx.Interface: integer[]
---@field workgroup integer[]?
---@field unusual integer? stands for its capabilities and modes, if they go past the common ones

---@class lfx.CompileFault: lfx.Fault
---@field is_in table<integer, true> by variant

---@class lfx.Described
---@field resources lfx.SourceResource[] of all the variants; a name may have several versions
---@field interfaces lfx.Interface[]
---@field interface_of integer[] by variant; 0 for one with errors
---@field faults lfx.CompileFault[]
---@field compilations integer
---@field blame lfx.Fault? the line that kept the variants from sharing, if they shared poorly
---@field is_compiled table<integer, true> by variant; the others are made of their pieces
---@field direct table<string, integer> how many variants did not share, by reason

--- All the variants of one shader. Close it to free its memory.
---@class lfx.Program
local Program = {}

---@param job lfx.Job
---@param shader integer
---@param options lfx.ProgramOptions
---@return lfx.Program
function compile.new_program(job, shader, options) end

--- Whether the shader's live code has this word under any keys.
---@param job lfx.Job
---@param shader integer
---@param word string
---@return boolean
function compile.mentions(job, shader, word) end

---@class lfx.DeclaredUniform
---@field name string
---@field is_initialised boolean
---@field text string? the initialiser, unless it depends on keys or on the rest of the shader
---@field has_location boolean
---@field declared lfx.Set
---@field live lfx.Set

--- The shader's declarations of loose uniforms, dead ones included.
---@param job lfx.Job
---@param shader integer
---@param only_initialised boolean
---@return lfx.DeclaredUniform[]
function compile.uniforms(job, shader, only_initialised) end

--- Compiles on all cores.
---@param programs lfx.Program[]
---@param options lfx.Threads
function compile.run(programs, options) end

--- Starts glslang on another thread, until the result is closed. Nil for an unknown version.
---@param version string? nil for HLSL
---@param vulkan integer
---@return userdata?
function compile.warm_up(version, vulkan) end

--- Equal digests mean the same variants, with the same live code, in the same order.
---@return string
function Program:digest() end

---@return lfx.Described
function Program:describe() end

--- For each variant, the names of the loose uniforms that it reads, each between spaces.
---@return string[]
function Program:loose_read() end

--- An error at the declaration of a name, or at a line that an OpLine gives.
---@param variant integer
---@param name_or_line string|integer
---@param message string
---@return lfx.Fault
function Program:fault_at(variant, name_or_line, message) end

--- Makes a module of each listed variant, with the slots at the same position in `layouts`.
---@param variants integer[]
---@param layouts table<integer, { set: integer, slot: integer? }>[] each by resource
---@param options lfx.Threads
---@return lfx.Variant[] without reflection
---@return string[] pieces
function Program:link(variants, layouts, options) end

--- Compiles each listed variant directly, and compares that with the module given for it.
---@param variants integer[]
---@param codes string[]
---@param options lfx.Threads
---@return table<integer, string> differences by position
function Program:compare(variants, codes, options) end

---@class lfx.SuppliedMessage
---@field text string
---@field help string?
---@field is_warning boolean?
---@field line integer? in the variant's `source`
---@field column integer?

--- Gives a variant what another compiler made of it, in place of glslang.
---@param variant integer
---@param spirv string?
---@param messages lfx.SuppliedMessage[]? nil leaves the variant out
function Program:supply(variant, spirv, messages) end

---@param variant integer
---@return string? spirv as `supply` gave it
function Program:supplied(variant) end

return compile
