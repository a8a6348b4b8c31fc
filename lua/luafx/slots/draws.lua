--- Numbers the resources of one draw. Where they do not fit a slot each, they are counted as the
--- platform counts them: textures apart from samplers, each stage's own, and varyings packed.
local packing = require("luafx.slots.packing")
local rows = require("luafx.slots.rows")
local tables = require("luafx.util.tables")

local draws = {}

--- What one draw has of a claim.
---@class lfx.Need
---@field size integer
---@field resource lfx.SourceResource

local function always()
  return true
end

local function no_limit()
  return math.huge
end

--- How far a claim's numbering really goes. luafx.compile.guarantees holds each stage to its own.
---@param claim lfx.Claim
---@param recipe lfx.Recipe
---@return number?
local function true_limit(claim, recipe)
  if claim.group == "varyings" and rows.are_packed(recipe) then return nil end
  local is_texture = claim.kind == "texture" or claim.kind == "subpass_input"
  local wider = is_texture and recipe.limits.textures or recipe.limits["all_" .. claim.group]
  return claim.limit and math.max(claim.limit, wider or 0)
end

---@param placed table<lfx.Claim, integer>
---@param present lfx.Claim[]
---@param needs table<lfx.Claim, lfx.Need>
---@return lfx.Claim? unplaced
local function pack_rows(placed, present, needs)
  local rectangles, is_counted = {}, {}
  for _, claim in ipairs(present) do
    -- The two ends of a varying may be two claims.
    if not is_counted[placed[claim]] then
      local width, height = rows.size_of(needs[claim].resource)
      table.insert(rectangles, { width = width, height = height, claim = claim })
    end
    is_counted[placed[claim]] = true
  end
  return rows.pack(rectangles, present[1].limit)
end

--- Claims that do not fit get slots past the last, so that the build can find its other faults.
---@param present lfx.Claim[] those of one numbering
---@param needs table<lfx.Claim, lfx.Need>
---@param recipe lfx.Recipe
---@return table<lfx.Claim, integer>? slots nil if no number of slots would do
---@return lfx.Claim? unplaced
---@return number? limit the one that it passes
function draws.pack(present, needs, recipe)
  local p = { claims = present, reserved = {}, meets = always, keeps_apart = always }
  function p.size_of(claim)
    return needs[claim].size
  end
  local plain = packing.pack(p)
  if plain then return plain end

  function p.limit_of(claim)
    return true_limit(claim, recipe) or math.huge
  end
  if recipe.limits.textures then
    -- Those with the fewest slots to choose from choose first.
    p.claims = tables.joined(present)
    p.meets, p.keeps_apart = packing.share_registers, packing.share_registers
    table.sort(p.claims, function(a, b)
      if p.limit_of(a) ~= p.limit_of(b) then return p.limit_of(a) < p.limit_of(b) end
      return tables.index_of(present, a) < tables.index_of(present, b)
    end)
  end
  local placed, unplaced = packing.pack(p)
  if placed then
    local has_rows = present[1].group == "varyings" and present[1].limit
    unplaced = has_rows and rows.are_packed(recipe) and pack_rows(placed, present, needs) or nil
    return placed, unplaced, unplaced and unplaced.limit
  end
  placed = packing.pack(tables.merged(p, { limit_of = no_limit }))
  return placed, unplaced, true_limit(assert(unplaced), recipe) or present[1].limit
end

return draws
