---@meta luafx.core.runtime
--- Reads bundles and descriptors through the C runtime. A call that fails returns nil, a message,
--- an lfx.ResultName, and the name of the key at fault if there is one.
---@class lfx.Runtime
---@field quad_strip number[][] the corners of a four-vertex strip
---@field quad_batch number[][] the corners of a batched sprite
local runtime = {}

---@alias lfx.ResultName
---| "not_a_bundle" | "newer_format" | "truncated" | "bad_checksum" | "malformed"
---| "no_such_effect" | "no_such_key" | "no_such_pass" | "no_such_stage" | "bad_value"
---| "miss_forbidden" | "miss_value" | "miss_variant"

--- Hits share their reflection tables, so do not change them.
---@class lfx.Hit
---@field code string
---@field hash integer
---@field index integer in the bundle, from 0
---@field reflection lfx.Reflection
---@field states lfx.States? of a look-up; nil if the states alone miss

---@class lfx.Bundle
local Bundle = {}

---@param bytes string
---@return lfx.Bundle?
---@return string? message
---@return lfx.ResultName?
function runtime.open(bytes) end

--- Reads an .fxd file, giving the fields of lfx_descriptor in luafx.h.
---@param bytes string
---@return table<string, boolean|string>?
---@return string? message
---@return lfx.ResultName?
function runtime.descriptor(bytes) end

---@return string
function Bundle:platform() end

---@return string
function Bundle:language() end

---@return boolean
function Bundle:is_optimized() end

---@return boolean
function Bundle:is_shared() end

---@return string[] names sorted
function Bundle:effects() end

---@param effect string
---@return lfx.Key[]? keys without places
---@return string? message
function Bundle:keys(effect) end

--- The effect as it was encoded, but each variant is its index, and stages have no pieces or path.
---@param effect string
---@return table?
---@return string? message
function Bundle:tables(effect) end

--- By name. A layer's `keys` is a list of names and values in turn.
---@return table<string, { layers: table[] }>
function Bundle:setups() end

---@param variant integer its index
---@param member integer of its block Globals, from 1
---@return boolean
function Bundle:reads_loose(variant, member) end

--- A miss's message begins with the request's name.
---@param effect string
---@param stage lfx.StageName
---@param keys table<string, lfx.Value>? a string is a value as it is typed
---@param technique integer? from 1
---@param pass integer? from 1
---@return lfx.Hit?
---@return string? message
---@return lfx.ResultName?
---@return string? key
function Bundle:lookup(effect, stage, keys, technique, pass) end

---@param effect string
---@param keys table<string, lfx.Value>?
---@param technique integer?
---@param pass integer?
---@return lfx.States?
---@return string? message
---@return lfx.ResultName?
---@return string? key
function Bundle:states(effect, keys, technique, pass) end

--- The smallest built number that is at least `wanted`.
---@param effect string
---@param key string
---@param wanted number
---@return number?
---@return string? message
---@return lfx.ResultName?
function Bundle:round_up(effect, key, wanted) end

---@return integer
function Bundle:variant_count() end

---@param index integer from 0
---@return lfx.Hit?
---@return string? message
function Bundle:variant(index) end

--- As lfx_register_range.
---@class lfx.RegisterRange
---@field kind "t"|"u"|"b"|"s"|"root_constants"
---@field name string
---@field number integer
---@field space integer
---@field count integer -1 for no end; of root constants, 32-bit values
---@field visibility string as D3D12_SHADER_VISIBILITY names it, such as "all" or "pixel"

--- What a root signature for these variants needs. It makes sense only for Direct3D.
---@param variants table<lfx.StageName, integer> each one's `index`
---@return lfx.RegisterRange[]
function Bundle:registers(variants) end

return runtime
