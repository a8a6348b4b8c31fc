--- Compiles the shaders of some searches. Platforms and effects whose shader comes to the same
--- variants share one program.
local Stage = require("luafx.compile.stage")
local conventions = require("luafx.compile.conventions")
local core = require("luafx.core.compile")
local files = require("luafx.core.files")
local front_end = require("luafx.compile.front_end")
local initialisers = require("luafx.compile.initialisers")
local json = require("luafx.util.json")
local rewording = require("luafx.compile.rewording")
local rewrites = require("luafx.compile.rewrites")
local space = require("luafx.search.space")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")

local programs = {}

--- The recipe's, unless a stage of the pass came later than that.
---@param recipe lfx.Recipe
---@param pass table<lfx.StageName, any>
---@return integer minor version
function programs.vulkan_of(recipe, pass)
  local minor = math.tointeger(tostring(recipe.options.vulkan or "1.0"):match("^1%.([0-3])$")) or 0
  for name in pairs(pass) do
    minor = math.max(minor, stage_list.BY_NAME[name].vulkan or 0)
  end
  return minor
end

--- glslang takes longer to start than a small effect takes to search, so it starts meanwhile.
---@param target lfx.Target
---@param recipe lfx.Recipe
---@return userdata? close it before the process ends
function programs.warm_up(target, recipe)
  local stages = target.techniques[1].passes[1].stages
  local last = stages[table.remove(stage_list.chain(stages))]
  if last.language == "hlsl" then return core.warm_up(nil, programs.vulkan_of(recipe, stages)) end
  local text = files.read_text(last.file) or ""
  local version = text:match("#%s*version%s+(%d+ es)") or text:match("#%s*version%s+(%d+)")
  return core.warm_up(version or target.version, programs.vulkan_of(recipe, stages))
end

---@param search lfx.Search
---@param shader lfx.Shader
---@param recipe lfx.Recipe
---@param options lfx.BuildOptions
---@return lfx.ProgramOptions
function programs.options_for(search, shader, recipe, options)
  local is_hlsl = shader.language == "hlsl"
  local function mentions(word)
    if is_hlsl then return word == "gl_Position" end -- whatever has the semantic
    return core.mentions(search.job, shader.index, word)
  end
  -- A rewrite with nothing to do is left out, so that the platform shares with those that lack it.
  local needed, all = {}, conventions.rewrites(recipe, shader.stage, mentions)
  for _, rewrite in ipairs(tables.joined(all, rewrites.of(recipe))) do
    if mentions(rewrite.word) and mentions(rewrite.beside or rewrite.word) then
      table.insert(needed, rewrite)
    end
  end
  local borrowed = not is_hlsl and initialisers.borrow(search, shader) or nil
  local has_bindings = is_hlsl and core.mentions(search.job, shader.index, "binding")
  local reason = options.share == false and "sharing is turned off" or nil
  local pass = space.pass_of(search, shader)
  local vulkan = programs.vulkan_of(recipe, pass)
  local outside = front_end.task_for(search, shader, recipe, vulkan)
  return tables.merged(conventions.for_clip_space(recipe, pass, shader.stage, mentions), {
    vulkan = vulkan,
    direct_reason = outside and "the recipe's front_end compiles it" or reason,
    front_end = outside,
    rewrites = needed,
    prefers_registers = has_bindings and recipe.language == "hlsl" or nil,
    -- Other languages have it done in translation.
    aligns_uniforms = is_hlsl and (recipe.language == "spirv" or recipe.language == "msl") or nil,
    initialisers = borrowed and next(borrowed.texts) and borrowed.texts or nil,
  })
end

--- Linked modules have no lines, so a faulty variant is compiled again with them.
---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param variant integer
---@return lfx.Program program to be closed
function programs.with_lines(stage, recipe, variant)
  local options = programs.options_for(stage.search, stage.shader, recipe, { share = false })
  options.only, options.with_lines = variant, true
  local program = core.new_program(stage.search.job, stage.shader.index, options)
  if options.front_end then program:supply(variant, stage.program:supplied(variant), {}) end
  core.run({ program }, { jobs = 1 })
  return program
end

--- The programs of one batch. Closing it frees them.
---@class lfx.Programs
---@field distinct lfx.Program[]
---@field private outside lfx.OutsideProgram[]
---@field private alike table<string, lfx.Program[]> those that may turn out equal
---@field private digests table<lfx.Program, string>
---@field private of table<lfx.Shader, lfx.Program>
---@field private described table<lfx.Program, lfx.Described>
local Programs = {}
Programs.__index = Programs

---@return lfx.Programs
function programs.new()
  return setmetatable(
    { distinct = {}, outside = {}, alike = {}, digests = {}, of = {}, described = {} },
    Programs
  )
end

function Programs:__close()
  for _, program in ipairs(self.distinct) do
    local _ <close> = program
  end
end

---@private
---@param program lfx.Program
---@return string
function Programs:digest(program)
  self.digests[program] = self.digests[program] or program:digest()
  return self.digests[program]
end

---@param search lfx.Search
---@param shader lfx.Shader
---@param options lfx.ProgramOptions
function Programs:add(search, shader, options)
  local program = core.new_program(search.job, shader.index, options)
  local pass = search.target.techniques[shader.technique].passes[shader.pass]
  local key = json.encode({ pass.stages[shader.stage].file, shader.count, options })
  self.alike[key] = self.alike[key] or {}
  for _, other in ipairs(self.alike[key]) do
    if self:digest(other) == self:digest(program) then
      local _ <close> = program
      self.of[shader] = other
      return
    end
  end
  table.insert(self.alike[key], program)
  table.insert(self.distinct, program)
  self.outside[#self.outside + 1] = options.front_end
    and { program = program, search = search, shader = shader, task = options.front_end }
  self.of[shader] = program
end

---@param threads lfx.Threads
---@param cache lfx.Cache? for what outside compilers write
---@return integer compilations
function Programs:compile(threads, cache)
  front_end.supply(
    self.outside,
    { jobs = threads.jobs, progress = threads.progress, cache = cache }
  )
  core.run(self.distinct, threads)
  local compilations = 0
  for _, program in ipairs(self.distinct) do
    self.described[program] = program:describe()
    compilations = compilations + self.described[program].compilations
  end
  return compilations
end

--- A search's compiled stages. Their faults go to the log.
---@param search lfx.Search
---@param log lfx.Log
---@return lfx.CompiledStage[]
function Programs:stages_of(search, log)
  local stages = {}
  for i, shader in ipairs(search.shaders) do
    local program = self.of[shader]
    stages[i] = Stage.new(search, shader, program, self.described[program])
    for _, shared in ipairs(stages[i].described.faults) do
      local fault = tables.merged(shared)
      fault.is_in = nil
      if fault.severity == "error" then
        rewording.reword(fault, search, shader.language, program:supplied(1) ~= nil)
        if not rewording.is_echo(fault, stages[i].described.faults) then
          stages[i]:report_variants(log, fault, shared.is_in)
        end
      else
        -- Only the compiled variants could tell of a warning, so it names no keys.
        fault.name, fault.when = "compiler", 1
        search:report(log, fault)
      end
    end
  end
  return stages
end

return programs
