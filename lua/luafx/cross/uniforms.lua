--- An OpenGL program has one uniform, block or sampler of each name, whichever stages declare it.
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")

local uniforms = {}

---@param field lfx.Field
---@return string
local function spelling(field)
  local members = {}
  for index, member in ipairs(field.members or {}) do
    members[index] = (" %s %s;"):format(spelling(member), member.name)
  end
  local length = field.array_length > 0 and ("[%d]"):format(field.array_length) or ""
  return field.type .. (#members > 0 and " {" .. table.concat(members) .. " }" or "") .. length
end

--- The uniforms and blocks of a stage: from name, to type, to the resources that declare it so.
---@param modules lfx.CrossModule[]
---@return table<string, table<string, table<lfx.Resource, true>>>
local function uniform_types(modules)
  local types, seen = {}, {}
  for _, module in ipairs(modules) do
    for _, resource in ipairs(module.reflection.resources) do
      if not seen[resource] and resource.kind ~= "input" and resource.kind ~= "output" then
        seen[resource] = true
        -- Each stage may declare its own part of these.
        local is_split = resource.is_loose or resource.kind == "push_constants"
        for _, field in ipairs(is_split and resource.field.members or { resource.field }) do
          local name, type = resource.is_loose and field.name or resource.name, spelling(field)
          if is_split and not resource.is_loose then name = name .. "." .. field.name end
          types[name] = types[name] or {}
          types[name][type] = types[name][type] or {}
          types[name][type][resource] = true
        end
      end
    end
  end
  return types
end

--- Vulkan tells two resources of one name apart by their bindings. The later stage's then takes the
--- stage's name after its own.
---@param stages table<lfx.StageName, lfx.CrossModule[]>
---@param keeps_name fun(resource: lfx.Resource): boolean
---@return table<lfx.StageName, table<string, string>>
function uniforms.renamed(stages, keeps_name)
  local renamed, earlier = {}, {}
  for _, stage in ipairs(stage_list.chain(stages)) do
    local own, seen = {}, {}
    renamed[stage] = {}
    for _, module in ipairs(stages[stage]) do
      for _, it in ipairs(seen[module.reflection] and {} or module.reflection.resources) do
        if it.given and it.kind ~= "input" and it.kind ~= "output" and keeps_name(it) then
          own[it.name] = own[it.name] or {}
          own[it.name][it.set .. " " .. it.given] = true
        end
      end
      seen[module.reflection] = true
    end
    for name, bindings in pairs(own) do
      local key = table.concat(tables.sorted_keys(bindings), ",")
      earlier[name] = earlier[name] or { first = bindings }
      local is_first = false
      for binding in pairs(bindings) do
        is_first = is_first or earlier[name].first[binding]
      end
      if not is_first then
        earlier[name][key] = earlier[name][key] or name .. "_" .. stage
        renamed[stage][name] = earlier[name][key]
      end
    end
  end
  return renamed
end

--- The stages must give each name one type.
---@param linker lfx.Linker
---@param stages table<lfx.StageName, lfx.CrossModule[]>
---@param renamed table<lfx.StageName, table<string, string>>
function uniforms.check(linker, stages, renamed)
  local function having(stage, resources)
    local modules = {}
    for _, module in ipairs(stages[stage]) do
      for _, resource in ipairs(module.reflection.resources) do
        if resources[resource] then table.insert(modules, module) end
      end
    end
    return linker.set_of(stage, modules)
  end
  local types_of = {}
  local function compare(earlier, later, name)
    local message = "on %s the stages share '%s', but it is %s here and %s in the %s shader"
    for type, resources in tables.sorted(types_of[earlier][name]) do
      for other, others in tables.sorted(types_of[later][name] or {}) do
        local when = type == other and 0
          or linker.sets:both(having(earlier, resources), having(later, others))
        if when ~= 0 then
          linker.report({
            name = name,
            when = when,
            message = message:format(
              linker.recipe.name,
              name,
              other,
              type,
              stage_list.in_words(earlier)
            ),
            help = "declare it alike in both, or rename one",
          }, later)
        end
      end
    end
  end
  local chain = stage_list.chain(stages)
  for position, later in ipairs(chain) do
    types_of[later] = uniform_types(stages[later])
    for _, earlier in ipairs(table.move(chain, 1, position - 1, 1, {})) do
      for name in tables.sorted(types_of[earlier]) do
        if renamed[earlier][name] == renamed[later][name] then compare(earlier, later, name) end
      end
    end
  end
end

return uniforms
