---@meta luafx.core.writer
--- A binary writer. A number that does not fit its type raises an error.
local writer = {}

---@alias lfx.NumberType "u8"|"u16"|"u32"|"u64"|"i8"|"i16"|"i32"|"i64"|"f32"|"f64"
---@alias lfx.WriteNumbers fun(self: lfx.Writer, ...: number): lfx.Writer

---@class lfx.Writer
---@field u8 lfx.WriteNumbers
---@field u16 lfx.WriteNumbers
---@field u32 lfx.WriteNumbers
---@field u64 lfx.WriteNumbers
---@field i8 lfx.WriteNumbers
---@field i16 lfx.WriteNumbers
---@field i32 lfx.WriteNumbers
---@field i64 lfx.WriteNumbers
---@field f32 lfx.WriteNumbers
---@field f64 lfx.WriteNumbers
local Writer = {}

---@param byte_order? "little"|"big" little by default
---@return lfx.Writer
function writer.new(byte_order) end

---@param bytes string
---@return lfx.Writer
function Writer:bytes(bytes) end

--- The text and a NUL.
---@param text string
---@return lfx.Writer
function Writer:string(text) end

--- Pads to a multiple of `alignment`.
---@param alignment integer
---@param fill integer? a byte; 0 by default
---@return lfx.Writer
function Writer:align(alignment, fill) end

--- How many bytes are written.
---@return integer
function Writer:offset() end

--- Leaves room for a number that `patch` must fill in.
---@param type lfx.NumberType? u32 by default
---@return integer offset
function Writer:reserve(type) end

---@param offset integer from `reserve`
---@param value number? by default the current offset
---@return lfx.Writer
function Writer:patch(offset, value) end

--- Writes one lz4 block, as LZ4_decompress_safe reads it.
---@param bytes string
---@param level integer? from 1 to 12; 9 by default
---@return integer size of the block
function Writer:lz4(bytes, level) end

---@return string bytes
function Writer:result() end

--- Makes missing folders, writes under a temporary name and renames. A file that already holds
--- these bytes is left untouched.
---@param path string
---@return ("written"|"unchanged")?
---@return string? problem
function Writer:save(path) end

return writer
