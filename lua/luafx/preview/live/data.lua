--- Gathers all that the live page knows of an effect. page/types.d.ts describes it.
local base64 = require("luafx.util.base64")
local building = require("luafx.preview.live.building")
local files = require("luafx.core.files")
local inputs = require("luafx.preview.live.inputs")
local jobs = require("luafx.preview.job")
local json = require("luafx.util.json")
local mesh_files = require("luafx.preview.mesh")
local meshes = require("luafx.preview.guess.meshes")
local packing = require("luafx.preview.live.packing")
local paths = require("luafx.util.paths")
local report = require("luafx.preview.report")
local runtime = require("luafx.core.runtime")
local stages = require("luafx.preview.guess.stage")
local tables = require("luafx.util.tables")
local variants = require("luafx.preview.live.variants")

local data = {}

--- How the files that every browser decodes begin: PNG, JPEG, BMP, GIF and WebP.
local IMAGE_STARTS = { "^\137PNG", "^\255\216\255", "^BM", "^GIF8", "^RIFF....WEBP" }

--- For a watched page, since packing a mesh or an image takes as long as a build.
local built_in, kept = {}, {}

---@generic T
---@param path string
---@param bytes string
---@param pack fun(bytes: string): T
---@return T
local function packed_once(path, bytes, pack)
  if (kept[path] or {}).bytes ~= bytes then kept[path] = { bytes = bytes, packed = pack(bytes) } end
  return kept[path].packed
end

---@param options lfx.PreviewOptions
---@param log lfx.Log
---@return table[]
local function meshes_of(options, log)
  local list = {}
  for i, name in ipairs({ "sphere", "cube", "quad" }) do
    built_in[i] = built_in[i]
      or tables.merged(
        stages.POSES[name],
        { name = name, packed = packing.bytes(meshes.packed(name)) }
      )
    list[i] = built_in[i]
  end
  local packed = mesh_files.is_file(options.mesh) and mesh_files.read(options.mesh, log)
  if not packed then return list end
  local own =
    { name = paths.name(options.mesh), packed = packed_once(options.mesh, packed, packing.bytes) }
  return tables.joined(list, { tables.merged(stages.POSES.file, own) })
end

---@param options lfx.PreviewOptions
---@param log lfx.Log
---@return table<string, { name: string, base64: string }>
local function images_of(options, log)
  local images = json.object()
  for name, path in tables.sorted(options.textures) do
    local bytes, is_known = files.read_bytes(path), false
    for _, start in ipairs(IMAGE_STARTS) do
      is_known = is_known or (bytes or ""):find(start) ~= nil
    end
    if not bytes then
      log:error(nil, ("there is no file '%s'"):format(path), paths.help(path, { "." }))
    elseif not is_known then
      log:error({ file = path }, "a browser cannot read this image", "save it as PNG or JPEG")
    else
      images[name] = { name = paths.name(path), base64 = packed_once(path, bytes, base64) }
    end
  end
  return images
end

---@param target lfx.Target
---@param log lfx.Log
local function check_stages(target, log)
  for _, technique in ipairs(target.techniques) do
    for _, pass in ipairs(technique.passes) do
      if not (pass.stages.vertex and pass.stages.fragment) then
        log:error(
          { file = target.file },
          "the page needs a vertex and a fragment shader in each pass"
        )
      end
    end
  end
end

---@param options lfx.PreviewOptions
---@param log lfx.Log
---@return table?
function data.gather(options, log)
  local shapes, images = meshes_of(options, log), images_of(options, log)
  local made = not log:failed() and building.run(options, log)
  if not made then return nil end
  local target, recipe = made.drawn.target, made.drawn.recipe
  check_stages(target, log)
  jobs.capabilities(made.shown, options.lacks, log)
  if log:failed() then return nil end
  local fed, platforms = inputs.new(target, options, log), {}
  for i, order in ipairs(made.shown) do
    platforms[i] = variants.platform(order, options.lacks, order == made.drawn and function(...)
      fed:add_to_pass(...)
    end or nil)
  end
  local given = tables.merged(options.variables, options.textures)
  report.warn_of_unused({ name = fed.scope.names }, given, target, log)
  local result = {
    name = target.name,
    keys = variants.keys(made),
    rules = variants.rules(made),
    platforms = platforms,
    drawn = tables.index_of(made.shown, made.drawn) - 1,
    webgl = recipe.options.version == 100 and 1 or 2,
    flips_y = recipe.flip_y,
    resources = fed.resources,
    stand_ins = fed.stand_ins,
    images = images,
    meshes = shapes,
    mesh = shapes[4] and shapes[4].name or options.mesh or fed.is_flat and "quad" or "sphere",
    vertices = options.vertices,
    corners = { quad_strip = runtime.quad_strip, quad_batch = runtime.quad_batch },
    lens = { angle = stages.ANGLE, near = stages.NEAR, far = stages.FAR },
    time = stages.TIME,
    light_count = #stages.LIGHTS,
    background = options.background or jobs.BACKGROUND,
    size = options.size,
    smooths = options.samples ~= 1,
  }
  return not log:failed() and result or nil
end

return data
