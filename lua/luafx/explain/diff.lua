--- The difference between two texts, in the unified format, by Myers's algorithm.
local diff = {}

local CONTEXT = 3
--- The search keeps a row for each edit. Past this many, the texts are shown as wholly different.
local MOST_EDITS = 4000

---@param text string
---@return string[]
local function lines_of(text)
  local lines = {}
  for line in text:gmatch("([^\n]*)\n") do
    lines[#lines + 1] = line
  end
  return lines
end

---@param row table<integer, integer> for each diagonal, how far into the first text it got
---@param k integer
---@return boolean
local function comes_by_adding(row, k)
  return (row[k - 1] or -1) < (row[k + 1] or -1)
end

--- For each number of edits, how far each diagonal gets, up to the row that reaches both ends.
---@param a string[]
---@param b string[]
---@return table<integer, integer>[]?
local function furthest_points(a, b)
  local rows = { [-1] = { [1] = 0 } }
  for d = 0, MOST_EDITS do
    local before, row = rows[d - 1], {}
    rows[d] = row
    for k = -d, d, 2 do
      local x = comes_by_adding(before, k) and before[k + 1] or before[k - 1] + 1
      while a[x + 1] and a[x + 1] == b[x - k + 1] do
        x = x + 1
      end
      row[k] = x
      if x == #a and x - k == #b then return rows end
    end
  end
end

--- Every line of both texts, after " ", "-" or "+".
---@param a string[]
---@param b string[]
---@return string[]
local function marked_lines(a, b)
  local rows, backwards, x, y = furthest_points(a, b) or {}, {}, #a, #b
  local function take(mark)
    table.insert(backwards, mark .. (mark == "+" and b[y] or a[x]))
    x, y = x - (mark == "+" and 0 or 1), y - (mark == "-" and 0 or 1)
  end
  for d = rows[0] and #rows or -1, 0, -1 do
    local before, k = rows[d - 1], x - y
    local adds = comes_by_adding(before, k)
    while x > (adds and before[k + 1] or before[k - 1] + 1) do
      take(" ")
    end
    if d > 0 then take(adds and "+" or "-") end
  end
  while x + y > 0 do
    take(y > 0 and "+" or "-")
  end
  local lines = {}
  for i, line in ipairs(backwards) do
    lines[#backwards + 1 - i] = line
  end
  return lines
end

--- Both texts end in a newline. The hunks come without the two lines that name files.
---@param old string
---@param new string
---@return string hunks empty if the texts are equal
function diff.unified(old, new)
  local lines, shown = marked_lines(lines_of(old), lines_of(new)), {}
  for i, line in ipairs(lines) do
    for near = i - CONTEXT, line:find("^ ") and -CONTEXT or i + CONTEXT do
      shown[near] = lines[near]
    end
  end
  local out, x, y, hunk = {}, 0, 0, nil
  for i, line in ipairs(lines) do
    if shown[i] and not hunk then
      hunk = { at = #out + 1, x = x, y = y }
      out[hunk.at] = ""
    end
    x, y = x + (line:find("^%+") and 0 or 1), y + (line:find("^%-") and 0 or 1)
    out[#out + 1] = shown[i]
    if hunk and not shown[i + 1] then
      out[hunk.at] = ("@@ -%d,%d +%d,%d @@"):format(hunk.x + 1, x - hunk.x, hunk.y + 1, y - hunk.y)
      hunk = nil
    end
  end
  return out[1] and table.concat(out, "\n") .. "\n" or ""
end

return diff
