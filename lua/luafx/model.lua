---@meta
--- The values that pass between the steps of a build:
---
---   effect file, project, recipe -> lfx.Target -> lfx.Search -> lfx.Built -> a bundle
---
--- Positions count from 1. A path opens from the working folder, and is how diagnostics name it.

---@alias lfx.StageName string one of luafx.util.stages
---@alias lfx.Value boolean|number|string a key's value as it is written in Keys

---@class lfx.Place
---@field file string?
---@field line integer?
---@field column integer? in bytes
---@field length integer?

---@class lfx.Diagnostic: lfx.Place
---@field severity? "error"|"warning" the log fills it in
---@field message string
---@field name string? a warning's name
---@field included_from lfx.Place[]? the innermost first
---@field effect string?
---@field platform string?
---@field when string? the keys under which it happens: "FOAM=false"
---@field variants integer? how many variants have it
---@field of integer? among how many
---@field help string?
---@field requests lfx.Positions[]? of usage lists, without which there would be no such error

--- A target: one effect on one platform, as plain data. Domains are applied, files are found,
--- and functions of the keys have been run.
---@class lfx.Target
---@field name string
---@field file string
---@field platform string
---@field keys lfx.Key[] sorted by name
---@field forbidden lfx.Where[] the constraints; an assignment that matches any is not allowed
---@field rule_places lfx.Place[]? for each of `forbidden`, where its rule is written
---@field exclusive { where: lfx.Where, place: lfx.Place }[] no two keys of one may both match
---@field shared integer[]? if given, only the defaults and `requests` are built, each also at so
--- many of every key's first positions
---@field usual table<integer, integer>? where requests add values to a key, how many it had before
---@field requests lfx.Positions[]? what the usage lists ask for, sorted and distinct
---@field techniques lfx.Technique[] those that the platform can run, the highest priority first
---@field is_partial boolean? some techniques are left out
---@field shader_files string[]? of all its techniques, even those
---@field variables lfx.Variable[]?
---@field ties table<string, string>? from a key's name to a variable's
---@field tie_places table<string, lfx.Place>?
---@field lights integer? the promise, if it is written
---@field lights_place lfx.Place?
---@field fallback string? an effect that the platform has
---@field fallback_place lfx.Place?
---@field compose table<string, string> paths
---@field readable lfx.Readable empty for a caller's own shader
---@field source_filter lfx.SourceFilter? the only field that is not plain data
---@field search_folders string[] where includes are looked for, after the including file's folder
---@field version string
---@field missing_extensions table<lfx.StageName, string>? whose macros stay undefined
---@field limit integer
---@field budget lfx.Budget?

---@alias lfx.Budget table<"variants"|"bytes", { most: integer, place: lfx.Place }>

--- A number or a choice also has one position past its values, which stands for all other values.
---@class lfx.Key
---@field name string
---@field kind "flag"|"number"|"choice"
---@field values lfx.Value[] the built ones, then those that are known but not built
---@field built integer how many are built
---@field default integer a built position
---@field place lfx.Place

--- For some keys, the positions that match. The other keys may be anything.
---@alias lfx.Where table<string, integer[]>

--- One outcome of something that may depend on keys. The cases of one thing do not overlap, name
--- built positions only, and together cover all built assignments. A case reads the keys that it
--- names, so a constant is one case with an empty `where`.
---@class lfx.Case
---@field where lfx.Where
---@field value any

--- It has one of `numbers`, `texture` and `alias`.
---@class lfx.Variable
---@field name string
---@field numbers number[]?
---@field texture string?
---@field alias string? the variable whose value it takes
---@field place lfx.Place

---@class lfx.Setup
---@field name string
---@field layers lfx.Layer[]

---@class lfx.Layer
---@field name string
---@field effect string?
---@field lights integer?
---@field max_passes integer?
---@field additive boolean
---@field keys table<string, lfx.Value>
---@field variables lfx.Variable[]
---@field states lfx.States
---@field replaces integer the groups of `states` that count, as bits

---@class lfx.Technique
---@field name string?
---@field priority integer?
---@field need lfx.Case[]? of booleans
---@field capabilities string[]? those that the device must list
---@field max_passes integer?
---@field place lfx.Place? nil if the effect writes no techniques
---@field passes lfx.Pass[]

---@class lfx.Pass
---@field lights integer? the most at once, if it is written
---@field stages table<lfx.StageName, lfx.Stage>
---@field states lfx.Case[] of lfx.States

---@alias lfx.SourceLanguage "glsl"|"hlsl"

---@class lfx.Stage
---@field file string
---@field spelled string the path as the effect has it, with "/"
---@field entry string
---@field language lfx.SourceLanguage
---@field defines lfx.Define[] they apply in order, after the keys; luafx's own are among them

---@class lfx.Define
---@field name string may have parameters: "SQUARE(x)"
---@field cases lfx.Case[] of macro text, or false for undefined
---@field gives_text boolean? whether it is a function that returns a string

--- The fields and numbers of lfx_states in luafx.h.
---@class lfx.States
---@field blend boolean
---@field color_blend { source: integer, destination: integer, op: integer }
---@field alpha_blend { source: integer, destination: integer, op: integer }
---@field color_mask integer
---@field cull integer
---@field depth_test boolean
---@field depth_write boolean
---@field depth_compare integer
---@field stencil boolean
---@field stencil_reference integer
---@field stencil_read_mask integer
---@field stencil_write_mask integer
---@field stencil_front { compare: integer, fail: integer, depth_fail: integer, pass: integer }
---@field stencil_back { compare: integer, fail: integer, depth_fail: integer, pass: integer }

--- One effect on one platform, finished, as plain data: what a recipe's `write` gets.
---@class lfx.Built
---@field name string
---@field keys lfx.Key[]
---@field nodes lfx.PackedNodes|lfx.Node[] of all its diagrams, children first; `write` gets a list
---@field requests lfx.Positions[]? as the target has them
---@field allowed lfx.Diagram leaf 0 where a constraint forbids the assignment, else 1
---@field techniques lfx.BuiltTechnique[]
---@field variables lfx.Variable[]? these five are added once all the effects are built
---@field ties table<string, string>?
---@field fallback string?
---@field lights integer? the promise
---@field declared_uniforms string[]? the loose uniforms that its sources use, in any branch

---@class lfx.BuiltTechnique
---@field name string?
---@field priority integer?
---@field need lfx.Diagram? leaf 0 where the keys rule it out
---@field capabilities string[]?
---@field max_passes integer?
---@field passes lfx.BuiltPass[]

--- From an assignment to a number. At least 0: that leaf. Below 0: the node `nodes[-diagram]`.
---@alias lfx.Diagram integer

---@class lfx.Node
---@field key integer
---@field children lfx.Diagram[] one for each of the key's positions

--- Picks from a list. A request misses if a key has an unbuilt value and its `reads` gives 1, or
--- else if `root` gives 0.
---@class lfx.Selector
---@field root lfx.Diagram
---@field reads { key: integer, where: lfx.Diagram }[] sorted by key

---@class lfx.BuiltPass
---@field lights lfx.Diagram? how many its variants hold; nil if it takes none
---@field most_lights integer? whatever the other keys are
---@field can_repeat boolean? for more lights
---@field light_uses { kind: lfx.LightUseKind, name: string, room: lfx.Diagram }[]?
---@field stages table<lfx.StageName, lfx.BuiltStage>
---@field states { selector: lfx.Selector, values: lfx.States[] }

---@class lfx.BuiltStage
---@field spelled string the shader's path as the effect has it
---@field selector lfx.Selector
---@field variants lfx.Variant[]
---@field pieces string[] the code that the variants are joined from

---@class lfx.Variant
---@field pieces string positions in the stage's pieces, in order, each packed as "=I4"
---@field size integer of the joined code
---@field hash integer 64 bits, of the joined code, whatever the numbers of its ids
---@field reflection lfx.Reflection
---@field loose_read string? the loose uniforms that it reads, if any, each between spaces

--- Variants share these tables, and the ones inside them, wherever they are equal.
---@class lfx.Reflection
---@field resources lfx.Resource[] sorted by kind, in the order of luafx.h, then by name
---@field constants lfx.Resource[]? for specialisation; `slot` is the id
---@field workgroup integer[]? of a compute shader

---@alias lfx.ResourceKind
---| "input" | "output" | "uniform_block" | "storage_block" | "push_constants" | "sampler"
---| "texture" | "sampler_state" | "image" | "subpass_input" | "acceleration_structure"
---| "specialization_constant"

--- As lfx_resource in luafx.h.
---@class lfx.Resource
---@field kind lfx.ResourceKind
---@field name string
---@field api_name string
---@field is_loose boolean? the block of loose uniforms; a bundle does not keep this
---@field is_hlsl boolean? this and the next are as in lfx.SourceResource; not in a bundle
---@field code_name string?
---@field set integer
---@field slot integer? nil for push constants
---@field given integer? the slot that the source or the project gave; not in a bundle
---@field slot_count integer
---@field note string? an attribute's corner table: "quad_strip" or "quad_batch"
---@field access ("read"|"write"|"none")? of storage, unless it allows both
---@field image_format string?
---@field blend_index integer? of an output, unless it is 0
---@field binding_type string? this and the next four are for WebGPU's bind group layouts
---@field view_dimension string?
---@field texel_format string?
---@field sampler_type string?
---@field sampler_slot integer?
---@field field lfx.Field

--- As lfx_field in luafx.h.
---@class lfx.Field
---@field name string
---@field api_name string? only where it differs from `name`
---@field type string
---@field scalar "opaque"|"struct"|"bool"|"int"|"uint"|"float"
---@field bits integer
---@field rows integer
---@field columns integer
---@field array_length integer 0: no array. -1: sized by the buffer
---@field offset integer
---@field size integer
---@field array_stride integer
---@field matrix_stride integer
---@field row_major boolean
---@field members lfx.Field[]?
---@field default number[]?
