--- Feeds an effect that the viewer knows nothing about, and keeps a list of its guesses.
local attributes = require("luafx.preview.guess.attributes")
local core = require("viewer.core")
local geometry = require("luafx.preview.guess.geometry")
local guessed_textures = require("luafx.preview.guess.textures")
local meshes = require("luafx.preview.guess.meshes")
local names = require("luafx.preview.guess.names")
local stages = require("luafx.preview.guess.stage")
local streams = require("viewer.streams")
local textures = require("viewer.textures")
local uniforms = require("luafx.preview.guess.uniforms")

local feeder = {}

---@class viewer.Guesser: viewer.Feeder
---@field job viewer.Job
---@field stage viewer.Stage
---@field mesh string
---@field context viewer.GuessContext
---@field program viewer.Program
---@field image viewer.Texture? the first that a compute shader has
---@field notes table<string, { what: string, is_known: boolean }>
---@field names table<string, boolean> of all the uniforms and textures that were met
local Guesser = {}
Guesser.__index = Guesser

local TEXELS = { [""] = "rgba8", rgba8 = "rgba8", rgba16f = "rgba16f", rgba32f = "rgba32f" }

---@type table<string, viewer.Mesh>
local made = {}

---@param job viewer.Job
---@param program viewer.Program the first to be drawn
---@param notes table
---@param met table<string, boolean>
---@return viewer.Guesser
function feeder.new(job, program, notes, met)
  local mesh = job.mesh or geometry.is_flat(program) and "quad" or "sphere"
  local width, height = job.width * job.samples, job.height * job.samples
  local stage = stages.new(mesh, width, height, job.habits and job.habits.has_row_vectors)
  if stage.has_row_vectors then
    notes["the matrices"] = { what = "transposed, for mul(v, M)", is_known = true }
  end
  return setmetatable(
    { job = job, mesh = mesh, stage = stage, notes = notes, names = met },
    Guesser
  )
end

---@param name string
---@param what string
---@param is_known boolean
function Guesser:note(name, what, is_known)
  name = name:gsub("%[%d+%]", "[]")
  self.notes[name] = self.notes[name] or { what = what, is_known = is_known }
end

---@param count integer
---@return viewer.Mesh
local function bare_vertices(count)
  local corners, vertices = meshes.quad(1).vertices, {}
  for index = 1, count do
    vertices[index] = corners[(index - 1) % 4 + 1]
  end
  return { vertices = vertices, indices = {} }
end

---@param program viewer.Program
function Guesser:learn_names(program)
  uniforms.each(program.resources, function(name)
    self.names[name] = true
  end)
  for _, resource in ipairs(program.resources) do
    if resource.kind == "storage_block" then
      self:note(resource.name, "zero", false)
    elseif resource.kind == "sampler" or resource.kind == "texture" then
      self.names[resource.name] = true
    end
  end
end

---@param program viewer.Program
---@return viewer.Geometry
function Guesser:geometry(program)
  self.program, self.context = program, uniforms.context(program, self.stage)
  self:learn_names(program)
  if program.compute then return { width = self.stage.width, height = self.stage.height } end
  local inputs, count = geometry.inputs_of(program.vertex), self.job.vertices
  local mesh
  if count or not attributes.have_position(inputs) then
    count = count or geometry.vertices_wanted(program)
    mesh = bare_vertices(count)
    local what = count == 4 and "a strip of 4 vertices"
      or ("%d vertices, as triangles"):format(count)
    if not self.job.vertices then self:note("the mesh", what, true) end
  else
    made[self.mesh] = made[self.mesh] or meshes.named(self.mesh, self.job.packed_mesh)
    mesh = made[self.mesh]
    if not self.job.mesh then self:note("the mesh", "a " .. self.mesh, true) end
  end
  local drawn = meshes.geometry(mesh)
  drawn.is_strip = count == 4
  drawn.streams = streams.of(inputs, mesh, function(...)
    self:note(...)
  end)
  return drawn
end

---@param name string
---@param field viewer.Field
---@return number[]
function Guesser:uniform(name, field)
  local numbers, what, is_known = uniforms.guess(name, field, self.context)
  self:note(name, what, is_known)
  return numbers
end

---@param resource viewer.Resource
---@return viewer.Texture
function Guesser:new_image(resource)
  local texel = self.program.compute
      and resource.type == "image2D"
      and TEXELS[resource.image_format]
    or nil
  if not texel then
    local rule = "it takes a compute shader's image2D that is rgba8, rgba16f or rgba32f"
    core.fail(("the viewer has no stand-in for the image '%s': %s"):format(resource.name, rule))
  end
  local image =
    core.texture({ width = self.stage.width, height = self.stage.height, texel = texel })
  local is_input = names.has(names.words(resource.name), " in |input|source| src ")
  local is_shown = not self.image and not is_input
  self:note(resource.name, is_shown and "the picture" or "a black image", true)
  self.image = is_shown and image or self.image
  return image
end

---@param resource viewer.Resource
---@param wanted string?
---@return viewer.Texture
function Guesser:texture(resource, wanted)
  if resource.kind == "image" then return self:new_image(resource) end
  local used = guessed_textures.as_used(resource, self.job.habits)
  if used.type == "sampler" then
    used = guessed_textures.partner_of(used, self.program.resources, self.job.habits)
  end
  local texture, what = textures.stand_in(used, wanted)
  if resource.kind ~= "sampler_state" then self:note(resource.name, what, true) end
  return texture
end

return feeder
