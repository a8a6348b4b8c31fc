--- Warns of slips in the names under Variables and Ties. A game may set and read variables of any
--- name, so only a name that nothing uses and that is near a known one gets a warning.
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")
local variables = require("luafx.effect.variables")

local misspelt = {}

local fold = variables.fold

local OF_THE_RUNTIME = tables.joined(variables.OF_LIGHTS, {
  "light count",
  "base pass",
  "lights",
  "object to world",
  "for each light",
  "draws shadow maps",
  "draws shadow volumes",
})

--- Names by their folded spelling.
---@alias lfx.KnownNames table<string, string>

---@param field lfx.Field
---@param name string
---@param resolve fun(name: string): string?
---@param known lfx.KnownNames
local function add_field(field, name, resolve, known)
  known[fold(name)] = name
  local owner = resolve(name) == "lights" and "light" or resolve(name) or name
  for _, member in ipairs(field.members or {}) do
    add_field(member, owner .. "." .. member.name, resolve, known)
  end
end

---@param item lfx.Shelved
---@return lfx.KnownNames
local function uniforms_of(item)
  local known, seen, resolve = {}, {}, variables.resolver(item.target.variables)
  local function add_resource(resource)
    if resource.kind == "uniform_block" or resource.kind == "push_constants" then
      for _, member in ipairs(resource.field.members or {}) do
        add_field(member, member.name, resolve, known)
      end
    elseif resource.field.scalar == "opaque" then
      known[fold(resource.name)] = resource.name
    end
  end
  for _, technique in ipairs(item.built.techniques) do
    for _, pass in ipairs(technique.passes) do
      for _, stage in pairs(pass.stages) do
        for _, variant in ipairs(stage.variants) do
          local resources = seen[variant.reflection] and {} or variant.reflection.resources
          for _, resource in ipairs(resources) do
            if not seen[resource] then add_resource(resource) end
            seen[resource] = true
          end
          seen[variant.reflection] = true
        end
      end
    end
  end
  for _, name in ipairs(item.built.declared_uniforms) do
    known[name] = name
  end
  return known
end

--- Whether the sources have the name in any branch: whole, or as a struct and its member.
---@param items lfx.Shelved[]
---@param name string folded
---@return boolean
local function is_mentioned(items, name)
  local function has(word)
    for _, item in ipairs(items) do
      for _, names in ipairs(item.mentioned) do
        if names[word] then return true end
      end
    end
    return false
  end
  for at in name:gmatch("()_") do
    if has(name:sub(1, at - 1)) and has(name:sub(at + 1)) then return true end
  end
  return has(name)
end

--- What one file's names are held against.
---@class lfx.Naming
---@field items lfx.Shelved[] the effects whose shaders may use them
---@field known lfx.KnownNames
---@field log lfx.Log

---@param naming lfx.Naming
---@param name string
---@param place lfx.Place
---@param is_for_a_uniform boolean? so that it is no use unless it is known
local function check_name(naming, name, place, is_for_a_uniform)
  local folded = fold(name):gsub("%b[]", "")
  if naming.known[folded] or is_mentioned(naming.items, folded) then return end
  local names = tables.sorted_keys(naming.known)
  local nearest = is_for_a_uniform and spelling.nearest(folded, names)
  for _, other in ipairs(names) do
    nearest = nearest or spelling.is_slip(folded, other) and other
  end
  if not nearest then return end
  local message = "no uniform or variable is named '%s', but one is named '%s'"
  local help = ("did you mean '%s'?"):format(naming.known[nearest])
  naming.log:warn("misspelt-variable", place, message:format(name, naming.known[nearest]), help)
end

--- A name that is referred to makes the entry of that name known, and the other way round.
---@param naming lfx.Naming
---@param list lfx.Variable[]
---@param referred { name: string, place: lfx.Place }[]
---@param is_of_an_effect boolean? a layer's entries may be settings for the game
local function check_file(naming, list, referred, is_of_an_effect)
  for _, name in ipairs(OF_THE_RUNTIME) do
    naming.known[fold(name)] = name
  end
  local with_entries, with_referred = tables.merged(naming.known), tables.merged(naming.known)
  for _, variable in ipairs(list) do
    with_entries[fold(variable.name)] = variable.name
    referred[#referred + 1] = variable.alias and { name = variable.alias, place = variable.place }
  end
  for _, each in ipairs(referred) do
    with_referred[fold(each.name)] = each.name
    check_name(tables.merged(naming, { known = with_entries }), each.name, each.place)
  end
  naming.known = with_referred
  for _, variable in ipairs(list) do
    check_name(naming, variable.name, variable.place, is_of_an_effect)
  end
end

---@param shelf lfx.Shelf
---@param setups lfx.Setup[]
---@param log lfx.Log
function misspelt.check(shelf, setups, log)
  local all, everywhere = {}, {}
  for name, item in tables.sorted(shelf) do
    local target, tied = item.target, {}
    for key, variable in tables.sorted(target.ties or {}) do
      table.insert(tied, { name = variable, place = target.tie_places[key] })
    end
    local known = (target.variables[1] or tied[1] or setups[1]) and uniforms_of(item) or {}
    local naming = { items = { item }, known = known, log = log:about({ effect = name }) }
    check_file(naming, target.variables, tied, true)
    table.insert(all, item)
    for folded, spelled in pairs(naming.known) do
      everywhere[folded] = spelled
    end
  end
  for _, setup in ipairs(setups) do
    for _, layer in ipairs(setup.layers) do
      check_file({ items = all, known = everywhere, log = log }, layer.variables, {})
    end
  end
end

return misspelt
