--- Where a preview stands its mesh: the camera, the lights and the runtime's usual variables.
local space = require("luafx.preview.guess.space")

local stage = {}

stage.TIME = 1.0
stage.ANGLE, stage.NEAR, stage.FAR = 32, 0.1, 100

--- A key light, a cool fill and a warm rim. Each direction points towards its light.
stage.LIGHTS = {
  { direction = space.unit({ -0.5, 0.7, 0.6 }), color = { 1, 0.96, 0.9 }, strength = 2.2 },
  { direction = space.unit({ 0.9, 0.1, 0.4 }), color = { 0.55, 0.7, 1 }, strength = 0.5 },
  { direction = space.unit({ 0.4, 0.5, -0.8 }), color = { 1, 0.8, 0.6 }, strength = 1.2 },
}
--- For shaders that take a light's place and not its direction.
stage.LIGHT_DISTANCE = 4

stage.POSES = {
  sphere = { eye = { 0, 1.1, 4.3 }, model = space.IDENTITY },
  cube = { eye = { 0, 2.1, 3.9 }, model = space.placement({ 0, 0, 0 }, 0.68, 0.6) },
  quad = { eye = { 0, 0, 3.8 }, model = space.IDENTITY },
  file = { eye = { 1.2, 1.1, 3.7 }, model = space.IDENTITY },
}

--- The second joint of the stand-in skeleton. All the others are at rest.
stage.LEANING_JOINT = { 0.94, -0.34, 0, 0, 0.34, 0.94, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }

---@class viewer.Stage
---@field eye number[]
---@field model number[]
---@field view number[]
---@field projection number[]
---@field width integer
---@field height integer
---@field has_row_vectors boolean? the shader multiplies as `mul(v, M)`

---@param mesh string
---@param width integer
---@param height integer
---@param has_row_vectors boolean?
---@return viewer.Stage
function stage.new(mesh, width, height, has_row_vectors)
  local pose = stage.POSES[mesh]
  return {
    eye = pose.eye,
    model = pose.model,
    view = space.look_at(pose.eye, { 0, 0, 0 }),
    projection = space.perspective(stage.ANGLE, width / height, stage.NEAR, stage.FAR),
    width = width,
    height = height,
    has_row_vectors = has_row_vectors,
  }
end

--- A value that follows the view, which the live page works out for each frame.
---@class lfx.OfView
---@field product string[]? a matrix: some of "model", "view" and "projection", applied in turn
---@field inverse boolean?
---@field transposed boolean?
---@field name string? or else one of eye, size, texel, aspect, time, light_count and base_pass

---@param self viewer.Stage
---@param of lfx.OfView
---@return number[]
function stage.value(self, of)
  if of.name == "eye" then return self.eye end
  if of.name == "time" then return { stage.TIME } end
  if of.name == "aspect" then return { self.width / self.height } end
  if of.name == "texel" then return { 1 / self.width, 1 / self.height } end
  if of.name == "size" then return { self.width, self.height, 1 / self.width, 1 / self.height } end
  local result = space.IDENTITY
  for _, part in ipairs(of.product) do
    result = space.product(self[part], result)
  end
  result = of.inverse and space.inverse(result) or result
  return of.transposed and space.transposed(result) or result
end

--- A matrix for column vectors, as the shader needs it.
---@param self viewer.Stage
---@param of lfx.OfView
---@return lfx.OfView
function stage.oriented(self, of)
  if not self.has_row_vectors then return of end
  return { product = of.product, inverse = of.inverse, transposed = not of.transposed }
end

---@type table<string, lfx.OfView>
stage.VARIABLES = {
  object_to_world = { product = { "model" } },
  world_to_view = { product = { "view" } },
  view_to_clip = { product = { "projection" } },
  world_to_clip = { product = { "view", "projection" } },
}

---@param self viewer.Stage
---@return viewer.Variables
function stage.variables(self)
  local variables = {}
  for name, of in pairs(stage.VARIABLES) do
    variables[name] = stage.value(self, stage.oriented(self, of))
  end
  return variables
end

return stage
