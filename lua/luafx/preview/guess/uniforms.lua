--- Guesses a value for a uniform from its name and type.
local names = require("luafx.preview.guess.names")
local space = require("luafx.preview.guess.space")
local stages = require("luafx.preview.guess.stage")

local uniforms = {}

local has = names.has

local MODEL, VIEW, PROJECTION = "model|world|object", "view|camera", "proj|persp|clip"

--- Which of the model, view and projection matrices a name asks for.
---@param words string
---@return boolean model
---@return boolean view
---@return boolean projection
local function spaces_named(words)
  local order = { object = 1, model = 1, ["local"] = 1, world = 2, view = 3, camera = 3, eye = 3 }
  order.clip, order.screen = 4, 4
  local from, to = words:match("(%a+) to (%a+)")
  from, to = order[from], order[to]
  if from and to then
    local low, high = math.min(from, to), math.max(from, to)
    return low == 1 and high > 1, low <= 2 and high > 2, high == 4
  end
  local letters =
    words:gsub("^ u ", " "):gsub(" matrix ", " "):gsub(" mat ", " "):gsub(" inv%a* ", " ")
  letters = letters:match("^ u?([mw]?v?p?) $") or words:match(" u?([mw]vp?) ") or ""
  if letters ~= "" then return has(letters, "[mw]"), has(letters, "v"), has(letters, "p") end
  local model, projection = has(words, MODEL), has(words, PROJECTION)
  return model, has(words, VIEW) or model and projection, projection
end

---@param words string
---@return boolean
local function is_inverse(words)
  local backwards = "world to [olm]|view to [owm]|camera to [owm]|clip to [ovwc]|screen to [ovwc]"
  return has(words, " inv") ~= has(words, backwards)
end

--- A shader with one matrix must project with it, whatever it is called.
---@param words string
---@param others string[] the words of all the vertex stage's matrices, this one too
---@return boolean model
---@return boolean view
---@return boolean projection
local function spaces_needed(words, others)
  local model, view, projection = spaces_named(words)
  local any = {}
  for _, other in ipairs(others) do
    for i, named in ipairs({ spaces_named(other) }) do
      any[i] = any[i] or named
    end
  end
  if words == others[1] and #others == 1 and not is_inverse(words) then return true, true, true end
  -- "camera" often holds the projection too, and "projection" the view.
  if view and not any[3] and not model then projection = true end
  if projection and not any[2] and not is_inverse(words) then view = true end
  return model, view, projection
end

local NOT_OF_THE_CAMERA = "joint|bone|skin| uv| tex|shadow|light|env|colou?r"

---@param words string
---@param field viewer.Field
---@param context viewer.GuessContext
---@return number[]|lfx.OfView
---@return string? what nil if the name says nothing
local function matrix(words, field, context)
  if has(words, "joint|bone|skin") then
    return context.element == 1 and stages.LEANING_JOINT or space.IDENTITY,
      "two joints, of which one leans"
  elseif has(words, NOT_OF_THE_CAMERA) then
    return space.IDENTITY, "the identity"
  elseif has(words, "normal") then
    -- Shaders that never see the world take their normals to the view.
    local has_world = false
    for _, other in ipairs(context.matrices) do
      local model, view = spaces_named(other)
      has_world = has_world or model and not view
    end
    local product = (has_world or has(words, MODEL)) and { "model" } or { "model", "view" }
    return { product = product, inverse = true, transposed = true }, "the matrix for normals"
  end
  local wanted = { spaces_named(words) }
  if field.rows == 4 and field.columns == 4 then
    wanted = { spaces_needed(words, context.matrices) }
  end
  local parts = {}
  for i, part in ipairs({ "model", "view", "projection" }) do
    parts[#parts + 1] = wanted[i] and part or nil
  end
  if not parts[1] then return space.IDENTITY, nil end
  local of = { product = parts, inverse = is_inverse(words), transposed = has(words, "transpose") }
  local what = (of.transposed and "transposed " or "") .. (of.inverse and "inverse " or "")
  return of, ("the %s%s matrix"):format(what, table.concat(parts, "-"))
end

---@param words string
---@param field viewer.Field
---@param context viewer.GuessContext
---@return (number[]|lfx.OfView)?
local function of_a_light(words, field, context)
  if has(words, " count | num ") then return { name = "light_count" } end
  local light = stages.LIGHTS[(tonumber(words:match(" (%d+) ")) or context.element) + 1]
  local is_on = light and 1 or 0
  light = light or stages.LIGHTS[1] -- a direction of zero would be normalised into NaN
  local x, y, z = table.unpack(light.direction)
  if has(words, " pos") then
    local distance = stages.LIGHT_DISTANCE
    return { x * distance, y * distance, z * distance, field.array_length > 0 and 0 or 1 }
  elseif has(words, " dir") then
    -- In a struct it is the way that the light travels, as in glTF. Alone, it points at the light.
    return context.name:find("%.") and { -x, -y, -z, 0 } or { x, y, z, 0 }
  elseif has(words, "intensity|strength|power|energy|brightness") then
    return { light.strength * is_on }
  elseif has(words, "ambient") then
    return { 0.1 * is_on, 0.1 * is_on, 0.12 * is_on }
  elseif has(words, "colou?r|diffuse|specular|radiance") then
    local has_intensity = context.name:find("%.") or field.array_length == 0
    return space.scaled(light.color, is_on * (has_intensity and 1 or light.strength))
  elseif has(words, "range|radius") then
    return { 100 }
  elseif has(words, " type | kind |cone|linear|quadratic") then
    return { 0 }
  elseif has(words, "constant|enabled") then
    return { 1 }
  end
end

--- The first row that matches wins: words, the value, and what to call it if not by its numbers.
--- One number serves each part of a vector. A value may be an lfx.OfView.
local ROWS = {
  { " uv set| offset| bias| shift", { 0 } },
  { "texel size|pixel size| inv%a* res| inv%a* size", { name = "texel" }, "the size of a pixel" },
  {
    "resolution|screen size|viewport|buffer size|window size",
    { name = "size" },
    "the picture's size",
  },
  { "aspect", { name = "aspect" }, "the picture's aspect" },
  { " near ", { stages.NEAR } },
  { " far |far $|fog dist|fog end", { stages.FAR } },
  { "camera $|camera pos| cam pos| eye | view%a* pos", { name = "eye" }, "the camera's position" },
  { "time", { name = "time" }, tostring(stages.TIME) },
  { " mip count| mip levels| max lod", { 6 } },
  { "emissi|metal|transmission|dispersion|anisotropy", { 0 } },
  { "rough|gloss|smooth", { 0.35 } },
  { "cutoff|threshold| alpha ref| alpha test", { 0.5 } },
  { "shininess|spec%a* power|spec%a* exp", { 32 } },
  { " ior ", { 1.5 } },
  { "gamma", { 2.2 } },
  { "ambient", { 0.15, 0.15, 0.18, 1 } },
  { "fog colou?r|sky", { 0.45, 0.5, 0.58, 1 } },
  { "colou?r|tint|albedo|diffuse|specular|light", { 1 } },
  { "scale|factor|intensity|strength|exposure|opacity|alpha|zoom|speed|amount", { 1 } },
  { "brightness|contrast|saturation|tiling| size ", { 1 } },
}

--- OpenGL's fixed-function state, where the words alone would mislead.
local FIXED_ROWS = {
  { "^ gl depth range near|^ gl fog start|^ gl fog density|spot exponent", { 0 } },
  { "^ gl depth range", { 1 } },
  { "^ gl fog scale", { 1 / stages.FAR } },
  { "spot cos cutoff", { -1 } },
  { "spot cutoff", { 180 } },
  { "half vector", { 0, 0, 1, 0 } },
  { "light model.* ambient|scene color", { 0.15, 0.15, 0.18, 1 } },
}

---@param words string
---@param field viewer.Field
---@param context viewer.GuessContext
---@return number[]|lfx.OfView
---@return string? what nil if the name says nothing
local function vector(words, field, context)
  local fixed = context.name:find("^gl_") and names.first(FIXED_ROWS, words)
  local of_light = not fixed and has(words, " lights? | sun ") and of_a_light(words, field, context)
  if of_light then return of_light, "from the three lights" end
  local row = fixed or names.first(ROWS, words)
  if not row then return { 0 }, nil end
  local value = row[2]
  return value, row[3] or table.concat(value, ",", 1, math.min(#value, field.rows))
end

---@class viewer.GuessContext
---@field stage viewer.Stage
---@field matrices string[] the words in the names of the vertex stage's matrices of 3x4 or more
---@field light_room integer the length of the program's shortest array of lights
---@field name string?
---@field element integer? from 0

--- The names of a stage's uniforms, with `[]` for the index in an array of structs.
---@param resources viewer.Resource[]?
---@param visit fun(name: string, field: viewer.Field)
function uniforms.each(resources, visit)
  local function walk(parent, prefix)
    for _, member in ipairs(parent.members or {}) do
      visit(prefix .. member.name, member)
      walk(member, prefix .. member.name .. (member.array_length > 0 and "[]." or "."))
    end
  end
  for _, resource in ipairs(resources or {}) do
    if resource.kind == "uniform_block" or resource.kind == "push_constants" then
      walk(resource, "")
    end
  end
end

---@param program viewer.Program
---@param stage viewer.Stage
---@return viewer.GuessContext
function uniforms.context(program, stage)
  local context = { stage = stage, matrices = {}, light_room = #stages.LIGHTS }
  uniforms.each(program.placing, function(name, field)
    local words = names.words(name)
    if field.rows * field.columns >= 12 and not has(words, NOT_OF_THE_CAMERA .. "|normal") then
      table.insert(context.matrices, words)
    end
  end)
  uniforms.each(program.resources, function(name, field)
    if field.array_length > 0 and has(names.words(name), " lights? ") then
      context.light_room = math.min(context.light_room, field.array_length)
    end
  end)
  return context
end

---@param name string
---@param field viewer.Field
---@param context viewer.GuessContext
---@return number[] numbers for the whole field
---@return string what
---@return boolean is_known false if the name says nothing
---@return lfx.OfView? of_view if each element is that
function uniforms.guess(name, field, context)
  local words, numbers, what, of_view = names.words(name), {}, nil, nil
  context.name = name
  for element = 0, math.max(field.array_length, 1) - 1 do
    local value
    context.element = element
    value, what = (field.columns > 1 and matrix or vector)(words, field, context)
    if field.columns > 1 and context.stage.has_row_vectors then
      value = value[1] and space.transposed(value) or stages.oriented(context.stage, value)
    end
    of_view = not value[1] and value --[[@as lfx.OfView]] or nil
    if of_view and of_view.name == "light_count" then
      value = { math.min(#stages.LIGHTS, context.light_room) }
    elseif of_view then
      value = stages.value(context.stage, of_view)
    end
    for column = 0, field.columns - 1 do
      for row = 1, field.rows do
        numbers[#numbers + 1] = value[column * 4 + row] or #value == 1 and value[1] or 1
      end
    end
  end
  return numbers, what or field.columns > 1 and "the identity" or "zero", what ~= nil, of_view
end

--- The stage's lights, for uniforms that have luafx's names: `light_color`, `lights[0].color`. An
--- effect may have those names by chance, so each variable takes the shape of its uniform. Any
--- other uniform that is no array may as well be the material's, and is left to be guessed.
---@param count integer? those after the stage's three are dark
---@param program viewer.Program?
---@param stage viewer.Stage?
---@return viewer.Light[]
function uniforms.lights(count, program, stage)
  local lights = {}
  for index = 1, count or #stages.LIGHTS do
    local light = stages.LIGHTS[index] or stages.LIGHTS[1]
    local x, y, z = table.unpack(light.direction)
    local color = space.scaled(light.color, stages.LIGHTS[index] and light.strength or 0)
    lights[index] = { variables = { light_position = { x, y, z, 0 }, light_color = color } }
  end
  if not (program and stage and lights[1]) then return lights end
  local function add_variable(name, field)
    local own = name:match("^light_([%w_]+)$") or name:match("^lights%[%]%.([%w_]+)$")
    local variable, size = own and "light_" .. own, field.rows * field.columns
    if
      not own
      or own == "count"
      or (field.members or {})[1]
      or field.array_length == 0 and not name:find("%.") and not lights[1].variables[variable]
      or #(lights[1].variables[variable] or {}) == size
    then
      return
    end
    local one = { rows = field.rows, columns = field.columns, array_length = 0 }
    for index, light in ipairs(lights) do
      local indexed = ("light[%d]%s%s"):format(index - 1, name:find("%.") and "." or " ", own)
      light.variables[variable] = uniforms.guess(indexed, one, uniforms.context(program, stage))
    end
  end
  uniforms.each(program.resources, add_variable)
  return lights
end

return uniforms
