--- Gives every resource its slot. A name has one slot in the whole effect if the platform has
--- enough; failing that, names that never meet share; failing that, each variant is packed alone.
local Stage = require("luafx.compile.stage")
local claims = require("luafx.slots.claims")
local draws = require("luafx.slots.draws")
local packing = require("luafx.slots.packing")
local sets = require("luafx.slots.sets")
local tables = require("luafx.util.tables")

local slots = {}

--- A stage's slots, by the positions of its resources.
---@alias lfx.Layout table<integer, { set: integer, slot: integer? }>

---@class lfx.Layouts
---@field list lfx.Layout[]
---@field diagram lfx.Labelled? which one an assignment gets, if there are several
---@field by_interface lfx.Layout[]? the descriptors, where each variant numbers its own

local function always()
  return true
end

---@param search lfx.Search
---@return lfx.Meets
local function meeting_test(search)
  -- A request that no usage list names can still hit, with each stage from another listed one.
  local known, within = {}, search.target.shared and search.possible
  local function set_of(claim)
    if not known[claim] then
      known[claim] = 0
      for _, use in ipairs(claim.uses) do
        known[claim] = search.job:either(known[claim], use.stage:having(use.number, within))
      end
    end
    return known[claim]
  end
  return function(a, b)
    return search.job:meets(set_of(a), set_of(b))
  end
end

---@param claim lfx.Claim
---@param slot integer
---@return { set: integer, slot: integer, given: integer? }
local function slot_of(claim, slot)
  return { set = claim.keeps_set and claim.set or 0, slot = slot, given = claim.given }
end

---@param claim lfx.Claim
---@param slot integer
---@param log lfx.Log
local function warn_if_moved(claim, slot, log)
  if not claim.given or claim.may_move or claim.has_register or slot == claim.given then return end
  local use = claim.uses[1]
  local message = "'%s' moves to binding %d, since another kind of resource has binding %d"
  use.stage:report(log, {
    name = claim.name,
    when = use.stage:having(use.number),
    warning = "moved-binding",
    message = message:format(claim.name, slot, claim.given),
    help = "blocks, samplers and images share one numbering here; reflection gives the real slot",
  })
end

--- Reports what lies in the registers of an array that has no size.
---@param list lfx.Claim[] of one numbering
---@param placed table<lfx.Claim, integer>
---@param meets lfx.Meets
---@param log lfx.Log
local function check_endless(list, placed, meets, log)
  for _, claim in ipairs(list) do
    for _, other in ipairs(claim.is_endless and list or {}) do
      local is_inside = placed[other] > placed[claim] and packing.share_registers(claim, other)
      if is_inside and meets(claim, other) then
        local use = claim.uses[1]
        local message = "'%s' has no size, so it takes all registers from %d on, and '%s' has %d"
        return use.stage:report(log, {
          name = claim.name,
          when = use.stage:having(use.number),
          message = message:format(claim.name, placed[claim], other.name, placed[other]),
          help = "give it a set, or register space, of its own",
        })
      end
    end
  end
end

--- A stage's interfaces, told apart only by the crowded claims that they have.
---@param stage lfx.CompiledStage
---@param claim_of table<lfx.CompiledStage, table<integer, lfx.Claim>>
---@return lfx.Labelled
---@return integer[][] resources by label
local function project(stage, claim_of)
  local labels, lists, known = {}, {}, {}
  for i, interface in ipairs(stage.described.interfaces) do
    local crowded = {}
    for _, number in ipairs(interface) do
      crowded[#crowded + 1] = claim_of[stage][number] and number or nil
    end
    local key = table.concat(crowded, " ")
    if not known[key] then
      table.insert(lists, crowded)
      known[key] = #lists
    end
    labels[i] = known[key]
  end
  return stage.search.job:relabel(stage.interface_diagram, labels), lists
end

---@class lfx.Crowding
---@field spaces table<string, lfx.Claim[]> those in which the effect does not fit as a whole
---@field claim_of table<lfx.CompiledStage, table<integer, lfx.Claim>>
---@field recipe lfx.Recipe
---@field unplaced lfx.Claim[] in the pass at hand

--- What does not fit in one draw.
---@class lfx.Overflow
---@field limits table<lfx.Claim, number|false> for each claim without a slot, the limit it passes
---@field is_incomplete boolean? some have no number at all, not even one past the last

--- Packs the resources of one draw, and adds their slots to each stage's layout.
---@param crowding lfx.Crowding
---@param parts { stage: lfx.CompiledStage, numbers: integer[], layout: lfx.Layout }[]
---@param overflow lfx.Overflow
---@param only_bindings boolean? true for descriptors alone, false for the rest, nil for both
local function pack_draw(crowding, parts, overflow, only_bindings)
  local needs = {}
  for _, part in ipairs(parts) do
    for _, number in ipairs(part.numbers) do
      local claim = crowding.claim_of[part.stage][number]
      local resource = part.stage.described.resources[number]
      local size = math.min(claim.size, resource.slot_count)
      if not needs[claim] or size > needs[claim].size then
        needs[claim] = { size = size, resource = resource }
      end
    end
  end
  for _, all in tables.sorted(crowding.spaces) do
    local present = {}
    for _, claim in ipairs(all) do
      local is_wanted = only_bindings == nil or only_bindings == claim.is_descriptor
      present[#present + 1] = needs[claim] and is_wanted and claim or nil
    end
    local placed, unplaced, limit = draws.pack(present, needs, crowding.recipe)
    if unplaced then
      overflow.limits[unplaced] = limit or false
      if not tables.index_of(crowding.unplaced, unplaced) then
        table.insert(crowding.unplaced, unplaced)
      end
    end
    overflow.is_incomplete = overflow.is_incomplete or not placed
    for _, part in ipairs(parts) do
      for _, number in ipairs(part.numbers) do
        local claim = crowding.claim_of[part.stage][number]
        if placed and placed[claim] then part.layout[number] = slot_of(claim, placed[claim]) end
      end
    end
  end
end

---@param crowding lfx.Crowding
---@param parts table[]
---@return lfx.Overflow
local function pack_parts(crowding, parts)
  local overflow, is_by_stage = { limits = {} }, crowding.recipe.bindings_by_stage
  if is_by_stage then
    pack_draw(crowding, parts, overflow, false)
    for _, part in ipairs(parts) do
      pack_draw(crowding, { part }, overflow, true)
    end
  else
    pack_draw(crowding, parts, overflow)
  end
  return overflow
end

---@param claim lfx.Claim
---@param limit number|false
---@param when lfx.Set
---@param recipe lfx.Recipe
---@param log lfx.Log
local function report_overflow(claim, limit, when, recipe, log)
  for _, use in ipairs(claim.uses) do
    local here = use.stage.search.job:both(when, use.stage:having(use.number))
    if here ~= 0 then
      local message = "there is no slot for '%s': %s has %s for %s"
      local is_texture = claim.kind == "texture" and limit == recipe.limits.textures
      local what = is_texture and "textures" or claim.group:gsub("_", " ")
      if limit == recipe.limits["all_" .. claim.group] then what = what .. " in all stages" end
      return use.stage:report(log, {
        name = use.stage.described.resources[use.number].name,
        when = here,
        message = message:format(claim.name, recipe.name, limit or "none left", what),
        help = "use fewer at once, or rule the combination out with Exclusive or Constraints",
      })
    end
  end
end

---@param layouts lfx.Layouts
---@param known table<string, integer>
---@param base lfx.Layout
---@param part { numbers: integer[], layout: lfx.Layout }
---@return integer
local function layout_number(layouts, known, base, part)
  local words = {}
  for i, number in ipairs(part.numbers) do
    words[i] = number .. "=" .. part.layout[number].slot
  end
  local key = table.concat(words, " ")
  if not known[key] then
    table.insert(layouts.list, tables.merged(base, part.layout))
    known[key] = #layouts.list
  end
  return known[key]
end

--- The ways in which the stages' crowded resources come together.
---@param stages lfx.CompiledStage[]
---@param claim_of table<lfx.CompiledStage, table<integer, lfx.Claim>>
---@return lfx.Labelled
---@return integer[][][] meetings by label, then by stage: the resources
local function meetings_of(stages, claim_of)
  local diagram, meetings = 1, { {} }
  for _, stage in ipairs(stages) do
    local own, lists = project(stage, claim_of)
    local paired, found = stage.search.job:pair(diagram, own)
    local longer = {}
    for label, pair in ipairs(found) do
      longer[label] = tables.joined(meetings[pair[1]], { lists[pair[2]] })
    end
    diagram, meetings = paired, longer
  end
  return diagram, meetings
end

---@param pass table<lfx.StageName, lfx.CompiledStage>
---@param crowding lfx.Crowding
---@param result table<lfx.CompiledStage, lfx.Layouts>
---@param log lfx.Log
---@return boolean is_complete
local function pack_each_variant(pass, crowding, result, log)
  local stages = {}
  for _, stage in tables.sorted(pass) do
    table.insert(stages, stage)
  end
  local search = stages[1].search
  local diagram, meetings = meetings_of(stages, crowding.claim_of)
  local sides, overflows, is_complete = {}, {}, true
  crowding.unplaced = {}
  for i, stage in ipairs(stages) do
    sides[i] = { base = result[stage].list[1], known = {}, labels = {} }
    result[stage] = { list = {} }
  end
  for label, draw in ipairs(meetings) do
    local parts = {}
    for i, stage in ipairs(stages) do
      parts[i] = { stage = stage, numbers = draw[i], layout = {} }
    end
    overflows[label] = pack_parts(crowding, parts)
    is_complete = is_complete and not overflows[label].is_incomplete
    for i, side in ipairs(sides) do
      side.labels[label] = overflows[label].is_incomplete and 0
        or layout_number(result[stages[i]], side.known, side.base, parts[i])
    end
  end
  for _, claim in ipairs(crowding.unplaced) do
    local labels, limit = {}, false
    for label, overflow in ipairs(overflows) do
      labels[label] = overflow.limits[claim] ~= nil and 1 or 0
      limit = limit or overflow.limits[claim] or false
    end
    report_overflow(claim, limit, search.job:relabel(diagram, labels), crowding.recipe, log)
  end
  for i, stage in ipairs(stages) do
    result[stage].diagram = search.job:relabel(diagram, sides[i].labels)
  end
  return is_complete
end

---@param stages lfx.CompiledStage[] all those of one effect
---@param recipe lfx.Recipe
---@param project_slots table
---@param log lfx.Log
---@return table<lfx.CompiledStage, lfx.Layouts>
---@return boolean is_complete whether every resource has a number, even if it is past the last
function slots.assign(stages, recipe, project_slots, log)
  local result, crowding = {}, { spaces = {}, claim_of = {}, recipe = recipe }
  for _, stage in ipairs(stages) do
    result[stage], crowding.claim_of[stage] = { list = { {} } }, {}
  end
  local given = tables.merged(project_slots)
  for group, names in pairs(recipe.slots or {}) do
    given[group] = tables.merged(given[group] or {}, names)
  end
  local reserved, meets = claims.reserved(given, recipe), meeting_test(stages[1].search)
  for space, list in tables.sorted(claims.collect(stages, recipe, given, log)) do
    local p =
      { claims = list, reserved = reserved[space] or {}, meets = meets, keeps_apart = always }
    local placed = packing.pack(p) or packing.pack(tables.merged(p, { keeps_apart = meets }))
    if placed then check_endless(list, placed, meets, log) end
    crowding.spaces[space] = not placed and list or nil
    for _, claim in ipairs(list) do
      for _, use in ipairs(claim.uses) do
        if placed then
          result[use.stage].list[1][use.number] = slot_of(claim, placed[claim])
        else
          crowding.claim_of[use.stage][use.number] = claim
        end
      end
      if placed then warn_if_moved(claim, placed[claim], log) end
    end
  end
  local is_complete = true
  for _, pass in ipairs(next(crowding.spaces) and Stage.by_pass(stages) or {}) do
    is_complete = pack_each_variant(pass, crowding, result, log) and is_complete
  end
  for _, stage in ipairs(recipe.dense_slots and stages or {}) do
    local layouts, has_all = sets.dense_layouts(stage, recipe, log)
    result[stage].by_interface, is_complete = layouts, is_complete and has_all
  end
  return result, is_complete
end

return slots
