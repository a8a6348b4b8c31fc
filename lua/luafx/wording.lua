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

return wording
