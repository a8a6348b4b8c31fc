--- What an effect's resources ask of a platform's slots. All the uses of one name, in all stages
--- and variants, make one claim, unless the source gives them different slots.
local sets = require("luafx.slots.sets")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")

local claims = {}

---@class lfx.Use
---@field stage lfx.CompiledStage
---@field number integer among the stage's resources

---@class lfx.Claim
---@field space string the numbering that it is in
---@field is_descriptor boolean
---@field name string
---@field kind lfx.ResourceKind
---@field group string the name of its limit, and of its table in the project's slots
---@field set integer
---@field given integer? the slot from the source or the project
---@field may_move boolean whether the platform's numbering differs from the source's
---@field keeps_set boolean whether the platform has sets, or register spaces
---@field counts_by_letter boolean whether a texture and a sampler state may have one number
---@field is_endless boolean an array with no size, which takes the rest of its register space
---@field has_register boolean? it is HLSL's, where each stage and each kind has its own numbers
---@field is_pinned boolean? even a descriptor stays at its given slot
---@field least integer? the first slot that it may be given
---@field size integer
---@field limit integer?
---@field uses lfx.Use[]

local TEXTURE_REGISTERS = 128

--- A kind in each group of descriptors, to find the group's numbering.
local KINDS = {
  blocks = "uniform_block",
  storage_blocks = "storage_block",
  samplers = "sampler",
  images = "image",
}

---@param kind lfx.ResourceKind
---@param stage lfx.StageName
---@return string? nil for push constants, which have no slot
local function group_of(kind, stage)
  if stage_list.is_varying(stage, kind) then return "varyings" end
  if kind == "input" then return "attributes" end
  if kind == "output" then return "outputs" end
  return sets.GROUPS[kind]
end

---@param recipe lfx.Recipe
---@param group string
---@param kind string
---@param set integer
---@return string
local function space_of(recipe, group, kind, set)
  if not KINDS[group] then return group end
  if not recipe.binding_spaces then return "set " .. set end
  local series = "bindings " .. (recipe.binding_spaces[kind] or kind)
  return recipe.register_spaces and ("%s in set %d"):format(series, set) or series
end

---@param entry integer|{ set: integer?, binding: integer? }|nil
---@return integer? slot
---@return integer? set
local function project_slot(entry)
  if type(entry) == "table" then return entry.binding, entry.set end
  return entry, nil
end

--- The slots that the project keeps for its names, in every effect.
---@param slots table
---@param recipe lfx.Recipe
---@return table<string, table<integer, true>> by space
function claims.reserved(slots, recipe)
  local reserved = {}
  for group, names in pairs(slots) do
    for _, entry in pairs(names) do
      local slot, set = project_slot(entry)
      local space = space_of(recipe, group, KINDS[group], set or 0)
      reserved[space] = reserved[space] or {}
      if slot then reserved[space][slot] = true end
    end
  end
  return reserved
end

--- On Direct3D, HLSL's registers stay as they are, and the rest are given as FXC gives them.
---@param claim lfx.Claim
---@param kind string by whose registers it counts
---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
local function keep_register(claim, kind, stage, recipe)
  claim.counts_by_letter, claim.is_pinned =
    true, claim.given and (claim.keeps_set or claim.set == 0)
  if kind == "texture" and recipe.limits.textures then claim.limit = TEXTURE_REGISTERS end
  local follows_targets = kind == "image" or kind == "storage_block"
  if claim.keeps_set or not follows_targets or stage.shader.stage ~= "fragment" then return end
  for _, it in ipairs(stage.described.resources) do
    if it.kind == "output" then
      claim.least = math.max(claim.least or 0, it.slot + it.slot_count)
    end
  end
end

---@param use lfx.Use
---@param group string
---@param recipe lfx.Recipe
---@param slots table
---@param log lfx.Log
---@return lfx.Claim
local function claim_of(use, group, recipe, slots, log)
  local resource = use.stage.described.resources[use.number]
  -- Each stage has its own loose uniforms, so the two blocks are two things.
  local name = resource.is_loose and "Globals_" .. use.stage.shader.stage or resource.name
  local slot, set = project_slot((slots[group] or {})[name])
  local has_register = resource.is_hlsl and KINDS[group] ~= nil
  local keeps_register = has_register and recipe.language == "hlsl"
  if has_register and not keeps_register then
    resource = tables.merged(resource, { slot = slot, set = set }) -- a register is only a wish here
  end
  if
    resource.slot and slot and resource.slot ~= slot
    or resource.set and set and resource.set ~= set
  then
    local is_recipes = ((recipe.slots or {})[group] or {})[name] ~= nil
    local message = "'%s' has one slot here, and another in the %s's slots.%s"
    use.stage:report(log, {
      name = resource.name,
      when = use.stage:having(use.number),
      message = message:format(name, is_recipes and "recipe" or "project", group),
      help = "remove one of the two, or make them agree",
    })
  end
  local row = sets.row_of(recipe, use.stage.shader.stage, resource)
  set = resource.set or set or row and row.set or 0
  local is_renumbered = KINDS[group] ~= nil and recipe.binding_spaces ~= nil
  local narrow = (resource.access == "read" or resource.access == "none")
    and "readonly_" .. resource.kind
  local kind = (recipe.binding_spaces or {})[narrow] and narrow or resource.kind
  if keeps_register and narrow == "readonly_storage_block" then kind = "texture" end
  local space, stage = space_of(recipe, group, kind, set), use.stage.shader.stage
  if group == "varyings" then
    -- Each pair of neighbours numbers its own.
    local taker = resource.kind == "input" and stage or stage_list.after(use.stage:pass(), stage)
    space = taker == "fragment" and space or ("%s to %s"):format(space, taker)
  end
  local claim = {
    space = space,
    is_descriptor = KINDS[group] ~= nil,
    name = name,
    kind = resource.kind,
    group = group,
    set = set,
    given = resource.slot or slot,
    may_move = is_renumbered,
    keeps_set = not is_renumbered or recipe.register_spaces or false,
    counts_by_letter = recipe.register_spaces and recipe.language == "hlsl" or false,
    is_endless = is_renumbered and resource.field.array_length < 0,
    size = KINDS[group] and not is_renumbered and 1 or resource.slot_count,
    limit = recipe.limits[group],
    uses = {},
    has_register = has_register,
  }
  if keeps_register then keep_register(claim, kind, use.stage, recipe) end
  return claim
end

---@param a lfx.Claim
---@param b lfx.Claim
---@return boolean
local function before(a, b)
  if (a.given ~= nil) ~= (b.given ~= nil) then return a.given ~= nil end
  if a.is_endless ~= b.is_endless then return b.is_endless end
  for _, field in ipairs({ "set", "given", "group", "name" }) do
    if a[field] ~= b[field] then return a[field] < b[field] end
  end
  return a.space < b.space
end

---@param stages lfx.CompiledStage[]
---@param recipe lfx.Recipe
---@param slots table the project's
---@param log lfx.Log
---@return table<string, lfx.Claim[]> by space, those with a given slot first
function claims.collect(stages, recipe, slots, log)
  local by_space, known = {}, {}
  for _, stage in ipairs(stages) do
    for number, resource in ipairs(stage.described.resources) do
      local group, use =
        group_of(resource.kind, stage.shader.stage), { stage = stage, number = number }
      if
        group
        and resource.note ~= "task_payload"
        and not (recipe.dense_slots and KINDS[group])
      then
        local fresh = claim_of(use, group, recipe, slots, log)
        local key = ("%s %s %s %s %s"):format(
          fresh.space,
          group,
          fresh.name,
          fresh.set,
          fresh.given
        )
        if not known[key] then
          known[key], by_space[fresh.space] = fresh, by_space[fresh.space] or {}
          table.insert(by_space[fresh.space], fresh)
        end
        known[key].size = math.max(known[key].size, fresh.size)
        table.insert(known[key].uses, use)
      end
    end
  end
  for _, list in pairs(by_space) do
    table.sort(list, before)
  end
  return by_space
end

return claims
