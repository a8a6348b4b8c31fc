--- The viewer's half of `luafx preview`.
local core = require("viewer.core")
local feeder = require("viewer.feeder")
local stages = require("luafx.preview.guess.stage")
local textures = require("viewer.textures")
local uniforms = require("luafx.preview.guess.uniforms")

local preview = {}

---@class viewer.Job: viewer.Device
---@field effect string
---@field cells { keys: table<string, string>, label: string?, lights: integer? }[]
---@field setup string? for viewer.renderer
---@field columns integer
---@field width integer
---@field height integer
---@field samples integer along each side of a pixel
---@field habits lfx.Habits?
---@field mesh string?
---@field packed_mesh string? the mesh "file", as luafx-mesh writes it
---@field vertices integer?
---@field background number[]
---@field variables table<string, number[]>
---@field textures table<string, string> paths
---@field capabilities string[]
---@field output string

--- An image file becomes the kind of texture that the sampler of its name takes.
---@param job viewer.Job
---@param programs viewer.Program[]
---@param loaded viewer.Variables
local function load_textures(job, programs, loaded)
  for _, program in ipairs(programs) do
    for _, resource in ipairs(program.resources) do
      local file = job.textures[resource.name]
      if file and resource.type:find("Shadow$") then
        core.fail(
          ("'%s' is a %s, which cannot be read from a file"):format(resource.name, resource.type)
        )
      elseif file and textures.shape_of(resource) ~= "2d" then
        loaded[resource.name] = core.texture({ file = file, shape = textures.shape_of(resource) })
      end
    end
  end
end

---@param viewer viewer.Viewer
---@param job viewer.Job
---@param item viewer.Item
---@param report table
---@return string texels
local function draw_cell(viewer, job, item, report)
  local programs, problem = viewer:draw(item)
  if not programs then
    return core.fail("cannot draw " .. problem) --[[@as string]]
  end
  load_textures(job, programs, item.mesh_object)
  local guesser = feeder.new(job, programs[1], report.notes, report.names)
  item.predefined = stages.variables(guesser.stage)
  -- No more than one draw holds, since few effects know to add their ambient light only once.
  local most = 0
  for _, program in ipairs(programs) do
    most = math.max(most, program.lights or 0)
  end
  item.lights = uniforms.lights(most, programs[1], guesser.stage)
  for _, light in ipairs(item.lights) do
    for name in pairs(item.mesh_object) do
      light.variables[name:gsub("[ .]", "_")] = nil -- or it would win over the user's
    end
  end
  report.techniques[programs[1].effect .. "\t" .. programs[1].technique] = true
  if programs[1].compute then
    assert(viewer:draw(item, guesser))
    if not guesser.image then
      core.fail("this compute shader writes no image, so there is nothing to show")
    end
    return viewer:read(guesser.image, job.samples)
  end
  report.target = report.target
    or core.texture({ width = guesser.stage.width, height = guesser.stage.height })
  viewer:begin(report.target, job.background)
  assert(viewer:draw(item, guesser))
  viewer:finish()
  return viewer:read(report.target, job.samples)
end

--- Saves the picture, and prints a line of tab-separated words for each thing worth telling.
---@param job viewer.Job
function preview.run(job)
  local given = {}
  for name, numbers in pairs(job.variables) do
    given[name] = numbers
  end
  for name, file in pairs(job.textures) do
    given[name] = core.texture({ file = file, repeats = true })
  end
  local viewer = core.open(job)
  local report = { notes = {}, names = {}, techniques = {} }
  local sheet = { width = job.width, height = job.height, columns = job.columns }
  for index, cell in ipairs(job.cells) do
    local item = { effect = job.effect, keys = cell.keys, lights = uniforms.lights(cell.lights) }
    item.mesh_object, item.capabilities = given, job.capabilities
    sheet[index] = { texels = draw_cell(viewer, job, item, report), label = cell.label }
  end
  print("driver", viewer:driver())
  viewer:close()
  core.save(job.output, sheet)
  for name, note in pairs(report.notes) do
    print(note.is_known and "guess" or "unknown", name, note.what)
  end
  for name in pairs(report.names) do
    print("name", name)
  end
  for technique in pairs(report.techniques) do
    print("technique", technique)
  end
end

return preview
