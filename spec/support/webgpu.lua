--- Has Chromium make pipelines of WGSL, from its reflection alone, and replay the viewer's draws.
local browser = require("spec.support.browser")
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local pictures = require("spec.support.pictures")
local source_of = require("luafx.preview.viewer").source_of
local tables = require("luafx.util.tables")

local webgpu = {}

local SIZE = 64
--- The Vulkan driver that Chromium draws with. Mesa's would place the vertices more finely.
local SWIFTSHADER = "VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json"

local Judge = {}
Judge.__index = Judge

--- Hold the result in a <close> variable.
function webgpu.start()
  local script = assert(files.read_text("spec/support/webgpu.js"))
  local at = folder.new({ ["page.html"] = ('<script type="module">%s</script>'):format(script) })
  local view = browser.start("chromium", "desktop")
  local page = view:open(at:path("page.html"))
  page:wait("window.run")
  return setmetatable({ at = at, view = view, page = page }, Judge)
end

function Judge:__close()
  self.view:__close()
  self.at:__close()
end

--- One stage of a program, from a bundle's hit or from what has the same fields.
function webgpu.stage(hit)
  local reflection = hit.reflection
  return { code = hit.code, resources = reflection.resources, workgroup = reflection.workgroup }
end

function webgpu.program(bundle, request)
  local stages = {}
  for _, name in ipairs({ "vertex", "fragment", "compute" }) do
    local hit =
      bundle:lookup(request.effect, name, request.keys or {}, request.technique, request.pass)
    stages[name] = hit and webgpu.stage(hit) or nil
  end
  assert(next(stages), request.effect .. " is not in the bundle")
  return { stages = stages }
end

--- Every error and warning, from the compiler and from making the pipeline; or "".
function Judge:complaint(program)
  return self.page:evaluate("judge(args[0])", program)
end

local function from_hex(text)
  return (text:gsub("..", function(digits)
    return string.char(tonumber(digits, 16))
  end))
end

function webgpu.hex(bytes)
  return (bytes:gsub(".", function(byte)
    return ("%02x"):format(byte:byte())
  end))
end

--- Makes some draws into one picture. Gives that, and the bytes of each buffer, by name.
function Judge:run(draws)
  local result = self.page:evaluate("run(args[0])", draws)
  assert(result.value, result.complaint)
  local buffers = {}
  for name, text in pairs(result.value.buffers) do
    buffers[name] = from_hex(text)
  end
  return pictures.of_texels(from_hex(result.value.texels), SIZE), buffers
end

--- Textures have one level, since drivers are free in how they choose among several.
local RECORDING = [[
local core, feeder = require("viewer.core"), require("viewer.feeder")
local shape_of, uniforms = require("viewer.textures").shape_of, require("luafx.preview.guess.uniforms")
local device, size, items = %s, %d, %s
local viewer, target = core.open(device), core.texture({ width = size, height = size })
local function hex(bytes) return (bytes:gsub(".", function(c) return ("%%02x"):format(c:byte()) end)) end
local function source(value)
  if type(value) ~= "table" then return ("%%q"):format(value) end
  local fields = {}
  for key, field in pairs(value) do fields[#fields + 1] = ("[%%q] = %%s"):format(key, source(field)) end
  return "{" .. table.concat(fields, ",") .. "}"
end
local function half(number)
  local bits = string.unpack("I4", string.pack("f", number))
  return string.pack("I2", (bits >> 13) - (112 << 10))
end
local function painted(resource)
  local shape, is_depth, texels = shape_of(resource), resource.type:find("Shadow"), {}
  for index = 0, (shape == "cube" and 6 or 1) * 64 - 1 do
    local x, y = index %% 8 + #resource.name, index // 8
    local function wave(a, b) return half(0.55 + 0.4 * math.sin(a * x + b * y)) end
    texels[index + 1] = is_depth and string.pack("f", 0.25 + (x // 2 + y // 2) %% 2 / 2)
      or wave(0.8, 0.3) .. wave(0.2, 0.9) .. wave(0.5, -0.4) .. wave(0.1, 0.1)
  end
  return { width = 8, height = 8, shape = shape, texels = table.concat(texels),
    texel = is_depth and "depth" or "rgba16f", nearest = is_depth and true }
end
for _, item in ipairs(items) do
  item.lights = uniforms.lights(2)
  local programs, draws = assert(viewer:draw(item)), {}
  local guesser = feeder.new({ width = size, height = size, samples = 1, vertices = item.vertices }, programs[1], {}, {})
  item.lights = uniforms.lights(2, programs[1], guesser.stage)
  local recorder = {}
  function recorder:uniform(name, field)
    if not (item.is_arbitrary or name:find("^any_")) then return guesser:uniform(name, field) end
    local given = 0
    for _, byte in ipairs({ name:byte(1, -1) }) do given = (given * 31 + byte) %% 9973 end
    local numbers, inner = {}, field.members[1] and field.members[1].array_length or 1
    for index = 1, field.rows * field.columns * math.max(field.array_length, 1) * inner do
      given = given + 1
      local number = item.is_arbitrary and given * 7 %% 13 or given * 37 %% 101 / 128
      numbers[index] = field.type == "bool" and 1 or number
    end
    return numbers
  end
  function recorder:geometry(program)
    local geometry, copy = guesser:geometry(program), { streams = {} }
    for name, value in pairs(geometry) do copy[name] = copy[name] or value end
    for name, stream in pairs(geometry.streams or {}) do copy.streams[name] = hex(stream) end
    copy.indices = geometry.indices and hex(geometry.indices)
    local draw = { geometry = copy, blocks = {}, textures = {}, hashes = program.hashes }
    draw.effect, draw.technique, draw.pass = program.effect, program.technique_number, program.pass
    table.insert(draws, draw)
    return geometry
  end
  function recorder:uploaded(stage, name, bytes) draws[#draws].blocks[stage .. " " .. name] = hex(bytes) end
  function recorder:texture(resource)
    if resource.kind == "image" then return guesser:texture(resource) end
    local options = painted(resource)
    local texture = core.texture(options)
    options.texels = hex(options.texels)
    draws[#draws].textures[resource.name] = options
    return texture
  end
  if not programs[1].compute then viewer:begin(target, { 0, 0, 0, 1 }) end
  viewer:draw(item, recorder)
  if not programs[1].compute then viewer:finish() end
  local texels = viewer:read(guesser.image or target)
  io.write(string.pack("s4s4", texels, source(draws)))
end
viewer:close()
]]

--- An item may have a count of `vertices`, and with `is_arbitrary` gets small whole numbers.
--- Draws each viewer.Item with a bundle for Vulkan. Gives for each its `picture`, and the `draws`
--- that made it: their geometry, the very bytes of their blocks, their textures, and their `hashes`.
function webgpu.record(project, platform, items)
  local device = { bundle = ("out/%s.fxb"):format(platform), validate = true }
  device = source_of(tables.merged(device, { no_hardware = true, full_depth = true }))
  local script = RECORDING:format(device, SIZE, source_of(items))
  local result = pictures.run_script(project, script, SWIFTSHADER)
  assert(result.status == 0, result.err)
  local records, at = {}, 1
  for index in ipairs(items) do
    local texels, draws
    texels, draws, at = string.unpack("s4s4", result.out, at)
    records[index] =
      { picture = pictures.of_texels(texels, SIZE), draws = load("return " .. draws)() }
  end
  return records
end

return webgpu
