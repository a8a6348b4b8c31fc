--- Draws a scene by a render set-up. The runtime runs the set-up; this gives it meshes and targets.
local core = require("viewer.core")
local meshes = require("luafx.preview.guess.meshes")
local scenes = require("viewer.scene")
local textures = require("viewer.textures")

local renderer = {}

local SHADOW_MAP_SIZE, NOTHING_IN_THE_WAY = 768, { 1, 1, 1, 1 }

---@class viewer.Renderer
---@field viewer viewer.Viewer
---@field job viewer.Job
---@field scene viewer.Scene
---@field techniques table<string, string> those that were drawn, by effect
local Renderer = {}
Renderer.__index = Renderer

---@param lamp viewer.Lamp
---@return viewer.Light
local function light_of(lamp)
  local x, y, z = table.unpack(lamp.position)
  local map = core.texture({ width = SHADOW_MAP_SIZE, height = SHADOW_MAP_SIZE, nearest = true })
  return {
    position = lamp.position,
    range = lamp.range,
    intensity = math.max(table.unpack(lamp.color)),
    variables = {
      ["light position"] = { x, y, z, 1 },
      ["light color"] = lamp.color,
      ["light range"] = lamp.range,
      ["light shadow map"] = map,
      ["light shadow matrix"] = scenes.shadow_matrix(lamp),
    },
  }
end

---@param object viewer.Object
---@return viewer.Item
function Renderer:item(object)
  return {
    effect = self.job.effect,
    keys = self.job.cells[1].keys,
    bounds = object.bounds,
    global = { ["world to clip"] = self.scene.world_to_clip },
    sector = { ["ambient light"] = self.scene.ambient },
    predefined = { ["object to world"] = object.to_world },
    material = { ["surface color"] = object.color },
    render_mesh = { ["has static light"] = object.is_static and 1 or 0 },
    mesh_object = self.job.variables,
  }
end

--- Software lighting runs only for a program that takes its result.
---@param object viewer.Object
---@param mesh viewer.Mesh
---@param input string
---@return string
function Renderer:stream(object, mesh, input)
  if input == "a_position" or input == "a_normal" then
    return meshes.stream_of(mesh, input == "a_normal" and "normal" or "position")
  elseif input == "a_software_light" then
    local positions, normals = meshes.stream_of(mesh, "position"), meshes.stream_of(mesh, "normal")
    return self.viewer:light_vertices(positions, normals)
  elseif input ~= "a_static_light" then
    local known = "a_position, a_normal, a_static_light and a_software_light"
    core.fail(("the scene's meshes have no attribute '%s'; they have %s"):format(input, known))
  end
  return meshes.stream(mesh, function(vertex)
    return scenes.static_light(self.scene, object, vertex)
  end)
end

---@param object viewer.Object
---@param mesh viewer.Mesh
---@return viewer.Feeder
function Renderer:feeder(object, mesh)
  local feeder = {}
  function feeder.geometry(_, program)
    local geometry = meshes.geometry(mesh)
    self.techniques[program.effect] = program.technique
    for _, resource in ipairs(program.vertex) do
      if resource.kind == "input" then
        geometry.streams[resource.name] = self:stream(object, mesh, resource.name)
      end
    end
    return geometry
  end
  function feeder.uniform(_, name)
    core.fail(("the scene has no variable '%s'; give it one with --variable"):format(name))
  end
  -- A mesh that no light reaches still has a sampler to fill.
  function feeder.texture(_, resource, name)
    return (textures.stand_in(resource, name))
  end
  return feeder
end

---@param target viewer.Texture
---@return integer shadow_maps
function Renderer:draw(target)
  local objects, lights, shadow_maps = self.scene.objects, {}, 0
  local scene = { lights = lights, capabilities = self.job.capabilities }
  for index, lamp in ipairs(self.scene.lamps) do
    lights[index] = light_of(lamp)
  end
  for index, object in ipairs(objects) do
    scene[index] = self:item(object)
  end
  function scene.begin(light)
    if not light then return self.viewer:begin(target, self.job.background) end
    shadow_maps = shadow_maps + 1
    self.viewer:begin(lights[light].variables["light shadow map"], NOTHING_IN_THE_WAY)
  end
  function scene.finish()
    self.viewer:finish()
  end
  function scene.feeder(index, is_volume)
    local object = objects[index]
    if not is_volume then return self:feeder(object, object.mesh) end
    return object.outline and self:feeder(object, meshes.shadow_volume(object.outline))
  end
  self.viewer:draw_setup(self.job.setup, scene)
  return shadow_maps
end

--- Saves the picture, and prints lines as viewer.preview does.
---@param job viewer.Job
function renderer.run(job)
  local viewer, scene = core.open(job), scenes.new(job.width / job.height)
  local self =
    setmetatable({ viewer = viewer, job = job, scene = scene, techniques = {} }, Renderer)
  local target =
    core.texture({ width = job.width * job.samples, height = job.height * job.samples })
  print("targets", self:draw(target))
  local picture = { texels = viewer:read(target, job.samples) }
  print("driver", viewer:driver())
  viewer:close()
  core.save(job.output, { picture, width = job.width, height = job.height, columns = 1 })
  for effect, technique in pairs(self.techniques) do
    print("technique", effect, technique)
  end
end

return renderer
