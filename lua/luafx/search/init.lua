--- Finds the variants of targets. docs/internals.md explains how.
local core = require("luafx.core.search")
local journal = require("luafx.files.journal")
local limit = require("luafx.search.limit")
local lookup_tables = require("luafx.search.tables")
local mistakes = require("luafx.search.mistakes")
local readable = require("luafx.files.readable")
local space = require("luafx.search.space")
local tables = require("luafx.util.tables")

local search = {}

--- One stage of one pass.
---@class lfx.Shader: lfx.Found
---@field technique integer
---@field pass integer
---@field stage lfx.StageName
---@field language lfx.SourceLanguage
---@field index integer in the job
---@field allowed lfx.Set the search's, where its technique's need is met
---@field keys_read string[] sorted: what preprocessing looks at in any allowed assignment

---@class lfx.Search
---@field target lfx.Target
---@field job lfx.Job
---@field permitted lfx.Set what the constraints leave, built or not
---@field possible lfx.Set the part of that whose values are built
---@field allowed lfx.Set the part of that which is wanted, where OnDemand or a usage list has a say
---@field combinations number how many assignments are allowed
---@field shaders lfx.Shader[] none if the effect is over its limit
---@field states lfx.Choice[][] by technique and pass
---@field needs lfx.Set[] by technique: where its need of the keys is met
---@field unread string[] the keys that no shader and no render state reads
---@field failed boolean?
local Search = {}
Search.__index = Search

--- The values of an assignment whose positions are all built.
---@param positions lfx.Positions
---@return table<string, lfx.Value>
function Search:values(positions)
  local values = {}
  for number, key in ipairs(self.target.keys) do
    values[key.name] = key.values[positions[number]]
  end
  return values
end

--- An allowed member of the set, near the defaults.
---@param set lfx.Set
---@return lfx.Positions
function Search:example_positions(set)
  return self.job:example_positions(self.job:both(set, self.allowed))
end

---@param set lfx.Set
---@return table<string, lfx.Value>
function Search:example(set)
  return self:values(self:example_positions(set))
end

--- A few key values that are enough to be in the set, such as "A=true N=4". It is empty if the set
--- has every allowed assignment, or none.
---@param set lfx.Set
---@return string
function Search:describe(set)
  local job, keys = self.job, self.target.keys
  local outside = job:minus(self.allowed, set)
  if outside == 0 or outside == self.allowed then return "" end
  local positions = self:example_positions(set)

  -- A key matters if, without it, the other keys' values would also fit something outside the set.
  local later = { [#keys + 1] = 1 }
  for number = #keys, 1, -1 do
    later[number] = job:both(later[number + 1], job:key_in(number, { positions[number] }))
  end
  local words = {}
  for number, key in ipairs(keys) do
    if job:meets(outside, later[number + 1]) then
      outside = job:both(outside, job:key_in(number, { positions[number] }))
      table.insert(words, space.setting(key, positions[number]))
    end
  end
  return table.concat(words, " ")
end

--- The requests that lead into a set, if only values from usage lists do.
---@private
---@param set lfx.Set
---@return lfx.Positions[]?
function Search:requests_behind(set)
  local job, target, requests = self.job, self.target, {}
  local within = job:both(set, self.allowed)
  local ordinary = within
  for number, count in pairs(target.usual) do
    local positions = {}
    for position = 1, count do
      positions[position] = position
    end
    ordinary = job:both(ordinary, job:key_in(number, positions))
  end
  for _, request in ipairs(ordinary == 0 and target.requests or {}) do
    local is_unusual = false
    for number, count in pairs(target.usual) do
      is_unusual = is_unusual or request[number] > count
    end
    if is_unusual and job:meets(within, job:of_patterns({ request }, target.shared)) then
      table.insert(requests, request)
    end
  end
  return requests[1] and requests
end

---@param log lfx.Log
---@param fault lfx.Fault
---@param shader lfx.Shader? whose variants `fault.variants` counts
function Search:report(log, fault, shader)
  local when = self:describe(fault.when or 1)
  local diagnostic = { severity = "error", effect = self.target.name }
  diagnostic.platform = self.target.platform
  for field, value in pairs(fault) do
    diagnostic[field] = value
  end
  diagnostic.when = when ~= "" and when or nil
  if shader and fault.variants then diagnostic.of = fault.of or shader.count end
  if diagnostic.severity == "error" then
    self.failed = true
    diagnostic.requests = self.target.usual and self:requests_behind(fault.when or 1)
  end
  log:add(diagnostic)
end

--- The sorted names of the keys that preprocessing looks at in some assignment of a set.
---@param shader lfx.Shader
---@param set lfx.Set
---@return string[]
function Search:keys_read_in(shader, set)
  local names = {}
  for number, key in ipairs(self.target.keys) do
    if self.job:meets(shader.reads[number], set) then table.insert(names, key.name) end
  end
  return names
end

--- The sorted names of the keys that preprocessing looks at for one assignment.
---@param shader lfx.Shader
---@param positions lfx.Positions
---@return string[]
function Search:keys_read_at(shader, positions)
  local names = {}
  for number, key in ipairs(self.target.keys) do
    if self.job:at(shader.reads[number], positions) == 1 then table.insert(names, key.name) end
  end
  return names
end

--- The variant's allowed assignment that is nearest the defaults.
---@param shader lfx.Shader
---@param variant integer
---@return lfx.Positions
function Search:variant_positions(shader, variant)
  return self.job:variant_positions(shader.index, variant)
end

--- A variant's live code, starting with its #version.
---@param shader lfx.Shader
---@param variant integer
---@return string
function Search:source(shader, variant)
  return self.job:source(shader.index, self:variant_positions(shader, variant))
end

---@param stage_of lfx.StageOf
---@return lfx.Built
function Search:tables(stage_of)
  return lookup_tables(self, stage_of)
end

--- Leaves out the techniques whose need no allowed assignment meets.
---@param self lfx.Search
---@param keys lfx.Space
local function apply_needs(self, keys)
  local kept = {}
  for _, technique in ipairs(self.target.techniques) do
    local need = technique.need and 0 or 1
    for _, case in ipairs(technique.need or {}) do
      if case.value then need = self.job:either(need, (keys:case_set(case))) end
    end
    if self.job:meets(need, self.allowed) then
      table.insert(kept, technique)
      table.insert(self.needs, need)
    end
  end
  if #kept < #self.target.techniques then
    self.target = tables.merged(self.target, { techniques = kept, is_partial = true })
  end
end

---@param self lfx.Search
---@param keys lfx.Space
---@param log lfx.Log
---@param options lfx.SearchOptions
local function add_shaders(self, keys, log, options)
  local target, job = self.target, self.job
  self.permitted = keys:permitted(target.forbidden, target.exclusive)
  self.possible = job:both(self.permitted, keys:built())
  self.allowed = job:both(self.possible, keys:wanted(target))
  local size = job:size(self.allowed)
  self.combinations = math.tointeger(size) or size
  if self.allowed == 0 then return mistakes.report_nothing_allowed(self, keys, log) end
  apply_needs(self, keys)
  target = self.target
  if not target.techniques[1] then
    local message = "no technique's Needs is met by any combination of the keys that is built"
    return log:error({ file = target.file }, message, "check them against the constraints")
  end

  for t, technique in ipairs(target.techniques) do
    self.states[t] = {}
    for p, pass in ipairs(technique.passes) do
      self.states[t][p] = keys:choice(pass.states)
    end
  end
  for _, placed in ipairs(space.stages_of(target)) do
    local allowed = job:both(self.allowed, self.needs[placed.technique])
    local index, problem = job:add_shader({
      file = placed.stage.file,
      stage = placed.name,
      entry = placed.stage.entry,
      language = placed.stage.language,
      version = target.version,
      missing_extensions = (target.missing_extensions or {})[placed.name],
      limit = (options.past_limit or options.count_all) and core.MAX_VARIANTS or target.limit,
      keep_dead_code = options.keep_dead_code,
      allowed = allowed,
      forbidden = job:minus(1, self.permitted),
      macros = keys:macros(placed.stage.defines),
    })
    if problem then
      log:error({ file = target.file }, problem)
    else
      local shader = { technique = placed.technique, pass = placed.pass, stage = placed.name }
      shader.index, shader.allowed, shader.language = index, allowed, placed.stage.language
      table.insert(self.shaders, shader)
    end
  end
end

---@param self lfx.Search
---@return string[]
local function unread_keys(self)
  local readers = table.move(self.shaders, 1, #self.shaders, 1, {})
  for _, passes in ipairs(self.states) do
    table.move(passes, 1, #passes, #readers + 1, readers)
  end
  local names = {}
  for number, key in ipairs(self.target.keys) do
    local is_read = false
    for _, reader in ipairs(readers) do
      is_read = is_read or self.job:meets(reader.reads[number], self.allowed)
    end
    if not is_read then table.insert(names, key.name) end
  end
  return names
end

---@param self lfx.Search
---@param log lfx.Log
---@param options lfx.SearchOptions
local function gather(self, log, options)
  for _, shader in ipairs(self.shaders) do
    for field, value in pairs(self.job:found(shader.index)) do
      shader[field] = value
    end
    shader.diagram = self.job:both(shader.diagram, self.needs[shader.technique])
    shader.keys_read = self:keys_read_in(shader, shader.allowed)
    for _, fault in ipairs(shader.faults) do
      if fault.severity == "warning" then fault.name = "directive" end
      if fault.message:find("^#error") and self:describe(fault.when) ~= "" then
        fault.help =
          "if these keys never go together, say so in the effect's Requires or Constraints"
      end
      local outside = fault.message:match("^cannot read '(.*)': it is outside the project$")
      if outside then fault.help = readable.help(self.target.readable, outside) end
      self:report(log, fault)
    end
  end
  self.unread = unread_keys(self)
  local is_within = options.past_limit or limit.check(self, log)
  if self.shaders[1] then mistakes.warn(self, log) end
  if not is_within then self.shaders = {} end
end

--- Runs one step of a search. A job whose diagrams have outgrown their limit raises in any call.
---@param self lfx.Search
---@param log lfx.Log
---@param step fun(log: lfx.Log)
local function attempt(self, log, step)
  log = log:about({ effect = self.target.name, platform = self.target.platform })
  local finished, problem = pcall(step, log)
  if not finished then
    if not tostring(problem):find("^the keys' conditions are too entangled") then
      error(problem, 0)
    end
    if not log:failed() then log:error({ file = self.target.file }, tostring(problem)) end
    self.shaders = {}
  end
  self.failed = self.failed or log:failed() or nil
end

---@class lfx.SearchOptions
---@field jobs integer? threads; by default one a core
---@field progress fun(done: integer, count: integer)?
---@field keep_dead_code boolean? variants are then the distinct preprocessed texts
---@field count_all boolean? does not stop early, so that the error of a Limit has exact figures
---@field past_limit boolean? ignores Limit; a shader with far too many variants has `stopped_at`

--- A search with errors is marked `failed`, but keeps the variants that are sound.
---@param targets lfx.Target[]
---@param log lfx.Log
---@param options lfx.SearchOptions?
---@return lfx.Search[]
function search.run(targets, log, options)
  options = options or {}
  local searches, spaces, jobs, filters = {}, {}, {}, {}
  for i, target in ipairs(targets) do
    spaces[i] = space.new(target)
    jobs[i], filters[i] = spaces[i].job, target.source_filter
    local fresh = { target = target, job = jobs[i], shaders = {}, states = {}, unread = {} }
    fresh.permitted, fresh.allowed, fresh.combinations, fresh.needs = 0, 0, 0, {}
    searches[i] = setmetatable(fresh, Search)
  end
  core.open(jobs, { jobs = options.jobs, filters = filters })
  for i, each in ipairs(searches) do
    attempt(each, log, function(own_log)
      add_shaders(each, spaces[i], own_log, options)
    end)
  end
  core.find(jobs, { jobs = options.jobs, progress = options.progress, filters = filters })
  for _, each in ipairs(searches) do
    attempt(each, log, function(own_log)
      gather(each, own_log, options)
    end)
    journal.note(each.job:inputs())
  end
  return searches
end

return search
