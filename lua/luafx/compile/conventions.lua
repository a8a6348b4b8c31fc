--- Changes to the source by which its built-in variables mean the same on every platform.
local clip_space = require("luafx.project.clip_space")
local core = require("luafx.core.compile")
local stage_list = require("luafx.util.stages")

local conventions = {}

local DEPTH_CHANGES = {
  zero_to_one = "gl_Position.z = (gl_Position.z + gl_Position.w) * 0.5;",
  minus_one_to_one = "gl_Position.z = gl_Position.z * 2.0 - gl_Position.w;",
}

--- The same as elements 10 to 14 of a matrix.
local DEPTH_ROWS = { zero_to_one = "0.5, 0, 0, 0, 0.5", minus_one_to_one = "2, 0, 0, 0, -1" }

--- A shader that has one of these already needs the device feature that gives the first instance.
local BASE_INSTANCE_BESIDE = {}
for _, ending in ipairs({ "", "ARB" }) do
  for _, word in ipairs({ "gl_BaseInstance", "gl_BaseVertex", "gl_DrawID" }) do
    table.insert(BASE_INSTANCE_BESIDE, { word .. ending, "gl_BaseInstance" .. ending })
  end
end

---@param word string
---@param text string
---@return lfx.Rewrite
local function replacement(word, text)
  local message = ("'%s' cannot be used in this way"):format(word)
  local rows = { { pattern = word, text = text } }
  return { word = word, rows = rows, unmatched = message, mixed = "" }
end

---@param word string
---@param message string
---@param help string
---@return lfx.Rewrite
local function refusal(word, message, help)
  return { word = word, rows = {}, unmatched = message, mixed = "", help = help, is_local = true }
end

---@param recipe lfx.Recipe
---@param list lfx.Rewrite[]
local function add_for_fragments(recipe, list)
  if clip_space.is_upside_down(recipe) then
    table.insert(list, replacement("gl_PointCoord", "vec2(gl_PointCoord.x, 1.0 - gl_PointCoord.y)"))
    list[#list].is_local = true
  end
  if recipe.language ~= "glsl" and not clip_space.has_first_row_on_top(recipe) then
    local message = "on %s, gl_FragCoord counts from the bottom of the picture"
    local help = "take gl_FragCoord.y from the target's height, and pass that in a uniform"
    table.insert(list, refusal("origin_upper_left", message:format(recipe.name), help))
  end
end

---@param recipe lfx.Recipe
---@param list lfx.Rewrite[]
local function add_for_vertices(recipe, list)
  for _, pair in ipairs(recipe.language == "spirv" and BASE_INSTANCE_BESIDE or {}) do
    table.insert(list, replacement("gl_InstanceID", ("(gl_InstanceID - %s)"):format(pair[2])))
    list[#list].beside = pair[1]
  end
end

--- Those that a stage needs, if it has their words.
---@param recipe lfx.Recipe
---@param stage lfx.StageName
---@param mentions fun(word: string): boolean
---@return lfx.Rewrite[]
function conventions.rewrites(recipe, stage, mentions)
  local list = {}
  if stage == "fragment" then add_for_fragments(recipe, list) end
  if stage == "vertex" and mentions("gl_InstanceID") then
    add_for_vertices(recipe, list)
    if recipe.language == "msl" then
      -- glslang makes one variable of the two, which core/cross then counts from 0.
      local message = "on %s, one shader cannot have both gl_InstanceIndex and gl_InstanceID"
      local help = "write gl_InstanceID + gl_BaseInstance"
      table.insert(list, refusal("gl_InstanceIndex", message:format(recipe.name), help))
    end
  end
  return list
end

--- The last stage before the fragments converts the clip space. Mostly that is done in the source,
--- so that the variants still share their code. A vertex shader that becomes text has it done in
--- translation, so that the platforms share their SPIR-V.
---@param recipe lfx.Recipe
---@param pass table<lfx.StageName, any>
---@param stage lfx.StageName
---@param mentions fun(word: string): boolean
---@return lfx.ProgramOptions
function conventions.for_clip_space(recipe, pass, stage, mentions)
  local options = {}
  options.flips_winding = stage == "tess_evaluation" and clip_space.flips_patches(recipe) or nil
  local is_last = stage_list.after(pass, stage) == "fragment"
  local is_in_source = recipe.language == "spirv" or stage ~= "vertex"
  local is_needed = recipe.flip_y or recipe.depth_range
  if not (is_last and is_in_source and is_needed and mentions("gl_Position")) then
    return options
  end
  if stage == "mesh" then
    local matrix = "mat4(1, 0, 0, 0, 0, %d, 0, 0, 0, 0, %s, 1)"
    options.position_matrix =
      matrix:format(recipe.flip_y and -1 or 1, DEPTH_ROWS[recipe.depth_range] or "1, 0, 0, 0, 0")
  else
    options.epilogue = (recipe.flip_y and "gl_Position.y = -gl_Position.y;" or "")
      .. (DEPTH_CHANGES[recipe.depth_range] or "")
    options.flip_y, options.depth_change = recipe.flip_y, clip_space.depth_change(recipe)
  end
  return options
end

--- Loose uniforms are gathered into a block, which loses their locations. Reflection makes up for
--- that, so it is an error only where there is none.
---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param log lfx.Log
function conventions.check_locations(stage, recipe, log)
  if not recipe.self_contained then return end
  local job = stage.search.job
  for _, it in ipairs(core.uniforms(job, stage.shader.index, false)) do
    local when = it.has_location and job:both(it.live, stage.search.allowed) or 0
    if when ~= 0 then
      local message = ("%s cannot keep the location of '%s'"):format(recipe.name, it.name)
      local help = "remove it, and have the engine find the uniform by its name"
      stage:report(log, { name = it.name, when = when, message = message, help = help })
    end
  end
end

return conventions
