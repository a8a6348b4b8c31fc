--- An lfx.Explanation for the terminal.
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")
local wording = require("luafx.log.wording")

local counted, grouped = wording.counted, wording.grouped

local text = {}

--- Of each key's places, unless it is the key that was asked about.
local MOST_LINES, WIDEST = 4, 200

---@param whole lfx.Explanation
---@return string
local function heading(whole)
  local variants = (whole.is_lower_bound and "more than " or "")
    .. counted(whole.variants, "variant")
  local parts = { counted(whole.combinations, "combination"), variants }
  if whole.bytes then table.insert(parts, wording.size(whole.bytes)) end
  local line = ("%s, for %s: %s"):format(whole.name, whole.platform, table.concat(parts, ", "))
  if whole.is_on_demand then
    line = line .. "\nIt is OnDemand, so only what is built counts here."
  end
  if whole.variants <= whole.limit then return line end
  return ("%s\nThat is past its Limit of %s, so it does not build."):format(
    line,
    grouped(whole.limit)
  )
end

---@param whole lfx.Explanation
---@param key lfx.KeyCost
---@return string
local function saving(whole, key)
  if key.factor then return ("multiplies the variants by about %g"):format(key.factor) end
  if #key.values == 1 then return ("is built only as %s"):format(key.fixed_at) end
  if key.variants_saved == 0 then return "adds no variants" end
  return ("fixed at %s, %s (%.0f%%)%s would go"):format(
    key.fixed_at,
    counted(key.variants_saved, "variant"),
    100 * key.variants_saved / whole.variants,
    key.bytes_saved and " and about " .. wording.size(key.bytes_saved) or ""
  )
end

--- One line for each condition and file: "lit.frag:4, 19  when FOG=true".
---@param key lfx.KeyCost
---@return string[]
local function places(key)
  local groups, by_remark = {}, {}
  for _, reading in ipairs(key.readings) do
    local remark = (reading.through and "  through " .. reading.through or "")
      .. (reading.when ~= "" and "  when " .. reading.when or "")
    local group = by_remark[reading.file .. remark]
    if not group then
      group = { file = reading.file, remark = remark }
      by_remark[reading.file .. remark], groups[#groups + 1] = group, group
    end
    group[#group + 1] = reading.line
  end
  local lines = {}
  for i, group in ipairs(groups) do
    lines[i] = ("    %s:%s%s"):format(group.file, table.concat(group, ", "), group.remark)
  end
  if key.sets_states then table.insert(lines, "    RenderStates") end
  return lines
end

---@param key lfx.KeyCost
---@return string[]
local function idle_values(key)
  local lines = {}
  for i, group in ipairs(key.alike) do
    local line = "  %s: %s give the same result wherever each is allowed"
    lines[i] = line:format(key.name, spelling.list(group, "and"))
  end
  local never = {}
  for _, value in ipairs(key.values) do
    if value.is_forbidden then table.insert(never, value.value) end
  end
  if never[1] then
    local line = "  %s: the rules never allow %s"
    table.insert(lines, line:format(key.name, spelling.list(never, "or")))
  end
  return lines
end

---@param lines string[]
---@param title string
---@param items string[]
---@return string[]
local function with_section(lines, title, items)
  return items[1] and tables.joined(tables.joined(lines, { "", title }), items) or lines
end

---@param whole lfx.Explanation
---@return string
function text.effect(whole)
  local keys, idle, unread = {}, {}, {}
  for _, key in ipairs(whole.keys) do
    if key.is_read then
      local lines = places(key)
      table.insert(keys, ("  %s: %s"):format(key.name, saving(whole, key)))
      if key.when ~= "" then table.insert(lines, 1, "    matters only when " .. key.when) end
      local shown = #lines > MOST_LINES + 1 and MOST_LINES or #lines
      for i = 1, shown do
        table.insert(keys, #lines[i] > WIDEST and lines[i]:sub(1, WIDEST - 3) .. "..." or lines[i])
      end
      if shown < #lines then table.insert(keys, ("    and %d more"):format(#lines - shown)) end
    else
      table.insert(unread, "  " .. key.name)
    end
    idle = tables.joined(idle, idle_values(key))
  end
  local lines = with_section({ heading(whole) }, "Keys by cost, and where they are read:", keys)
  lines = with_section(lines, "Never read:", unread)
  lines = with_section(lines, "Values that make no difference:", idle)
  local blamed = {}
  for i, blame in ipairs(whole.blame or {}) do
    blamed[i] = "  " .. wording.blame(blame)
  end
  lines = with_section(lines, "What keeps the variants from sharing their code:", blamed)
  return table.concat(lines, "\n") .. "\n"
end

---@param whole lfx.Explanation
---@param key lfx.KeyCost
---@return string
function text.key(whole, key)
  local values, guarded = {}, {}
  for _, value in ipairs(key.values) do
    if value.variants then
      table.insert(values, ("    %s: %s"):format(value.value, counted(value.variants, "variant")))
    end
  end
  for _, other in ipairs(whole.keys) do
    if other.guard == key.name then
      table.insert(guarded, ("    %s  when %s"):format(other.name, other.when))
    end
  end
  local summary = key.is_read and saving(whole, key) or "is never read"
  local lines = { heading(whole), "", ("%s: %s"):format(key.name, summary) }
  if key.is_read and key.when ~= "" then
    table.insert(lines, "It matters only when " .. key.when)
  end
  lines = with_section(lines, "Read at:", places(key))
  lines = with_section(lines, "What is left if it is fixed at:", values)
  lines = with_section(lines, "Keys that it guards:", guarded)
  lines = with_section(lines, "Values that make no difference:", idle_values(key))
  return table.concat(lines, "\n") .. "\n"
end

return text
