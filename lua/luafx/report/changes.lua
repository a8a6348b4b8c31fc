--- What has changed since an older bundle. An effect is encoded and read back, so that the runtime
--- describes both sides in the same way.
local against = require("luafx.report.against")
local bundles = require("luafx.bundle")
local json = require("luafx.util.json")
local runtime = require("luafx.core.runtime")
local space = require("luafx.search.space")
local tables = require("luafx.util.tables")
local wording = require("luafx.log.wording")

local changes = {}

---@class lfx.Change
---@field name string
---@field status "same"|"changed"|"new"|"removed"|"broken"
---@field variants_before integer
---@field variants integer? nil if it is broken, unless it is past its Limit
---@field is_lower_bound boolean?
---@field new_variants integer?
---@field changed_variants integer? those that stand where other code or reflection did
---@field notes string[]

---@class lfx.Comparison
---@field name string the old bundle's
---@field platform string
---@field before { variants: integer, bytes: integer? } without bytes if one effect file was named
---@field after { variants: integer, bytes: integer? }? nil if an effect is broken
---@field effects lfx.Change[] by name

---@param value any
---@return string
local function as_text(value)
  return json.encode(value, { one_line = true })
end

--- Gives the hash of a variant's code, and its reflection as a text.
---@param bundle lfx.Bundle
---@return fun(index: integer): integer, string
local function describer(bundle)
  local known, reflections = {}, {}
  return function(index)
    if not known[index] then
      local hit = assert(bundle:variant(index))
      reflections[hit.reflection] = reflections[hit.reflection] or as_text(hit.reflection)
      known[index] = { hit.hash, reflections[hit.reflection] }
    end
    return known[index][1], known[index][2]
  end
end

---@param effect table as `Bundle:tables` gives it
---@return table
local function outline_of(effect)
  local outline = {}
  for t, technique in ipairs(effect.techniques) do
    outline[t] =
      { technique.name, technique.priority, technique.capabilities, technique.max_passes }
    for _, pass in ipairs(technique.passes) do
      table.insert(outline[t], tables.sorted_keys(pass.stages))
    end
  end
  return outline
end

--- What has changed beside the code and the keys.
---@param old table
---@param new table
---@param match lfx.Match
---@return string[]
local function other_notes(old, new, match)
  local states, old_states = {}, {}
  for i, pair in ipairs(match.states) do
    states[i], old_states[i] = pair[1], pair[2]
  end
  local notes = {}
  for _, part in ipairs({
    { "its render states", old_states, states },
    { "its techniques", outline_of(old), outline_of(new) },
    { "its variables", { old.variables, old.ties }, { new.variables, new.ties } },
    { "its Fallback", { old.fallback }, { new.fallback } },
  }) do
    if as_text(part[2]) ~= as_text(part[3]) then table.insert(notes, "changes " .. part[1]) end
  end
  return notes
end

--- Also marks each stage of `shown` with its new and changed variants.
---@param bundle lfx.Bundle the old one
---@param order lfx.Order which is built
---@param match lfx.Match? nil if the old bundle lacks the effect
---@param shown table[] the stages, as luafx.report.variants gives them
---@return lfx.Change
function changes.of_built(bundle, order, match, shown)
  local name, recipe = order.target.name, order.recipe
  local header = { platform = recipe.name, language = recipe.language }
  local alone = tables.merged(order.built)
  alone.fallback = nil
  local own = assert(runtime.open((bundles.encode({ alone }, header))))
  local old, new = bundle:tables(name), assert(own:tables(name))
  new.fallback = order.built.fallback
  local change = { name = name, variants = against.count(new), notes = {} }
  change.variants_before = old and against.count(old) or 0
  change.new_variants, change.changed_variants = 0, 0

  local describe_old, describe_new = describer(bundle), describer(own)
  for i, placed in ipairs(space.stages_of(new)) do
    local indexes, differs = (placed.stage --[[@as table]]).variants, {}
    for _, pair in ipairs(match and match.stages[i] or {}) do
      local before = assert(against.pass_of(assert(old), placed.technique, placed.pass))
      local old_hash, old_reflection = describe_old(before.stages[placed.name].variants[pair[2]])
      local hash, reflection = describe_new(indexes[pair[1]])
      differs[pair[1]] = differs[pair[1]] or hash ~= old_hash or reflection ~= old_reflection
    end
    local added, edited = {}, {}
    for leaf = 1, #indexes do
      added[#added + 1] = differs[leaf] == nil and leaf or nil
      edited[#edited + 1] = differs[leaf] and leaf or nil
    end
    shown[i].new, shown[i].changed = table.concat(added, ","), table.concat(edited, ",")
    change.new_variants = change.new_variants + #added
    change.changed_variants = change.changed_variants + #edited
  end

  if old and match then change.notes = tables.joined(match.notes, other_notes(old, new, match)) end
  local is_same = not change.notes[1]
    and change.new_variants + change.changed_variants == 0
    and change.variants == change.variants_before
  change.status = not old and "new" or is_same and "same" or "changed"
  return change
end

--- A fault may hide variants, so a count is given only where the count is the fault.
---@param bundle lfx.Bundle the old one
---@param name string
---@param explanation lfx.Explanation?
---@return lfx.Change
function changes.of_broken(bundle, name, explanation)
  local old = bundle:tables(name)
  local change = { name = name, status = "broken", notes = {} }
  change.variants_before = old and against.count(old) or 0
  if explanation and (explanation.variants > explanation.limit or explanation.is_lower_bound) then
    change.variants, change.is_lower_bound = explanation.variants, explanation.is_lower_bound
    change.notes[1] = "past its Limit of " .. wording.grouped(explanation.limit)
  end
  return change
end

---@param bundle lfx.Bundle the old one
---@param by_name table<string, lfx.Change>
---@param bytes { before: integer, after: integer }? nil if the report has only some of the effects
---@return lfx.Comparison
function changes.summed(bundle, by_name, bytes)
  for _, name in ipairs(bytes and bundle:effects() or {}) do
    local count = against.count(assert(bundle:tables(name)))
    if count > 0 and not by_name[name] then
      by_name[name] =
        { name = name, status = "removed", variants_before = count, variants = 0, notes = {} }
    end
  end
  local before, after = { variants = 0 }, { variants = 0 }
  before.bytes, after.bytes = bytes and bytes.before, bytes and bytes.after
  local whole = { platform = bundle:platform(), before = before, after = after, effects = {} }
  for _, change in tables.sorted(by_name) do
    table.insert(whole.effects, change)
    before.variants = before.variants + change.variants_before
    after.variants = after.variants + (change.variants or 0)
    if change.status == "broken" then whole.after = nil end
  end
  return whole
end

return changes
