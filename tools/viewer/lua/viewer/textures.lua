--- Makes each stand-in for a texture once.
local core = require("viewer.core")
local guessed = require("luafx.preview.guess.textures")

local textures = {}

---@param resource viewer.Resource
---@return "2d"|"cube"|"array"|"3d"
function textures.shape_of(resource)
  local problem = "the viewer has no stand-in for '%s', which is a %s"
  local shape = guessed.shape_of(resource)
  if not shape then core.fail(problem:format(resource.name, resource.type)) end
  return assert(shape)
end

---@type table<string, viewer.Texture>
local made = {}

---@param resource viewer.Resource
---@param wanted string? the name in the effect's `{ Texture = name }`
---@return viewer.Texture
---@return string what
function textures.stand_in(resource, wanted)
  local shape, what, paint = textures.shape_of(resource), guessed.guess(resource, wanted)
  local key = shape .. " " .. what
  if not made[key] then
    local options = paint()
    options.shape = shape
    made[key] = core.texture(options)
  end
  return made[key], what
end

return textures
