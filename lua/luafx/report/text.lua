--- An lfx.Comparison for the terminal or a CI log.
local tables = require("luafx.util.tables")
local wording = require("luafx.log.wording")

local text = {}

local LEADS = { new = "new", removed = "removed", broken = "does not build" }

---@param before integer
---@param after integer
---@param noun string
---@return string
local function growth(before, after, noun)
  local sign, difference = after < before and "-" or "+", wording.grouped(math.abs(after - before))
  return ("%s (%s%s)"):format(wording.counted(after, noun), sign, difference)
end

---@param change lfx.Change
---@return string
local function line_of(change)
  local parts, counts = { LEADS[change.status] }, {}
  if change.variants then
    local bound = change.is_lower_bound and "more than " or ""
    table.insert(parts, bound .. growth(change.variants_before, change.variants, "variant"))
  end
  for _, kind in ipairs(change.status == "changed" and { "new", "changed" } or {}) do
    local count = change[kind .. "_variants"]
    counts[#counts + 1] = count > 0 and wording.grouped(count) .. " " .. kind or nil
  end
  local remarks = table.concat(tables.joined(counts, change.notes), ", ")
  parts[#parts + 1] = remarks ~= "" and remarks or nil
  return ("  %s: %s"):format(change.name, table.concat(parts, "; "))
end

---@param whole lfx.Comparison
---@return string
function text.comparison(whole)
  local before, after, totals = whole.before, whole.after, "no totals until every effect builds"
  if after then
    totals = growth(before.variants, after.variants, "variant")
      .. (after.bytes and ", " .. growth(before.bytes, after.bytes, "byte") or "")
  end
  local lines = { ("%s, against %s: %s"):format(whole.platform, whole.name, totals) }
  for _, change in ipairs(whole.effects) do
    lines[#lines + 1] = change.status ~= "same" and line_of(change) or nil
  end
  lines[2] = lines[2] or "  no effect has changed"
  for i, line in ipairs(lines) do
    lines[i] = line:gsub("[\0-\31\127]", "?") .. "\n"
  end
  return table.concat(lines)
end

return text
