--- Paints a stand-in for a texture, chosen by its name and type.
local names = require("luafx.preview.guess.names")
local space = require("luafx.preview.guess.space")
local stages = require("luafx.preview.guess.stage")

local textures = {}

---@param value number
---@return integer
local function byte(value)
  return math.floor(math.min(math.max(value, 0), 1) * 255 + 0.5)
end

---@param size integer
---@param color_at fun(u: number, v: number): number, number, number, number?
---@return string
local function paint(size, color_at)
  local texels = {}
  for i = 0, size * size - 1 do
    local r, g, b, a = color_at((i % size + 0.5) / size, (i // size + 0.5) / size)
    texels[i + 1] = string.char(byte(r), byte(g), byte(b), byte(a or 1))
  end
  return table.concat(texels)
end

---@param size integer
---@param color_at fun(u: number, v: number): number, number, number, number?
---@return fun(): viewer.TextureOptions
local function painted(size, color_at)
  return function()
    return { width = size, height = size, texels = paint(size, color_at), repeats = true }
  end
end

---@param ... number
---@return fun(): viewer.TextureOptions
local function plain(...)
  local r, g, b = ...
  return painted(1, function()
    return r, g, b
  end)
end

--- Which of eight by eight tiles a point is in, and where in it, from -1 to 1.
---@param u number
---@param v number
---@return boolean is_odd
---@return number x
---@return number y
local function tile(u, v)
  return (u * 8 // 1 + v * 8 // 1) % 2 == 1, u * 8 % 1 * 2 - 1, v * 8 % 1 * 2 - 1
end

--- The dark tiles go from blue on the left to red on the right, and get greener upwards, so that a
--- flip shows. Each has a spot of low alpha.
local checker = painted(256, function(u, v)
  local is_dark, x, y = tile(u, v)
  if not is_dark then return 0.92, 0.9, 0.86 end
  return 0.15 + 0.7 * u,
    0.25 + 0.4 * v,
    0.85 - 0.7 * u,
    0.25 + math.max(8 * (x * x + y * y - 0.4), 0)
end)

local studs = painted(256, function(u, v)
  local _, x, y = tile(u, v)
  local slope = x * x + y * y < 0.55 and 0.8 or 0
  local normal = space.unit({ x * slope, y * slope, 1 })
  return 0.5 + 0.5 * normal[1], 0.5 + 0.5 * normal[2], 0.5 + 0.5 * normal[3]
end)

--- Occlusion, roughness and metal, as glTF packs them.
local materials = painted(64, function(u, v)
  if tile(u, v) then return 1, 0.45, 1 end
  return 1, 1, 0
end)

--- Scale and bias for a GGX reflection by the cosine of the view and the roughness: Karis's fit.
local function reflectance_table()
  local options = painted(32, function(cosine, roughness)
    local x, y = 1 - roughness, 0.0425 - 0.0275 * roughness
    local a = math.min(x * x, 2 ^ (-9.28 * cosine)) * x + y
    return 1.04 - 0.572 * roughness - 1.04 * a, 1.04 * a + 0.022 * roughness - 0.04, 0
  end)()
  options.repeats = false
  return options
end

--- Something for a post-process to work on: a low sun over hills.
local function landscape()
  local options = painted(256, function(u, v)
    for depth = 1, 3 do
      local ridge = 0.08 + 0.11 * depth + 0.05 * math.sin(u * (4 + 3 * depth) + 2 * depth)
      if v < ridge then return 0.09 * depth, 0.05 + 0.07 * depth, 0.04 + 0.11 * depth end
    end
    if (u - 0.66) ^ 2 + (v - 0.6) ^ 2 < 0.007 then return 1, 0.97, 0.85 end
    return 1.15 - v, 0.72 - 0.45 * v, 0.3 + 0.3 * v
  end)()
  options.repeats = false
  return options
end

--- Two matrices a joint, for positions and for normals, as glTF's viewer stores them.
local function joints()
  local function both(matrix)
    return string.pack(("f"):rep(16), table.unpack(matrix)):rep(2)
  end
  local texels = both(space.IDENTITY) .. both(stages.LEANING_JOINT)
  return { width = 4, height = 4, texel = "rgba32f", texels = texels, nearest = true }
end

-- stylua: ignore
local CUBE_FACES = {
  function(s, t) return { 1, -t, -s } end,
  function(s, t) return { -1, -t, s } end,
  function(s, t) return { s, 1, t } end,
  function(s, t) return { s, -1, -t } end,
  function(s, t) return { s, -t, 1 } end,
  function(s, t) return { -s, -t, -1 } end,
}

---@param sharpness number of the horizon and the sun
---@return fun(): viewer.TextureOptions
local function sky(sharpness)
  return function()
    local size, faces = 32, {}
    for index, direction_at in ipairs(CUBE_FACES) do
      faces[index] = paint(size, function(u, v)
        local direction = space.unit(direction_at(2 * u - 1, 2 * v - 1))
        local up = math.min(math.max(0.5 + 0.5 * sharpness * direction[2], 0), 1)
        local sun = math.max(space.dot(direction, stages.LIGHTS[1].direction), 0) ^ (4 * sharpness)
        local glow = 0.55 * sun - 0.2 * math.max(direction[2], 0)
        return 0.08 + 0.42 * up + glow, 0.07 + 0.5 * up + glow, 0.06 + 0.62 * up + 0.4 * sun
      end)
    end
    return { width = size, height = size, texels = table.concat(faces) }
  end
end

--- The first row that matches wins: words, what that is, and how to make it.
local FLAT = {
  { " black |emissi|morph|displace|height", "black", plain(0, 0, 0) },
  { " white |shadow|depth|occlusion| ao |light ?map", "white", plain(1, 1, 1) },
  { " flat ", "a flat normal map", plain(0.5, 0.5, 1) },
  { "joint|bone", "two joints, of which one leans", joints },
  { " lut |brdf|ggxlut", "a table of GGX reflectance", reflectance_table },
  { "normal|bump", "a normal map of studs", studs },
  { "rough|metal|material| orm ", "tiles of rough paint and smooth metal", materials },
  { "scene|screen|frame|source| src |input|backg", "a landscape", landscape },
  { " ", "a checker", checker },
}
local CUBES = {
  { "lambert|irradiance|diffuse", "a blurred sky", sky(1) },
  { " ", "a sky", sky(12) },
}

local SHAPES = { ["2D"] = "2d", Cube = "cube", ["2DArray"] = "array", ["3D"] = "3d", [""] = "2d" }

--- Nil for the types that have no stand-in.
---@param resource viewer.Resource
---@return ("2d"|"cube"|"array"|"3d")?
function textures.shape_of(resource)
  local kind = resource.type:gsub("Shadow$", "")
  local shape = kind:match("^sampler(.*)") or kind:match("^texture(.*)") or kind:match("^image(.*)")
  return SHAPES[shape]
end

--- A separate texture or sampler state that compares depths gets a type that ends in "Shadow".
---@param resource viewer.Resource
---@param habits lfx.Habits?
---@return viewer.Resource
function textures.as_used(resource, habits)
  local is_compared = habits and habits.compared[resource.name] and resource.kind ~= "sampler"
  if not is_compared or resource.type:find("Shadow$") then return resource end
  return setmetatable({ type = resource.type .. "Shadow" }, { __index = resource })
end

--- OpenGL filters and wraps as a texture says. So that Vulkan agrees, a sampler state stands in as
--- the texture that has the most words of its name.
---@param state viewer.Resource
---@param resources viewer.Resource[]
---@param habits lfx.Habits?
---@return viewer.Resource
function textures.partner_of(state, resources, habits)
  local best, most = state, -1
  for _, resource in ipairs(resources) do
    local shared, words = 0, names.words(resource.name)
    for word in names.words(state.name):gmatch("%S+") do
      shared = shared + (words:find(" " .. word .. " ", 1, true) and 1 or 0)
    end
    local is_plain = resource.kind == "texture" and textures.as_used(resource, habits) == resource
    if is_plain and textures.shape_of(resource) and shared > most then
      best, most = resource, shared
    end
  end
  return best
end

--- The same `what` and shape always give the same picture.
---@param resource viewer.Resource
---@param wanted string? the name in the effect's `{ Texture = name }`
---@return string what
---@return fun(): viewer.TextureOptions paint
function textures.guess(resource, wanted)
  local is_cube = textures.shape_of(resource) == "cube"
  if resource.type:find("Shadow$") then
    return "a shadow map with nothing in it",
      function()
        local texels = string.pack("f", 1):rep(is_cube and 6 or 1)
        return { width = 1, height = 1, texel = "depth", texels = texels, nearest = true }
      end
  end
  local row = assert(names.first(is_cube and CUBES or FLAT, names.words(wanted or resource.name)))
  return row[2], row[3]
end

return textures
