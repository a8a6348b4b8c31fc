--- Puts bulky data into the page: compressed, as text. page/packed.js gets it out again.
local base64 = require("luafx.util.base64")
local writer = require("luafx.core.writer")

local packing = {}

--- Higher levels would hold a watched page up, for little gain.
local LZ4_LEVEL = 4

---@alias lfx.Packed { size: integer, lz4: string }

---@param bytes string
---@return lfx.Packed
function packing.bytes(bytes)
  local out = writer.new()
  out:lz4(bytes, LZ4_LEVEL)
  return { size = #bytes, lz4 = base64(out:result()) }
end

---@param list integer[]
---@return lfx.Packed
function packing.integers(list)
  local parts = {}
  for i, number in ipairs(list) do
    parts[i] = string.pack("<i4", number)
  end
  return packing.bytes(table.concat(parts))
end

--- Strings end to end, and where each starts; one more number ends the last.
---@param list string[]
---@return { bytes: lfx.Packed, starts: lfx.Packed }
function packing.strings(list)
  local starts = { 0 }
  for i, text in ipairs(list) do
    starts[i + 1] = starts[i] + #text
  end
  return { bytes = packing.bytes(table.concat(list)), starts = packing.integers(starts) }
end

return packing
