--- One shader of one effect on one platform, on its way from compiled to finished.
local space = require("luafx.search.space")

---@class lfx.CompiledStage
---@field search lfx.Search
---@field shader lfx.Shader
---@field program lfx.Program perhaps shared with other platforms and effects
---@field described lfx.Described
---@field interface_diagram lfx.Labelled
---@field diagram lfx.Labelled from here on, the fields are there once it is linked
---@field origins integer[] for each finished variant, the shader's variant that it came from
---@field layouts lfx.Layout[] for each finished variant
---@field variants lfx.Variant[]
---@field pieces string[]
---@field translated_whole integer? on a text platform, how many variants were not spliced
---@field translations integer? how often SPIRV-Cross ran
---@field place_messages lfx.PlaceMessages? on a text platform
local Stage = {}
Stage.__index = Stage

---@param search lfx.Search
---@param shader lfx.Shader
---@param program lfx.Program
---@param described lfx.Described
---@return lfx.CompiledStage
function Stage.new(search, shader, program, described)
  local self = { search = search, shader = shader, program = program, described = described }
  self.interface_diagram = search.job:relabel(shader.diagram, described.interface_of)
  return setmetatable(self, Stage)
end

---@return table<lfx.StageName, lfx.Stage> stages those of its pass
function Stage:pass()
  return space.pass_of(self.search, self.shader)
end

--- The allowed assignments whose interface passes a test.
---@param test fun(interface: lfx.Interface): any
---@param within lfx.Set? in place of the allowed set
---@return lfx.Set
function Stage:where(test, within)
  local labels, any = {}, false
  for number, interface in ipairs(self.described.interfaces) do
    labels[number] = test(interface) and 1 or 0
    any = any or labels[number] == 1
  end
  if not any then return 0 end
  local job = self.search.job
  return job:both(job:relabel(self.interface_diagram, labels), within or self.search.allowed)
end

--- The allowed assignments that have a resource.
---@param resource integer
---@param within lfx.Set? in place of the allowed set
---@return lfx.Set
function Stage:having(resource, within)
  return self:where(function(interface)
    for _, own in ipairs(interface) do
      if own == resource then return true end
    end
  end, within)
end

--- Logs a fault that some of the shader's variants have.
---@param log lfx.Log
---@param fault lfx.Fault
---@param is_in table<integer, true> by variant
function Stage:report_variants(log, fault, is_in)
  local labels, count = {}, 0
  for variant = 1, self.shader.count do
    labels[variant] = is_in[variant] and 1 or 0
    count = count + labels[variant]
  end
  fault.when, fault.variants = self.search.job:relabel(self.shader.diagram, labels), count
  self.search:report(log, fault, self.shader)
end

---@class lfx.StageFault
---@field name string or several with spaces between them, of which the first that is there counts
---@field when lfx.Set
---@field message string
---@field help string?
---@field warning string? its name; nil for an error

--- Logs a fault at the declaration of a name.
---@param log lfx.Log
---@param fault lfx.StageFault
function Stage:report(log, fault)
  local variant = self.search.job:at(self.shader.diagram, self.search:example_positions(fault.when))
  local placed = self.program:fault_at(variant, fault.name, fault.message)
  placed.when, placed.help, placed.name = fault.when, fault.help, fault.warning
  placed.severity = fault.warning and "warning" or "error"
  self.search:report(log, placed)
end

--- The line that keeps a stage's variants from sharing.
---@class lfx.Blame
---@field file string
---@field line integer?
---@field message string
---@field compilations integer
---@field variants integer

---@return lfx.Blame? unless the variants share well
function Stage:blame()
  local fault = self.described.blame
  return fault
    and {
      file = fault.file,
      line = fault.line,
      message = fault.message,
      compilations = self.described.compilations,
      variants = self.shader.count,
    }
end

--- The stages of each pass, by their names.
---@param stages lfx.CompiledStage[]
---@return table<lfx.StageName, lfx.CompiledStage>[]
function Stage.by_pass(stages)
  local passes, previous = {}, nil
  for _, stage in ipairs(stages) do
    local shader = stage.shader
    if not previous or previous.technique ~= shader.technique or previous.pass ~= shader.pass then
      table.insert(passes, {})
    end
    passes[#passes][shader.stage], previous = stage, shader
  end
  return passes
end

return Stage
