--- Places claims in one numbering, each in the first slots that nothing it meets has taken.
local packing = {}

---@alias lfx.Meets fun(a: lfx.Claim, b: lfx.Claim): boolean whether one draw can have both

---@class lfx.Packing
---@field claims lfx.Claim[] those with a given slot first
---@field reserved table<integer, true>
---@field meets lfx.Meets
---@field keeps_apart lfx.Meets at least those that meet
---@field size_of (fun(claim: lfx.Claim): integer)?
---@field limit_of (fun(claim: lfx.Claim): number)?

--- The source may give two names one slot: as the two ends of a varying, or for one descriptor.
---@param a lfx.Claim
---@param b lfx.Claim
---@return boolean
local function may_alias(a, b)
  if not (a.given and b.given) or a.set ~= b.set or a.kind ~= b.kind then return false end
  return not a.has_register and (not a.may_move or a.given == b.given)
end

--- A sampler state has no texture's register, and only a sampler has one of each.
---@param a lfx.Claim
---@param b lfx.Claim
---@return boolean
function packing.share_registers(a, b)
  local state, other = a.kind == "sampler_state" and a or b, a.kind == "sampler_state" and b or a
  return state.kind ~= "sampler_state" or other.kind == "sampler_state" or other.kind == "sampler"
end

--- A given slot holds unless it is a descriptor's and the platform cannot have it there.
---@param claim lfx.Claim
---@return boolean
local function is_pinned(claim)
  return claim.is_pinned or claim.given ~= nil and not claim.is_descriptor
end

---@param p lfx.Packing
---@return table<lfx.Claim, integer>? slots
---@return lfx.Claim? unplaced the first that did not fit
function packing.pack(p)
  local slots, placed = {}, {}
  local function size_of(claim)
    return p.size_of and p.size_of(claim) or claim.size
  end
  local function fits(claim, slot)
    local limit = p.limit_of and p.limit_of(claim) or claim.limit
    return not limit or slot + size_of(claim) <= limit
  end
  local function is_free(claim, slot, conflict)
    for _, other in ipairs(placed) do
      local overlaps = slot < slots[other] + size_of(other) and slots[other] < slot + size_of(claim)
      overlaps = overlaps and (not claim.counts_by_letter or packing.share_registers(claim, other))
      local is_same = other.name == claim.name and other.group == claim.group
      local aliases = may_alias(claim, other)
        and slots[other] == other.given
        and slot == claim.given
      if overlaps and not is_same and not aliases and conflict(claim, other) then return false end
    end
    return true
  end
  local function is_reserved(claim, slot)
    for each = slot, slot + size_of(claim) - 1 do
      if p.reserved[each] then return true end
    end
  end
  local function place(claim, slot)
    slots[claim] = slot
    table.insert(placed, claim)
  end

  local waiting = {}
  for _, claim in ipairs(p.claims) do
    if
      claim.given
      and fits(claim, claim.given)
      and (is_pinned(claim) or is_free(claim, claim.given, p.meets))
    then
      place(claim, claim.given)
    elseif is_pinned(claim) then
      return nil, claim
    else
      table.insert(waiting, claim)
    end
  end
  -- A name that has its slot in one stage has it in the other too.
  local free = {}
  for _, claim in ipairs(waiting) do
    local twin
    for _, other in ipairs(placed) do
      if
        not claim.given
        and other.name == claim.name
        and other.group == claim.group
        and p.meets(claim, other)
      then
        if twin and slots[twin] ~= slots[other] then return nil, claim end
        twin = other
      end
    end
    if not twin then
      table.insert(free, claim)
    elseif fits(claim, slots[twin]) and is_free(claim, slots[twin], p.meets) then
      place(claim, slots[twin])
    else
      return nil, claim
    end
  end
  for _, claim in ipairs(free) do
    local slot = claim.least or 0
    for _, other in ipairs(claim.is_endless and placed or {}) do
      slot = math.max(slot, slots[other] + size_of(other))
    end
    while
      fits(claim, slot) and (is_reserved(claim, slot) or not is_free(claim, slot, p.keeps_apart))
    do
      slot = slot + 1
    end
    if not fits(claim, slot) then return nil, claim end
    place(claim, slot)
  end
  return slots
end

return packing
