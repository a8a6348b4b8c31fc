--- Holds what luafx makes of HLSL to what DXC makes of the same source.
---
--- A source has the entry point PS, and perhaps VS. It hands numbers to `note`, and returns
--- `finish(position)`, a colour that depends on them all. Uniforms and attributes are small whole
--- numbers, so every pixel is exact.
---
--- The buffers are filled by luafx's reflection alone. DXC's code therefore draws the same picture
--- only if that reflection has DXC's offsets, strides and order of matrices.
local dxc = require("spec.support.dxc")
local dxc_listing = require("spec.support.dxc_listing")
local folder = require("spec.support.folder")
local pictures = require("spec.support.pictures")
local runtime = require("luafx.core.runtime")
local source_of = require("luafx.preview.viewer").source_of
local tables = require("luafx.util.tables")

local hlsl_judge = {}

local SIZE = 8
local ENTRIES = { vertex = "VS", fragment = "PS" }
--- Without -Vd, SPIR-V's validator refuses a member in the last register of a matrix.
local TO_SPIRV = { arguments = "-spirv -fvk-use-dx-layout -O0 -Vd -fspv-entrypoint-name=main" }
local PLATFORMS = { "vulkan", "gles3", "d3d12", "metal" }

local function notes()
  local text = [[
static uint digest = 1;
void note(int n) { digest = (digest ^ (uint)n) * 16777619u + (digest >> 15); }
void note(uint n) { note((int)n); }
void note(bool b) { note((int)b + 2); }
void note(float x) { note((int)floor(x * 4.0 + 0.5)); }
]]
  for _, scalar in ipairs({ "int", "uint", "bool", "float" }) do
    local body = "note(v.x);"
    for width = 2, 4 do
      body = ("%s note(v.%s);"):format(body, ("xyzw"):sub(width, width))
      text = ("%svoid note(%s%d v) { %s }\n"):format(text, scalar, width, body)
    end
  end
  return text
end

local PRELUDE = notes()
  .. [[
float4 finish(float4 position) {
  note((int)position.x + 8 * (int)position.y);
  note(digest);
  return float4(uint3(digest, digest >> 8, digest >> 16) & 255u, 255.0) / 255.0;
}
float4 corner(uint id) { return float4(id == 1u ? 3.0 : -1.0, id == 2u ? 3.0 : -1.0, 0.5, 1.0); }
]]
local PLAIN_VS = "float4 VS(uint id : SV_VertexID) : SV_Position { return corner(id); }\n"

local EFFECT = [[return { RenderStates = { DrawBothTriangleSides = true },
  VertexShader = { File = %q, Entry = "VS" }, FragmentShader = { File = %q, Entry = "PS" } }]]

--- It fails where there is no file, so that no picture can come of luafx's own code.
local SWAPPING = [[return { extends = "vulkan", finish = function(_, info)
  local file <close> = assert(io.open(("swaps/%s.%s"):format(info.effect, info.stage), "rb"))
  return file:read("a")
end }]]

local FRONT_END = 'return { extends = %q, front_end = require("luafx.vendor").hlsl(%q) }'

local SCRIPT = [[
local core = require("viewer.core")
local device, size, effect = %s, %d, %q
local function numbers(name, count, most)
  local list, state = {}, 1
  for _, byte in ipairs({ name:byte(1, -1) }) do state = state * 31 + byte end
  for index = 1, count do
    state = state * 6364136223846793005 + 1442695040888963407
    list[index] = (state >> 33) %% most
  end
  return list
end
local feeder = {}
function feeder:geometry(program)
  local streams = {}
  for _, it in ipairs(program.vertex) do
    local count = 4 * it.columns * math.max(it.array_length, 1)
    local vertex = ("f"):rep(count):pack(table.unpack(numbers(it.name, count, 13)))
    if it.kind == "input" then streams[it.name] = vertex:rep(3) end
  end
  return { count = 3, streams = streams }
end
function feeder:uniform(name, field)
  local count = field.rows * field.columns * math.max(field.array_length, 1)
  return numbers(name, count, field.type:find("^b") and 2 or 13)
end
function feeder:texture(resource)
  local texels = string.char(table.unpack(numbers(resource.name, 64, 256)))
  return core.texture({ width = 4, height = 4, texels = texels, nearest = true })
end
local viewer, target = core.open(device), core.texture({ width = size, height = size })
viewer:begin(target, { 0, 0, 0, 1 })
assert(viewer:draw({ effect = effect }, feeder))
viewer:finish()
io.write(viewer:read(target))
viewer:close()
]]

--- DXC's packing needs a feature that the viewer does not turn on, so its code is not validated.
local function draw(at, bundle, effect)
  local device = { bundle = ("%s/%s.fxb"):format(effect, bundle), no_hardware = true }
  device.version, device.validate = bundle == "gles3" and 300 or nil, bundle ~= "swapped"
  local result = pictures.run_script(at, SCRIPT:format(source_of(device), SIZE, effect))
  if result.status ~= 0 then error(("%s cannot be drawn: %s"):format(bundle, result.err), 0) end
  return result.out
end

local function build(at, effect, platforms)
  local words = { "build", effect .. ".effect", "-o", effect }
  for _, platform in ipairs(platforms) do
    table.insert(words, "--platform=" .. platform)
  end
  local result = at:luafx(table.unpack(words))
  if result.status ~= 0 then error(result.err, 0) end
end

local OP_NAME, OP_DECORATE = 5, 71
local DECORATIONS = { [30] = "location", [33] = "slot", [34] = "set" }

--- Replaces each location, binding and set by what `choose(name, what, old)` gives.
local function renumbered(module, choose)
  local parts, names, at = { module:sub(1, 20) }, {}, 21
  while at <= #module do
    local opcode, length = ("<I2I2"):unpack(module, at)
    local instruction = module:sub(at, at + length * 4 - 1)
    if opcode == OP_NAME then
      local id, name = ("<I4z"):unpack(instruction, 5)
      names[id] = name
    elseif opcode == OP_DECORATE and length == 4 then
      local id, kind, old = ("<I4I4I4"):unpack(instruction, 5)
      local new = DECORATIONS[kind] and choose(names[id] or "", DECORATIONS[kind], old)
      instruction = instruction:sub(1, 12) .. ("<I4"):pack(new or old)
    end
    parts[#parts + 1], at = instruction, at + length * 4
  end
  return table.concat(parts)
end

local function semantic_in(name)
  return (name:gsub("^%a+%.var%.", ""):upper():gsub("%f[%d]0$", ""))
end

--- Gives DXC's two modules the slots of luafx's Vulkan code, and joins their varyings by semantic.
local function swap_in(at, effect, bundles, modules)
  local written = {}
  for _, stage in ipairs({ "vertex", "fragment" }) do
    local by_name, found = {}, {}
    for _, it in ipairs(bundles.vulkan:lookup(effect, stage, {}).reflection.resources) do
      by_name[it.kind .. it.name] = it
    end
    for _, it in ipairs(bundles.d3d12:lookup(effect, stage, {}).reflection.resources) do
      local own = by_name[it.kind .. it.name]
      if it.kind == "input" then
        found[semantic_in(it.api_name)] = own
      elseif it.kind ~= "output" then
        found[it.name], found[it.api_name] = own, own
      end
    end
    local module = renumbered(modules[stage], function(name, what, old)
      if what ~= "location" then return found[name] and found[name][what] end
      local semantic = semantic_in(name)
      if stage == "fragment" then return name:find("^in") and written[semantic] end
      if name:find("^in") then return found[semantic] and found[semantic].slot end
      written[semantic] = old
    end)
    at:write(("swaps/%s.%s"):format(effect, stage), module)
  end
  build(at, effect, { "swapped.lua" })
end

local function expect_same(picture, expected, what)
  if picture ~= expected then error(what .. " draws other pixels than DXC's", 0) end
end

local function expect_reflection(effect, bundles, listings)
  for stage, listing in tables.sorted(listings) do
    for platform, bundle in tables.sorted(bundles) do
      local resources = bundle:lookup(effect, stage, {}).reflection.resources
      local difference = dxc_listing.source_difference(listing, resources, platform == "d3d12")
      if difference then error(("on %s, %s"):format(platform, difference), 0) end
    end
  end
end

local function outputs_of(results)
  local outputs = {}
  for stage, result in pairs(results) do
    outputs[stage] = result.output or error("DXC refuses it: " .. result.complaint, 0)
  end
  return outputs
end

local function judge(at, effect, case)
  local listings = {}
  for stage, text in pairs(outputs_of(case.listings)) do
    listings[stage] = dxc_listing.read(text)
  end
  expect_reflection(effect, case.bundles, listings)
  swap_in(at, effect, case.bundles, outputs_of(case.modules))
  local expected, colors = draw(at, "swapped", effect), {}
  for color in expected:gmatch("....") do
    colors[color] = true
  end
  assert(#tables.sorted_keys(colors) > SIZE, "DXC's picture shows nothing")
  expect_same(draw(at, "vulkan", effect), expected, "vulkan")
  expect_same(draw(at, "gles3", effect), expected, "gles3")
  swap_in(at, effect, case.bundles, outputs_of(case.translated))
  expect_same(draw(at, "swapped", effect), expected, "d3d12")
end

local function prepare(at, effect, source)
  at:write(effect .. ".hlsl", source)
  at:write(effect .. ".effect", EFFECT:format(effect .. ".hlsl", effect .. ".hlsl"))
  build(at, effect, PLATFORMS)
  local bundles = {}
  for _, platform in ipairs(PLATFORMS) do
    bundles[platform] = assert(runtime.open(at:read(("%s/%s.fxb"):format(effect, platform))))
  end
  return { bundles = bundles, listings = {}, modules = {}, translated = {} }
end

function hlsl_judge.whole(source)
  return PRELUDE .. source .. (source:find("%f[%w]VS%(") and "" or PLAIN_VS)
end

--- By name, what is wrong with each source that is faulty.
--- `options.for_dxc` has other sources for DXC, with which a spec shows that the judge can fail.
--- With `options.uses_front_end`, luafx has DXC compile the sources in place of glslang.
function hlsl_judge.complaints(sources, options)
  options = options or {}
  local at <close> = folder.new({ ["swapped.lua"] = SWAPPING })
  local recipes = {}
  for index, platform in ipairs(options.uses_front_end and PLATFORMS or {}) do
    recipes[index] = ("recipes/%s.lua"):format(platform)
    at:write(recipes[index], FRONT_END:format(platform, dxc.PATH))
  end
  local project = { clip_space = "native", platforms = recipes[1] and recipes }
  at:write("luafx.lua", "return " .. source_of(project))
  local cases, complaints, jobs = {}, {}, {}
  for name, source in tables.sorted(sources) do
    local is_built, case = pcall(prepare, at, name, hlsl_judge.whole(source))
    cases[name], complaints[name] = is_built and case or nil, not is_built and case or nil
    for stage, entry in tables.sorted(is_built and ENTRIES or {}) do
      local job = {
        stage = stage,
        entry = entry,
        text = hlsl_judge.whole((options.for_dxc or {})[name] or source),
      }
      local translated = { stage = stage, text = case.bundles.d3d12:lookup(name, stage, {}).code }
      table.insert(jobs, tables.merged(job, { into = case.listings }))
      table.insert(jobs, tables.merged(tables.merged(job, TO_SPIRV), { into = case.modules }))
      table.insert(
        jobs,
        tables.merged(tables.merged(translated, TO_SPIRV), { into = case.translated })
      )
    end
  end
  for index, result in ipairs(dxc.compile(jobs)) do
    jobs[index].into[jobs[index].stage] = result
  end
  for name, case in tables.sorted(cases) do
    complaints[name] = select(2, pcall(judge, at, name, case))
  end
  return complaints
end

return hlsl_judge
