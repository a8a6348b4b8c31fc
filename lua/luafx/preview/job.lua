--- Makes the viewer's job: builds a bundle of what is to be drawn, and says what to draw from it.
local build = require("luafx.pipeline")
local files = require("luafx.core.files")
local habits = require("luafx.preview.guess.habits")
local keys = require("luafx.preview.keys")
local mesh_files = require("luafx.preview.mesh")
local paths = require("luafx.util.paths")
local projects = require("luafx.project")
local runtime = require("luafx.core.runtime")
local sheet = require("luafx.preview.sheet")
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")

local job = {}

local PICTURE_SIZE, CELL_SIZE, SCENE_SIZE = { 512, 512 }, { 192, 192 }, { 640, 480 }
job.BACKGROUND = { 0.16, 0.16, 0.18 }
local DRAWABLE = { spirv = true, glsl = true, essl = true }
--- What the scene's meshes are made of, beside the set-up's file.
local MATERIAL = "surface.effect"

--- What is to be drawn, before anything is built.
---@class lfx.Subject
---@field path string to build
---@field plan lfx.BuildPlan
---@field recipe lfx.Recipe
---@field target lfx.Target
---@field setup string?

--- A set-up is built with the rest of its project.
---@param file string
---@param log lfx.Log
---@return string? path to build
---@return string? effect_file
local function paths_for(file, log)
  if files.kind(file) == "folder" or paths.name(file) == "luafx.lua" then
    return log:error(nil, ("'%s' is a project"):format(file), "name an .effect or a .layers file")
  end
  if not (file:find("%.layers$") and files.kind(file)) then return file, file end
  local material = paths.join(paths.folder(file), MATERIAL)
  if not files.kind(material) then
    local message = ("the scene's meshes need a material: there is no '%s'"):format(material)
    return log:error(nil, message, "copy the one in the starter library's setups/")
  end
  local project = projects.open(material, log)
  return project and project.root, material
end

---@param options lfx.PreviewOptions
---@param log lfx.Log
---@return lfx.Subject?
function job.subject(options, log)
  local path, file = paths_for(options.file, log)
  local plan = path
    and build.plan(
      { path = path, platforms = { options.platform }, include_dirs = options.include_dirs },
      log
    )
  if not (plan and file) or log:failed() then return nil end
  local recipe, project = plan.recipes[1], plan.project
  if not DRAWABLE[recipe.language] or recipe.write then
    local help =
      "it draws vulkan, gl330, gles3, gles2, and recipes that extend them with no 'write'"
    return log:error(nil, ("the viewer cannot draw for %s"):format(recipe.name), help)
  end
  local setup = project.is_whole and projects.effect_name(project.root, options.file) or nil
  local name = setup and projects.effect_name(project.root, file)
    or select(2, next(project.effect_names))
  for _, order in ipairs(plan.orders) do
    if order.target.name == name then
      return { path = path, plan = plan, recipe = recipe, target = order.target, setup = setup }
    end
  end
  return log:error({ file = file }, ("this effect is left out on %s"):format(recipe.name))
end

--- The device has whatever a technique asks for, unless the user says that it lacks it.
---@param orders lfx.Order[]
---@param lacks string[]
---@param log lfx.Log
---@return string[]
function job.capabilities(orders, lacks, log)
  local needed = {}
  for _, order in ipairs(orders) do
    for _, technique in ipairs(order.target.techniques) do
      for _, name in ipairs(technique.capabilities or {}) do
        needed[name] = true
      end
    end
  end
  local names = tables.sorted_keys(needed)
  for _, name in ipairs(lacks) do
    if not tables.index_of(names, name) then
      local message = ("no technique needs the capability '%s'"):format(name)
      log:error(nil, message, spelling.help(name, names, "capabilities"))
    end
    needed[name] = nil
  end
  return tables.sorted_keys(needed)
end

---@param bundle_path string
---@param target lfx.Target
---@param fixed table<string, string>
---@param varying table<string, boolean>
---@return table[] cells
---@return boolean is_complete
local function sheet_cells(bundle_path, target, fixed, varying)
  local bundle = assert(runtime.open(assert(files.read_bytes(bundle_path))))
  local free = {}
  for _, key in ipairs(assert(bundle:keys(target.name))) do
    free[#free + 1] = varying[key.name] and key or nil
  end
  return sheet.cells(free, sheet.identifier(bundle, target.name, fixed))
end

--- A key that is tied to the light count gets its value only from that many lights.
---@param cell table
---@param target lfx.Target
---@param fixed table<string, string>
local function complete(cell, target, fixed)
  cell.keys = tables.merged(fixed, cell.keys)
  for name, variable in pairs(target.ties or {}) do
    if variable == "light count" then cell.lights = math.tointeger(tonumber(cell.keys[name])) end
  end
end

---@param subject lfx.Subject
---@param options lfx.PreviewOptions
---@param folder string a temporary one
---@param log lfx.Log
---@return table? job as viewer.Job in the viewer's preview.lua
---@return boolean? is_complete false if a sheet leaves variants out
function job.make(subject, options, folder, log)
  local target, set = subject.target, {}
  local fixed, varying = keys.choose(target, options, log)
  local capabilities = job.capabilities(subject.plan.orders, options.lacks, log)
  local packed_mesh = mesh_files.is_file(options.mesh) and mesh_files.read(options.mesh, log) or nil
  for name, text in pairs(not subject.setup and fixed or {}) do
    set[name] = { text }
  end
  local order = { path = subject.path, platforms = { options.platform }, output = folder }
  local built = not log:failed()
    and build.run(tables.merged(order, { set = set, cache = false }), log)
  if not built then return nil end

  local bundle, cells, is_complete = built.platforms[1].outputs[1].path, { {} }, true
  if options.sheet then
    cells, is_complete = sheet_cells(bundle, target, fixed, varying)
  end
  if not cells[1] then
    return log:error(nil, "the effect's rules forbid every variant of this sheet")
  end
  for _, cell in ipairs(cells) do
    complete(cell, target, fixed)
  end
  local size = options.size
    or subject.setup and SCENE_SIZE
    or options.sheet and CELL_SIZE
    or PICTURE_SIZE
  return {
    bundle = bundle,
    version = subject.recipe.options.version,
    flips_y = subject.recipe.flip_y,
    has_top_row_first = subject.recipe.clip_space == "direct3d",
    habits = habits.of(target),
    validate = options.validate,
    no_hardware = options.no_gpu,
    full_depth = subject.recipe.depth_range == "zero_to_one"
      or (subject.recipe.clip_space or "native") ~= "native",
    capabilities = capabilities,
    effect = target.name,
    setup = subject.setup,
    cells = cells,
    columns = math.min(options.columns or math.max(math.ceil(math.sqrt(#cells)), 4), #cells),
    width = size[1],
    height = size[2],
    samples = options.samples or 1,
    mesh = packed_mesh and "file" or options.mesh,
    packed_mesh = packed_mesh,
    vertices = options.vertices,
    background = tables.joined(options.background or job.BACKGROUND, { 1 }),
    variables = options.variables,
    textures = options.textures,
    output = folder .. "/picture.png",
  },
    is_complete
end

return job
