--- Where a preview stands its mesh: the camera, the lights and the runtime's usual variables.
local space = require("viewer.space")

local stage = {}

stage.TIME = 1.0
stage.NEAR, stage.FAR = 0.1, 100

--- A key light, a cool fill and a warm rim. Each direction points towards its light.
stage.LIGHTS = {
  { direction = space.unit({ -0.5, 0.7, 0.6 }), color = { 1, 0.96, 0.9 }, strength = 2.2 },
  { direction = space.unit({ 0.9, 0.1, 0.4 }), color = { 0.55, 0.7, 1 }, strength = 0.5 },
  { direction = space.unit({ 0.4, 0.5, -0.8 }), color = { 1, 0.8, 0.6 }, strength = 1.2 },
}
--- For shaders that take a light's place and not its direction.
stage.LIGHT_DISTANCE = 4

local POSES = {
  sphere = { eye = { 0, 1.1, 4.3 }, model = space.IDENTITY },
  cube = { eye = { 0, 2.1, 3.9 }, model = space.placement({ 0, 0, 0 }, 0.68, 0.6) },
  quad = { eye = { 0, 0, 3.8 }, model = space.IDENTITY },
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

---@param mesh string
---@param width integer
---@param height integer
---@return viewer.Stage
function stage.new(mesh, width, height)
  local pose = POSES[mesh]
  return {
    eye = pose.eye,
    model = pose.model,
    view = space.look_at(pose.eye, { 0, 0, 0 }),
    projection = space.perspective(32, width / height, stage.NEAR, stage.FAR),
    width = width,
    height = height,
  }
end

---@param self viewer.Stage
---@return viewer.Variables
function stage.variables(self)
  return {
    ["object to world"] = self.model,
    ["world to view"] = self.view,
    ["view to clip"] = self.projection,
    ["world to clip"] = space.product(self.projection, self.view),
  }
end

return stage
