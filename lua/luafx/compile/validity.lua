--- Keeps invalid SPIR-V out of a bundle. glslang lets through some of OpenGL's features that Vulkan
--- lacks, such as sampler2DRect, and has faults of its own. Every variant is made of the pieces of
--- those that were compiled, so the validator sees only enough of these to have each piece once.
local code = require("luafx.build.code")
local programs = require("luafx.compile.programs")
local spirv = require("luafx.core.spirv")
local tables = require("luafx.util.tables")

local validity = {}

--- Once one module is invalid, this many are validated, to tell under which keys it happens.
local MOST_FOR_KEYS = 256

---@param stage lfx.CompiledStage
---@return integer[] positions
local function cover_of(stage)
  local compiled, cover, holders = {}, {}, {}
  for position, origin in ipairs(stage.origins) do
    if stage.described.is_compiled[origin] then table.insert(compiled, position) end
  end
  table.sort(compiled, function(a, b)
    local longer = #stage.variants[a].pieces - #stage.variants[b].pieces
    return longer < 0 or longer == 0 and a < b
  end)
  for _, position in ipairs(compiled) do
    for piece in stage.variants[position].pieces:gmatch("....") do
      holders[piece] = (holders[piece] or 0) + 1
    end
  end
  -- The shortest leave first, as long as others have all their pieces.
  for _, position in ipairs(compiled) do
    local pieces, is_needed = stage.variants[position].pieces, false
    for piece in pieces:gmatch("....") do
      is_needed = is_needed or holders[piece] == 1
    end
    for piece in (is_needed and "" or pieces):gmatch("....") do
      holders[piece] = holders[piece] - 1
    end
    if is_needed then table.insert(cover, position) end
  end
  return cover
end

--- The validator's words, without its rule's number and the module's ids.
---@param problem string
---@return string
local function in_source_terms(problem)
  local plain = problem:gsub("^%b[] ", ""):gsub(" ?'?%d+%[%%[^%]]*%]'?", ""):gsub(" ?<id>", "")
  return (plain:gsub(" id %d+", ""):gsub("lfx0_", ""))
end

---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param origin integer
---@return integer|string place as `fault_at` takes it
local function place_of(stage, recipe, origin)
  local program <close> = programs.with_lines(stage, recipe, origin)
  local variants, pieces = program:link({ origin }, { {} }, { jobs = 1 })
  return spirv.faulty_line(code.join(variants[1], pieces), programs.vulkan_of(recipe, stage:pass()))
    or "main"
end

---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param positions integer[]
---@param jobs integer?
---@return table<integer, string> problems by position
local function validate(stage, recipe, positions, jobs)
  local problems, options = {}, { vulkan = programs.vulkan_of(recipe, stage:pass()), jobs = jobs }
  for first = 1, #positions, code.BATCH do
    local codes = {}
    for index = first, math.min(first + code.BATCH - 1, #positions) do
      table.insert(codes, code.join(stage.variants[positions[index]], stage.pieces))
    end
    for index, problem in pairs(spirv.validate(codes, options)) do
      problems[positions[first + index - 1]] = in_source_terms(problem)
    end
  end
  return problems
end

---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param log lfx.Log
---@param jobs integer?
function validity.check(stage, recipe, log, jobs)
  local problems = validate(stage, recipe, cover_of(stage), jobs)
  if not next(problems) then return end
  local others, groups, known = {}, {}, {}
  for position = 1, math.min(#stage.variants, MOST_FOR_KEYS) do
    others[position] = position
  end
  problems = tables.merged(problems, validate(stage, recipe, others, jobs))
  for position, problem in tables.sorted(problems) do
    if not known[problem] then
      known[problem] = { problem = problem, example = stage.origins[position], is_in = {} }
      table.insert(groups, known[problem])
    end
    known[problem].is_in[stage.origins[position]] = true
  end
  for _, group in ipairs(groups) do
    local message = ("%s cannot run this shader: %s"):format(recipe.name, group.problem)
    local place = place_of(stage, recipe, group.example)
    stage:report_variants(log, stage.program:fault_at(group.example, place, message), group.is_in)
  end
end

return validity
