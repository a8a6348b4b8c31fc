--- The small scene on which set-ups are drawn: a floor and two blocks with baked light, a ball
--- with none, a warm lamp on the left and a blue one on the right.
local meshes = require("luafx.preview.guess.meshes")
local space = require("luafx.preview.guess.space")

local scene = {}

---@class viewer.Object
---@field mesh viewer.Mesh
---@field outline viewer.Mesh? the closed shape that casts its shadow
---@field to_world number[]
---@field bounds number[] a centre and a radius
---@field color number[]
---@field is_static boolean?

---@class viewer.Lamp
---@field position number[]
---@field color number[]
---@field range number

---@class viewer.Scene
---@field objects viewer.Object[]
---@field lamps viewer.Lamp[]
---@field ambient number[]
---@field world_to_clip number[]

local AMBIENT, SKY = { 0.17, 0.17, 0.2 }, { 0.24, 0.24, 0.27 }

---@param position number[]
---@param size number
---@param angle number
---@param color number[]
---@return viewer.Object
local function block(position, size, angle, color)
  return {
    mesh = meshes.cube(3),
    outline = meshes.cube(1),
    to_world = space.placement(position, size, angle),
    bounds = { position[1], position[2], position[3], size * math.sqrt(3) },
    color = color,
    is_static = true,
  }
end

---@param aspect number
---@return viewer.Scene
function scene.new(aspect)
  local ball = meshes.sphere(20)
  local floor = { mesh = meshes.floor(60), bounds = { 0, 0, 0, 9 }, color = { 0.7, 0.7, 0.7 } }
  floor.to_world, floor.is_static = space.placement({ 0, 0, 0 }, 6, 0), true
  return {
    objects = {
      floor,
      block({ -1.3, 0.65, -0.6 }, 0.65, 0.5, { 0.95, 0.85, 0.6 }),
      block({ 1.6, 0.35, -1.0 }, 0.35, -0.3, { 0.55, 0.9, 0.65 }),
      {
        mesh = ball,
        outline = ball,
        to_world = space.placement({ 0.5, 0.6, 0.9 }, 0.6, 0),
        bounds = { 0.5, 0.6, 0.9, 0.6 },
        color = { 1, 1, 1 },
      },
    },
    lamps = {
      { position = { -3, 3.6, 2.6 }, color = { 1.9, 1.1, 0.55 }, range = 10 },
      { position = { 3.4, 3, 1.6 }, color = { 0.25, 0.6, 1.5 }, range = 9 },
    },
    ambient = AMBIENT,
    world_to_clip = space.product(
      space.perspective(34, aspect, 0.5, 60),
      space.look_at({ 0, 5.2, 5.2 }, { 0, 0.1, -0.1 })
    ),
  }
end

--- What a level's build would bake: light from the sky, dimmed near the other static objects.
---@param self viewer.Scene
---@param object viewer.Object
---@param vertex viewer.Vertex
---@return number[]
function scene.static_light(self, object, vertex)
  local point = space.apply(object.to_world, vertex.position, 1)
  local openness = vertex.normal[2] > 0.5 and 1 or math.min(0.45 + 0.4 * point[2], 0.85)
  for _, other in ipairs(self.objects) do
    if other ~= object and other.is_static and other.outline then
      local offset = space.minus(point, other.bounds)
      openness = openness
        * (1 - math.min(0.8 * (other.bounds[4] ^ 2 / space.dot(offset, offset)) ^ 2, 0.8))
    end
  end
  return space.scaled(SKY, openness)
end

--- From the world to the clip space of a view from the lamp that holds all that casts shadows.
---@param lamp viewer.Lamp
---@return number[]
function scene.shadow_matrix(lamp)
  local projection = space.perspective(70, 1, 0.5, lamp.range)
  return space.product(projection, space.look_at(lamp.position, { 0, 0.3, 0 }))
end

return scene
