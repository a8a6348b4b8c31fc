--- Draws a scene by a render set-up, as a game's renderer would. It knows no set-up by name: the
--- layers' Variables hold the three settings that it acts on.
local core = require("viewer.core")
local meshes = require("viewer.meshes")
local scenes = require("viewer.scene")

local renderer = {}

local SHADOW_MAP_SIZE, NOTHING_IN_THE_WAY = 768, { 1, 1, 1, 1 }

---@class viewer.Renderer
---@field viewer viewer.Viewer
---@field job viewer.Job
---@field scene viewer.Scene
---@field lights viewer.Light[]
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
---@param layer viewer.Layer
---@param lights viewer.Light[]
---@return viewer.Item
function Renderer:item(object, layer, lights)
  return {
    effect = self.job.effect,
    keys = self.job.cells[1].keys,
    capabilities = self.job.capabilities,
    layer = layer,
    lights = lights,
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
---@param item viewer.Item
---@param input string
---@return string
function Renderer:stream(object, mesh, item, input)
  if input == "a_position" or input == "a_normal" then
    return meshes.stream_of(mesh, input == "a_normal" and "normal" or "position")
  elseif input == "a_software_light" then
    local positions, normals = meshes.stream_of(mesh, "position"), meshes.stream_of(mesh, "normal")
    return self.viewer:light_vertices(item, positions, normals)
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
---@param item viewer.Item
function Renderer:draw(object, mesh, item)
  local feeder = {}
  function feeder.geometry(_, program)
    local geometry = meshes.geometry(mesh)
    for _, resource in ipairs(program.vertex) do
      if resource.kind == "input" then
        geometry.streams[resource.name] = self:stream(object, mesh, item, resource.name)
      end
    end
    return geometry
  end
  function feeder.uniform(_, name)
    core.fail(("the scene has no variable '%s'; give it one with --variable"):format(name))
  end
  -- A mesh that no light reaches still has a sampler to fill.
  function feeder.texture(_, resource, name)
    return (require("viewer.textures").stand_in(resource, name))
  end
  local programs, problem = self.viewer:draw(item, feeder)
  if not programs then return core.fail("cannot draw " .. problem) end
  for _, program in ipairs(programs) do
    self.techniques[program.effect] = program.technique
  end
end

---@param layer viewer.Layer
---@param lights viewer.Light[]
function Renderer:draw_layer(layer, lights)
  local of_volumes = self.viewer:setting(layer, "draws shadow volumes")
  for _, object in ipairs(self.scene.objects) do
    local mesh = object.mesh ---@type viewer.Mesh?
    if of_volumes then mesh = object.outline and meshes.shadow_volume(object.outline) end
    if mesh then self:draw(object, mesh, self:item(object, layer, lights)) end
  end
end

--- The target manager says which maps are read: none, if the meshes have fallen back to software.
---@param casters viewer.Layer[]
---@param visible viewer.Layer[]
---@return integer count
function Renderer:draw_shadow_maps(casters, visible)
  local items = {}
  for _, layer in ipairs(visible) do
    for _, object in ipairs(self.scene.objects) do
      table.insert(items, self:item(object, layer, self.lights))
    end
  end
  return self.viewer:set_up_targets(items, "light shadow map", function(map)
    self.viewer:begin(map, NOTHING_IN_THE_WAY)
    for _, light in ipairs(self.lights) do
      for _, layer in ipairs(light.variables["light shadow map"] == map and casters or {}) do
        self:draw_layer(layer, { light })
      end
    end
    self.viewer:finish()
  end)
end

--- Neighbouring layers that are "for each light" are repeated together.
---@param layers viewer.Layer[]
function Renderer:draw_layers(layers)
  local group = {}
  for index, layer in ipairs(layers) do
    local following = layers[index + 1]
    if not self.viewer:setting(layer, "for each light") then
      self:draw_layer(layer, self.lights)
    else
      table.insert(group, layer)
    end
    if not (following and self.viewer:setting(following, "for each light")) then
      for _, light in ipairs(self.lights) do
        for _, repeated in ipairs(group) do
          self:draw_layer(repeated, { light })
        end
      end
      group = {}
    end
  end
end

--- Saves the picture, and prints lines as viewer.preview does.
---@param job viewer.Job
function renderer.run(job)
  local viewer, scene = core.open(job), scenes.new(job.width / job.height)
  local self = { viewer = viewer, job = job, scene = scene, lights = {}, techniques = {} }
  setmetatable(self, Renderer)
  for index, lamp in ipairs(scene.lamps) do
    self.lights[index] = light_of(lamp)
  end
  local casters, visible = {}, {}
  for _, layer in ipairs(viewer:layers(job.setup)) do
    table.insert(viewer:setting(layer, "draws shadow maps") and casters or visible, layer)
  end
  print("targets", self:draw_shadow_maps(casters, visible))
  local target =
    core.texture({ width = job.width * job.samples, height = job.height * job.samples })
  viewer:begin(target, job.background)
  self:draw_layers(visible)
  viewer:finish()
  local picture = { texels = viewer:read(target, job.samples) }
  print("driver", viewer:driver())
  viewer:close()
  core.save(job.output, { picture, width = job.width, height = job.height, columns = 1 })
  for effect, technique in pairs(self.techniques) do
    print("technique", effect, technique)
  end
end

return renderer
