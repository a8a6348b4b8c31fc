--- Numbers as people read them.
local wording = {}

--- With commas between the thousands. A count too large to be exact is rounded.
---@param count number
---@return string
function wording.grouped(count)
  if count > 2 ^ 53 then return ("%.3g"):format(count) end
  return (("%.0f"):format(count):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", ""))
end

---@param count number
---@param noun string
---@return string
function wording.counted(count, noun)
  return ("%s %s%s"):format(wording.grouped(count), noun, count == 1 and "" or "s")
end

--- "900 bytes", "12.5 KB", "1.7 MB"
---@param bytes integer
---@return string
function wording.size(bytes)
  if bytes < 1024 then return wording.counted(bytes, "byte") end
  local is_large = bytes >= 1 << 20
  local tenths = math.floor(bytes * 10 / (is_large and 1 << 20 or 1024) + 0.5)
  return ("%d.%d %s"):format(tenths // 10, tenths % 10, is_large and "MB" or "KB")
end

---@param blame lfx.Blame
---@return string
function wording.blame(blame)
  return ("%s:%s: %s variants took %s compilations: %s"):format(
    blame.file,
    blame.line or 1,
    wording.grouped(blame.variants),
    wording.grouped(blame.compilations),
    blame.message
  )
end

return wording
