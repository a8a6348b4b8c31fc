--- Base64, for bytes inside a page.
local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

--- Two digits for each twelve bits.
local PAIRS = {}
for bits = 0, 4095 do
  local high, low = (bits >> 6) + 1, (bits & 63) + 1
  PAIRS[bits] = DIGITS:sub(high, high) .. DIGITS:sub(low, low)
end

---@param bytes string
---@return string
return function(bytes)
  local parts, padded = {}, bytes .. "\0\0\0\0\0"
  for at = 1, #bytes, 6 do
    local bits = string.unpack(">I6", padded, at)
    parts[#parts + 1] = PAIRS[bits >> 36]
      .. PAIRS[bits >> 24 & 4095]
      .. PAIRS[bits >> 12 & 4095]
      .. PAIRS[bits & 4095]
  end
  return table.concat(parts):sub(1, (#bytes * 4 + 2) // 3) .. ("="):rep(-#bytes % 3)
end
