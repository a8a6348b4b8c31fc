---@meta luafx.core.cross
--- From SPIR-V to source text. The tables mirror the structs of core/cross/cross.h.
local cross = {}

---@alias lfx.IndexKind "any"|"loop"|"constant"

---@class lfx.TextRule
---@field find string
---@field when string?
---@field replace string?
---@field feature string?

---@class lfx.DialectDescription
---@field language "glsl"|"essl"|"hlsl"|"msl"|"cg"|"wgsl"
---@field version integer?
---@field ios boolean?
---@field flip_y boolean?
---@field depth_change ("keep"|"halve"|"double")?
---@field declares_origin boolean?
---@field no_switch boolean?
---@field no_break boolean?
---@field no_component_stores boolean?
---@field marks_loops boolean?
---@field no_array_values boolean?
---@field vec4_outputs boolean?
---@field indices table<"samplers"|"blocks"|"uniforms"|"outputs"|"others", lfx.IndexKind>?
---@field keywords table<string, true>?
---@field builtins table<string, true>?
---@field struct_depth integer?
---@field name_length integer?
---@field most_varyings integer?
---@field sampler_offset integer?
---@field kept table<string, true>?
---@field dropped table<string, true>?
---@field extensions table<string, true>?
---@field lowerings table<string, string>?
---@field attribute_semantics string[]?
---@field text_rules lfx.TextRule[]?

---@class lfx.LinkedVarying
---@field name string? in place of the source's
---@field highp boolean?
---@field qualifiers integer?
---@field scalar string?

---@class lfx.Linkage
---@field flattened table<string, true>?
---@field bools table<string, true>?
---@field highp table<string, true>?
---@field bindings table<string, integer>?
---@field defaults table<string, string>?
---@field semantics table<string, string>? of the attributes in HLSL, by location
---@field uses table<string, integer>?
---@field states_bindings boolean?
---@field instances_from_zero boolean?
---@field keeps_clip_space boolean? a later stage converts it
---@field marks_lines boolean? "#line" stands before each statement that has an OpLine
---@field renamed table<string, string>? blocks and samplers that have another name in this stage
---@field inputs lfx.LinkedVarying[]? the first is at location 0
---@field outputs lfx.LinkedVarying[]?
---@field pad_varyings boolean?

---@class lfx.CrossFault
---@field feature string
---@field detail string?
---@field line integer 0 if it is not known

---@class lfx.Crossed
---@field code string? nil if there are faults
---@field faults lfx.CrossFault[]?
---@field has_clash boolean whether a function's text depends on the rest of the module

---@class lfx.Dialect
local Dialect = {}

--- Runs on all cores. The modules must be valid.
---@param linkages lfx.Linkage[] one for each module
---@param modules string[]
---@param options { jobs: integer?, progress: fun(done: integer, count: integer)? }
---@return lfx.Crossed[]
function Dialect:translate(linkages, modules, options) end

--- The identifier that the text has for a name of the source.
---@param name string
---@param is_member boolean?
---@return string
function Dialect:name(name, is_member) end

---@param description lfx.DialectDescription
---@return lfx.Dialect
function cross.dialect(description) end

--- See lfx_cross_survey.
---@param modules string[]
---@param options { jobs: integer? }
---@return string[]
function cross.survey(modules, options) end

--- The hash of a translation, which ignores the numbers of its locals and the order of its
--- declarations.
---@param text string
---@return integer
function cross.hash(text) end

--- Has glslang check text by OpenGL's rules.
---@param stage lfx.StageName
---@param texts string[]
---@param options { jobs: integer? }
---@return string[] problems "" for each that is valid
function cross.check_glsl(stage, texts, options) end

--- A line "NAME BITS" for each texture, sampler and image: what the code does with it.
---@param pieces string all those of a linked stage, one after the other
---@return string
function cross.uses(pieces) end

return cross
