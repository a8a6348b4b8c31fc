--- Draws with the viewer beside the executable under test, and reads pictures.
local assert = require("luassert")
local folder = require("spec.support.folder")
local source_of = require("luafx.preview.viewer").source_of

local pictures = {}

pictures.PLATFORMS = { "vulkan", "gl330", "gles3", "gles2" }
local VERSIONS = { gl330 = 330, gles3 = 300, gles2 = 100 }

local Picture = {}
Picture.__index = Picture

--- Red, green and blue from 0 to 255. The top left pixel is (0, 0).
function Picture:at(x, y)
  local first = (y * self.width + x) * 3 + 1
  return { self.rgb:byte(first, first + 2) }
end

--- The same, by parts of the width and the height.
function Picture:near(u, v)
  return self:at(math.floor(u * self.width), math.floor(v * self.height))
end

function Picture:count_colors()
  local seen, count = {}, 0
  for color in self.rgb:gmatch("...") do
    if not seen[color] then count = count + 1 end
    seen[color] = true
  end
  return count
end

--- The part of the pixels in which some channel differs by more than `levels`.
function Picture:part_differing(other, levels)
  assert.same({ self.width, self.height }, { other.width, other.height })
  local count = 0
  for first = 1, #self.rgb, 3 do
    local r, g, b = self.rgb:byte(first, first + 2)
    local x, y, z = other.rgb:byte(first, first + 2)
    if math.max(math.abs(r - x), math.abs(g - y), math.abs(b - z)) > levels then
      count = count + 1
    end
  end
  return count / (#self.rgb // 3)
end

function pictures.assert_color(expected, actual, levels)
  for channel = 1, 3 do
    if math.abs(expected[channel] - actual[channel]) > (levels or 1) then
      assert.same(expected, actual)
    end
  end
end

--- From a square of RGBA8, whose first row is the bottom one.
function pictures.of_texels(texels, size)
  local rows = {}
  for row = 1, size do
    rows[size + 1 - row] = texels:sub((row - 1) * size * 4 + 1, row * size * 4):gsub("(...).", "%1")
  end
  return setmetatable({ width = size, height = size, rgb = table.concat(rows) }, Picture)
end

--- Netpbm decodes it, so the viewer's PNG writer is judged by another reader.
function pictures.read(project, path)
  local result = project:shell("pngtopam " .. folder.quote(path))
  local width, height, rgb = result.out:match("^P6%s(%d+) (%d+)%s255%s(.*)$")
  assert(rgb, result.err)
  return setmetatable({ width = tonumber(width), height = tonumber(height), rgb = rgb }, Picture)
end

--- Runs `luafx preview`, which must succeed. Gives the picture and the command's result.
function pictures.preview(project, ...)
  local result = project:luafx("preview", "-o", "picture.png", "--validate", "--no-gpu", ...)
  assert(result.status == 0, result.err)
  return pictures.read(project, "picture.png"), result
end

local SCRIPT = [[
local core, feeder = require("viewer.core"), require("viewer.feeder")
local device, size, items = %s, %d, %s
local viewer, target = core.open(device), core.texture({ width = size, height = size })
local function say(text) io.write(string.pack("s4", text)) end
say(viewer:driver())
for _, item in ipairs(items) do
  local programs = assert(viewer:draw(item))
  local job = { width = size, height = size, samples = 1, mesh = item.mesh }
  viewer:begin(target, item.background or { 0, 0, 0, 1 })
  for _, layer in ipairs({ item, table.unpack(item.after or {}) }) do
    viewer:draw(layer, feeder.new(job, programs[1], {}, {}))
  end
  viewer:finish()
  say(viewer:read(target))
  local lights = {}
  for i, program in ipairs(programs) do lights[i] = program.lights end
  say(table.concat(lights, " "))
end
viewer:close()
]]

--- How a script opens the bundle that was built into a project's out/.
function pictures.device(platform)
  local bundle = ("out/%s.fxb"):format(platform)
  return source_of({
    bundle = bundle,
    version = VERSIONS[platform],
    validate = true,
    no_hardware = true,
  })
end

--- `setting` is a word of shell that sets a variable for the viewer.
function pictures.run_script(project, text, setting)
  project:write("script.lua", text)
  local viewer = folder.quote(os.getenv("LUAFX") .. "-viewer")
  return project:shell(("%s %s script.lua"):format(setting or "", viewer))
end

--- Draws each viewer.Item into a picture of its own, all in one process. An item may have a `mesh`,
--- a `background`, and more items to draw `after` it. Gives the pictures, each with the `lights` of
--- its draws, and the driver's name.
function pictures.draw(project, platform, size, items)
  local names, list, drawn = require("luafx.util.tables").sorted_keys(items), {}, {}
  for index, name in ipairs(names) do
    list[index] = items[name]
  end
  local result =
    pictures.run_script(project, SCRIPT:format(pictures.device(platform), size, source_of(list)))
  assert(result.status == 0, result.err)
  local driver, at = string.unpack("s4", result.out)
  for _, name in ipairs(names) do
    local texels, lights
    texels, lights, at = string.unpack("s4s4", result.out, at)
    drawn[name] = pictures.of_texels(texels, size)
    drawn[name].lights = lights
  end
  return drawn, driver
end

return pictures
