--- A bundle's tables while they are filled, and the file that holds them.
--- core/runtime/format.h has the same layout for the reader.
local stage_list = require("luafx.util.stages")
local store = require("luafx.core.store")
local writer = require("luafx.core.writer")

local tables = {}

local MAGIC, OPTIMIZED, UNSHARED = "\137FXB\r\n\26\n", 1, 2
local FORMAT_AT, ABOUT_AT, ABOUT_SIZE = 9, 25, 12 -- in the header; see `seal`

--- In the directory's order, with the bytes of a record, less its words for the stages.
local LAYOUT = {
  { "strings", 1 },
  { "raw_bytes", 1 },
  { "packed_bytes", 1 },
  { "piece_lists", 1 },
  { "nodes", 4 },
  { "effects", 24 },
  { "keys", 24 },
  { "values", 16 },
  { "techniques", 8 },
  { "passes", 20, has_stages = true },
  { "stages", 20 },
  { "reads", 8 },
  { "states", 96 },
  { "variants", 8 },
  { "codes", 20 },
  { "raw_pieces", 4 },
  { "packed_pieces", 16 },
  { "reflections", 36 },
  { "resource_lists", 4 },
  { "resources", 64 },
  { "fields", 68 },
  { "member_lists", 4 },
  { "numbers", 8 },
  { "effect_infos", 64 },
  { "variables", 24 },
  { "ties", 8 },
  { "technique_infos", 44 },
  { "string_lists", 4 },
  { "diagram_lists", 4 },
  { "unread_loose", 4 },
  { "programs", 12, has_stages = true },
  { "setups", 12 },
  { "layers", 44 },
  { "light_uses", 16 },
}

tables.NONE = 0xFFFFFFFF

local word_formats = setmetatable({}, {
  __index = function(formats, count)
    formats[count] = "<" .. ("I4"):rep(count)
    return formats[count]
  end,
})

---@param ... integer
---@return string
function tables.words(...)
  return word_formats[select("#", ...)]:pack(...)
end

--- From names to their numbers in a C enumeration.
---@param names string[]
---@return table<string, integer>
function tables.enumeration(names)
  local numbers = {}
  for position, name in ipairs(names) do
    numbers[name] = position - 1
  end
  return numbers
end

---@class lfx.BundleTable
---@field stride integer
---@field count integer
---@field chunks string[]
---@field known table<string, integer>
local Table = {}
Table.__index = Table

---@param bytes string a run of records
---@return integer first from 0
---@return integer count
function Table:append(bytes)
  local first, count = self.count, #bytes // self.stride
  assert(count * self.stride == #bytes, "a record has the wrong size")
  self.chunks[#self.chunks + 1], self.count = bytes, first + count
  return first, count
end

---@param bytes string all of its records
function Table:replace(bytes)
  self.chunks, self.count, self.known = {}, 0, {}
  self:append(bytes)
end

--- Adds a run of records, unless the same run was added before.
---@param bytes string
---@return integer first from 0
---@return integer count
function Table:add(bytes)
  self.known[bytes] = self.known[bytes] or self:append(bytes)
  return self.known[bytes], #bytes // self.stride
end

--- Adds the record that `encode` gives for each item.
---@generic T
---@param items T[]
---@param encode fun(item: T, position: integer): string
---@return string range two words
function Table:range(items, encode)
  local records = {}
  for position = 1, #items do
    records[position] = encode(items[position], position)
  end
  return tables.words(self:add(table.concat(records)))
end

---@class lfx.BundleTables
---@field format integer
---@field stage_names lfx.StageName[] those that the format has room for
---@field [string] lfx.BundleTable
local Tables = {}
Tables.__index = Tables

---@param format integer
---@return lfx.BundleTables
function tables.new(format)
  local count = format == 1 and stage_list.IN_FORMAT_1 or #stage_list.NAMES
  local all = { format = format, stage_names = table.move(stage_list.NAMES, 1, count, 1, {}) }
  for _, entry in ipairs(LAYOUT) do
    local stride = entry[2] + (entry.has_stages and 4 * count or 0)
    all[entry[1]] = setmetatable({ stride = stride, count = 0, chunks = {}, known = {} }, Table)
  end
  return setmetatable(all, Tables)
end

---@param text string
---@return integer offset
function Tables:string(text)
  return (self.strings:add(text .. "\0"))
end

--- The tables of a bundle that this luafx wrote, and the words of its header that `seal` takes.
---@param bytes string
---@return lfx.BundleTables
---@return string about
function tables.of_file(bytes)
  local all, at = tables.new((("<I4"):unpack(bytes, FORMAT_AT))), ABOUT_AT + ABOUT_SIZE + 4
  for _, entry in ipairs(LAYOUT) do
    local offset, count = ("<I4I4"):unpack(bytes, at)
    at = at + 12
    all[entry[1]]:append(bytes:sub(offset + 1, offset + count * all[entry[1]].stride))
  end
  return all, bytes:sub(ABOUT_AT, ABOUT_AT + ABOUT_SIZE - 1)
end

---@param about lfx.BundleOptions
---@return string bytes
function Tables:file(about)
  local flags = (about.optimized and OPTIMIZED or 0) | (about.shared == false and UNSHARED or 0)
  return self:seal(tables.words(flags, self:string(about.platform), self:string(about.language)))
end

---@param about string the header's flags, platform and language
---@return string bytes
function Tables:seal(about)
  local out <close> = writer.new()
  out:bytes(MAGIC):u32(self.format)
  local size, checksum = out:reserve("u32"), out:reserve("u64")
  out:bytes(about):u32(#LAYOUT)
  local offsets = {}
  for position, entry in ipairs(LAYOUT) do
    offsets[position] = out:reserve("u32")
    out:u32(self[entry[1]].count, self[entry[1]].stride)
  end
  for position, entry in ipairs(LAYOUT) do
    out:align(4):patch(offsets[position]):bytes(table.concat(self[entry[1]].chunks))
  end
  out:patch(size):patch(checksum, 0)
  return out:patch(checksum, store.checksum(out:result())):result()
end

return tables
