--- Says what the page puts into each uniform. The order is the runtime's, as the viewer sets it up:
--- the command line, the lights and the view, the effect's Variables, the initialiser, a guess.
local guessed = require("luafx.preview.guess.uniforms")
local names = require("luafx.preview.guess.names")
local stages = require("luafx.preview.guess.stage")
local tables = require("luafx.util.tables")
local variables = require("luafx.effect.variables")

local uniforms = {}

local fold = variables.fold

local COLOR = "colou?r|tint|albedo|diffuse|specular|emissi|ambient"
local NO_COLOR = " dir| pos|normal|offset|scale|wind|axis|size|cent|veloc|origin|transform|uv "
local SIGNED = " dir| pos|offset|wind|axis|veloc|angle|rotation| cent"

--- What the uniforms and textures of one pass can see.
---@class lfx.LiveScope
---@field given table<string, number[]> on the command line, by folded name
---@field own table<string, lfx.Variable> the effect's, by folded name
---@field lights { variables: table<string, number[]> }[]
---@field context viewer.GuessContext
---@field log lfx.Log
---@field names table<string, string> the types of the uniforms and textures that were met

--- A name, and each that Variables gives it in turn. The build has refused circles.
---@param scope lfx.LiveScope
---@param name string
---@return string[]
function uniforms.aliases(scope, name)
  local list = { name }
  while (scope.own[fold(list[#list])] or {}).alias do
    table.insert(list, scope.own[fold(list[#list])].alias)
  end
  return list
end

---@param scope lfx.LiveScope
---@param variable string folded
---@param field lfx.Field
---@return number[]?
local function from_lights(scope, variable, field)
  local index, member = variable:match("^lights%[(%d+)%]_(.+)$")
  if index then
    local light = scope.lights[index + 1]
    return not light and {} or light.variables["light_" .. member]
  end
  local first, numbers = scope.lights[1].variables[variable], {}
  if not first or #first ~= field.rows * field.columns then return nil end
  for light = 1, math.min(math.max(field.array_length, 1), #scope.lights) do
    numbers = tables.joined(numbers, scope.lights[light].variables[variable])
  end
  return numbers
end

---@param scope lfx.LiveScope
---@param aliases string[]
---@param field lfx.Field
---@return number[]?
local function from_command_line(scope, aliases, field)
  local each = field.rows * field.columns
  for _, name in ipairs(aliases) do
    local numbers = scope.given[fold(name)]
    if numbers and #numbers ~= each and (field.array_length == 0 or #numbers % each ~= 0) then
      local message = "--variable gives '%s' %d numbers, but a %s takes %d"
      scope.log:error(nil, message:format(name, #numbers, field.type, each))
    end
    if numbers then return numbers end
  end
end

--- Numbers that are left out are zeros.
---@param scope lfx.LiveScope
---@param aliases string[]
---@param field lfx.Field
---@param initial number[]?
---@return { numbers: number[]?, view: lfx.OfView?, guess: string? }
local function feed_of(scope, aliases, field, initial)
  local variable = fold(aliases[#aliases])
  local numbers = from_command_line(scope, aliases, field) or from_lights(scope, variable, field)
  local is_of_the_draw = variable == "light_count" or variable == "base_pass"
  ---@type lfx.OfView?
  local view = is_of_the_draw and { name = variable }
    or stages.VARIABLES[variable]
      and stages.oriented(scope.context.stage, stages.VARIABLES[variable])
  if view and not numbers then return { view = view } end
  numbers = numbers or (scope.own[variable] or {}).numbers or initial
  if numbers then return { numbers = numbers } end
  local what, is_known
  numbers, what, is_known, view =
    guessed.guess(aliases[#aliases], field --[[@as viewer.Field]], scope.context)
  local guess = is_known and what or what .. ", since its name says nothing"
  return { numbers = not view and numbers or nil, view = view, guess = guess }
end

---@param words string
---@param field lfx.Field
---@param initial number[]?
---@return boolean
local function is_color(words, field, initial)
  if field.scalar ~= "float" or field.rows < 3 then return false end
  local could_be = field.rows == 3 and initial and math.min(table.unpack(initial, 1, 3)) >= 0
  could_be = could_be and math.max(table.unpack(initial or {}, 1, 3)) <= 1
  return names.has(words, "colou?r")
    or (names.has(words, COLOR) or could_be or false) and not names.has(words, NO_COLOR)
end

--- Where a member is, on the way down from its block.
---@class lfx.Way
---@field name string
---@field api_name string
---@field offset integer of its parent
---@field initial { numbers: number[], used: integer }? what is left of an initialiser
---@field light_room integer? the length of the array of lights that it is in

---@param initial { numbers: number[], used: integer }?
---@param field lfx.Field
---@return number[]?
local function take(initial, field)
  if not initial then return nil end
  local first = initial.used + 1
  initial.used = initial.used + field.rows * field.columns * math.max(field.array_length, 1)
  return table.move(initial.numbers, first, initial.used, 1, {})
end

---@param scope lfx.LiveScope
---@param field lfx.Field
---@param way lfx.Way
---@param list table[]
local function add(scope, field, way, list)
  local aliases, offset = uniforms.aliases(scope, way.name), way.offset + field.offset
  local words = names.words(aliases[#aliases])
  local is_of_lights = field.array_length > 0 and names.has(words, " lights? ")
  local light_room = is_of_lights and field.array_length or way.light_room
  scope.names[way.name:gsub("%[%d+%]", "[]")] = field.type
  for element = 0, field.members and math.max(field.array_length, 1) - 1 or -1 do
    local index = field.array_length > 0 and ("[%d]."):format(element) or "."
    for _, member in ipairs(field.members) do
      add(scope, member, {
        name = aliases[#aliases] .. index .. member.name,
        api_name = way.api_name .. index .. (member.api_name or member.name),
        offset = offset + element * field.array_stride,
        initial = way.initial,
        light_room = light_room,
      }, list)
    end
  end
  if field.members then return end
  local initial = take(way.initial, field)
  local uniform = feed_of(scope, aliases, field, initial) --[[@as table]]
  for _, part in ipairs({
    "scalar",
    "rows",
    "columns",
    "array_length",
    "array_stride",
    "matrix_stride",
  }) do
    uniform[part] = field[part]
  end
  uniform.name, uniform.api_name, uniform.offset = way.name, way.api_name, offset
  uniform.row_major, uniform.light_room = field.row_major or nil, light_room
  uniform.is_color = is_color(words, field, initial) or nil
  uniform.is_signed = names.has(words, SIGNED) or nil
  table.insert(list, uniform)
end

--- Each scalar, vector and matrix of a block, or array of them, as page/types.d.ts describes it.
---@param scope lfx.LiveScope
---@param block lfx.Resource
---@return table[]
function uniforms.of(scope, block)
  local list = {}
  for _, member in ipairs(block.field.members or {}) do
    local way = { name = member.name, api_name = member.api_name or member.name, offset = 0 }
    way.initial = member.default and { numbers = member.default, used = 0 }
    add(scope, member, way, list)
  end
  return list
end

return uniforms
