--- Works out what a platform must do to gl_Position, for one source to draw one picture.
---
--- The aim is that a render target gets the same rows in the same order as on the API that the
--- source is written for. gl_FragCoord, dFdy and the coordinates in a render target all count in
--- rows, so they then agree without a change, and without knowing the target's height.
local spelling = require("luafx.util.spelling")

local clip_space = {}

---@class lfx.Convention
---@field depth "minus_one_to_one"|"zero_to_one"
---@field first_row -1|1 the y, in clip space, that goes to a target's first row
---@field shows_first_row_on_top boolean

---@type table<string, lfx.Convention>
local CONVENTIONS = {
  opengl = { depth = "minus_one_to_one", first_row = -1, shows_first_row_on_top = false },
  direct3d = { depth = "zero_to_one", first_row = 1, shows_first_row_on_top = true },
  vulkan = { depth = "zero_to_one", first_row = -1, shows_first_row_on_top = true },
}

---@type table<string, lfx.Convention>
local OF_LANGUAGE = {
  glsl = CONVENTIONS.opengl,
  essl = CONVENTIONS.opengl,
  hlsl = CONVENTIONS.direct3d,
  msl = CONVENTIONS.direct3d,
  wgsl = CONVENTIONS.direct3d,
  spirv = CONVENTIONS.vulkan,
  cg = { depth = "minus_one_to_one", first_row = 1, shows_first_row_on_top = true },
}

---@param recipe lfx.Recipe
---@return lfx.Convention
local function convention_of(recipe)
  return CONVENTIONS[recipe.api_clip_space] or OF_LANGUAGE[recipe.language]
end

--- Fills in the recipe's `clip_space`, `flip_y` and `depth_range`, where it leaves them open.
---@param recipe lfx.Recipe
---@param projects string? the project's `clip_space`
function clip_space.apply(recipe, projects)
  recipe.clip_space = recipe.clip_space or projects
  local source, own = CONVENTIONS[recipe.clip_space], convention_of(recipe)
  if not source then return end
  if recipe.flip_y == nil then recipe.flip_y = source.first_row ~= own.first_row or nil end
  if not recipe.depth_range and source.depth ~= own.depth then recipe.depth_range = own.depth end
end

--- Whether a target's first row holds the top of the picture that the source means.
---@param recipe lfx.Recipe
---@return boolean
function clip_space.has_first_row_on_top(recipe)
  local source, own = CONVENTIONS[recipe.clip_space], convention_of(recipe)
  if not source then return own.shows_first_row_on_top end
  local has_same_rows = (source.first_row ~= own.first_row) == (recipe.flip_y or false)
  return source.shows_first_row_on_top == has_same_rows
end

--- Whether the platform's own idea of up, which gl_PointCoord follows, is the picture's down.
---@param recipe lfx.Recipe
---@return boolean
function clip_space.is_upside_down(recipe)
  local own = convention_of(recipe)
  return clip_space.has_first_row_on_top(recipe) ~= own.shows_first_row_on_top
end

--- OpenGL alone counts a patch's coordinates from the bottom, which turns `cw` into `ccw`.
---@param recipe lfx.Recipe
---@return boolean
function clip_space.flips_patches(recipe)
  local source = CONVENTIONS[recipe.clip_space]
  return source ~= nil
    and (source == CONVENTIONS.opengl) ~= (convention_of(recipe) == CONVENTIONS.opengl)
end

--- Warns once if the platforms differ, and nothing says which of them the shaders are written for.
---@param project lfx.Project
---@param orders lfx.Order[]
---@param log lfx.Log
function clip_space.check(project, orders, log)
  local names, known = {}, {}
  for _, order in ipairs(orders) do
    local recipe = order.recipe
    local own = convention_of(recipe)
    if recipe.clip_space or recipe.flip_y ~= nil or recipe.depth_range then return end
    if not known[own] and order.target.techniques[1].passes[1].stages.vertex then
      known[own] = true
      table.insert(names, recipe.name)
    end
  end
  if not names[2] then return end
  local message = "%s differ in clip depth or in the direction of y, and the project does not say "
    .. "which its matrices are made for"
  log:warn(
    "clip-space",
    project.fields and { file = project.fields.spot:value().file },
    message:format(spelling.list(names, "and")),
    'in luafx.lua, set clip_space to "opengl", "direct3d" or "vulkan" to have the code converted, '
      .. 'or to "native" to leave it alone'
  )
end

--- As the core names it.
---@param recipe lfx.Recipe
---@return "halve"|"double"?
function clip_space.depth_change(recipe)
  return ({ zero_to_one = "halve", minus_one_to_one = "double" })[recipe.depth_range]
end

return clip_space
