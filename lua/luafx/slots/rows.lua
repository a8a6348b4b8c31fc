--- Packs varyings into rows of four components, by the algorithm that every driver must match:
--- appendix A.7 of ESSL 1.00, and chapter 11 of ESSL 3.00.
local dialect = require("luafx.cross.dialect")

local rows = {}

---@class lfx.Rectangle
---@field width integer components
---@field height integer rows
---@field claim lfx.Claim

--- Whether the code gives its varyings no locations, so that the driver packs them.
---@param recipe lfx.Recipe
---@return boolean
function rows.are_packed(recipe)
  local first_with_locations = ({ glsl = 410, essl = 310 })[recipe.language]
  return first_with_locations ~= nil and dialect.version(recipe) < first_with_locations
end

--- A matrix counts as a square one, and a mat2 takes whole rows.
---@param resource lfx.SourceResource
---@return integer width
---@return integer height
function rows.size_of(resource)
  local field, height = resource.field, resource.slot_count
  if field.members or field.bits > 32 or resource.shares_slot then return 4, height end
  if field.columns <= 1 then return field.rows, height end
  local side = math.max(field.rows, field.columns)
  return side == 3 and 3 or 4, height // field.columns * side
end

--- The column's shortest run of free rows that is long enough.
---@param is_taken table<integer, true>
---@param count integer
---@param height integer
---@return integer? first
---@return integer length
local function tightest_run(is_taken, count, height)
  local best, best_length, first = nil, count + 1, 1
  for row = 1, count + 1 do
    if is_taken[row] or row > count then
      local length = row - first
      if length >= height and length < best_length then
        best, best_length = first, length
      end
      first = row + 1
    end
  end
  return best, best_length
end

---@param rectangles lfx.Rectangle[] which this sorts
---@param count integer how many rows there are
---@return lfx.Claim? unplaced the first that does not fit
function rows.pack(rectangles, count)
  table.sort(rectangles, function(a, b)
    if a.width ~= b.width then return a.width > b.width end
    if a.height ~= b.height then return a.height > b.height end
    return a.claim.name < b.claim.name
  end)
  -- The wide ones and the left pairs fill rows from the top, and the right pairs from the bottom.
  local columns, top, wide_rows, bottom = { {}, {}, {}, {} }, 0, 0, count
  for _, it in ipairs(rectangles) do
    local column, first
    if it.width > 1 and top + it.height <= count then
      column, first, top = 1, top + 1, top + it.height
      wide_rows = it.width > 2 and top or wide_rows
    elseif it.width == 2 and bottom - it.height >= wide_rows then
      bottom = bottom - it.height
      column, first = 3, bottom + 1
    elseif it.width == 1 then
      local shortest = math.huge
      for each, is_taken in ipairs(columns) do
        local start, length = tightest_run(is_taken, count, it.height)
        if start and length < shortest then
          column, first, shortest = each, start, length
        end
      end
    end
    if not (column and first) then return it.claim end
    for each = column, column + it.width - 1 do
      for row = first, first + it.height - 1 do
        columns[each][row] = true
      end
    end
  end
end

return rows
