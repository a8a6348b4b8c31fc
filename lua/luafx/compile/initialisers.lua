--- A program has one uniform of each name, so an initialiser in one stage holds for the others too.
--- A stage that declares the uniform without one borrows its text, even from code that is dead.
local core = require("luafx.core.compile")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")

local initialisers = {}

---@param search lfx.Search
---@param shader lfx.Shader
---@return table[] the initialised uniforms of its pass's other stages, each with its `shader`
local function lent_to(search, shader)
  local lent = {}
  for _, other in ipairs(search.shaders) do
    local is_in_pass = other.technique == shader.technique and other.pass == shader.pass
    for _, it in
      ipairs(is_in_pass and other ~= shader and core.uniforms(search.job, other.index, true) or {})
    do
      table.insert(lent, tables.merged(it, { shader = other }))
    end
  end
  return lent
end

---@class lfx.Borrowing
---@field texts table<string, string> by uniform
---@field unclear { name: string, when: lfx.Set, other: lfx.Shader }[] where no one text will do
---@field rivals { name: string, when: lfx.Set, other: lfx.Shader }[] where it has two spellings

---@param search lfx.Search
---@param shader lfx.Shader
---@return lfx.Borrowing? nil if the other stages have no initialisers
function initialisers.borrow(search, shader)
  local job, lent, lender = search.job, lent_to(search, shader), {}
  if not lent[1] then return nil end
  local found, wanted, covered = { texts = {}, unclear = {}, rivals = {} }, {}, {}
  local uniforms = core.uniforms(job, shader.index, false)
  for _, own in ipairs(uniforms) do
    local name, live = own.name, job:both(own.live, search.allowed)
    if not own.is_initialised then wanted[name] = job:either(wanted[name] or 0, live) end
    for _, other in ipairs(lent) do
      local when = other.name == name and job:both(live, other.declared) or 0
      local fault = { name = name, when = when, other = other.shader }
      lender[name] = when ~= 0 and other.shader or lender[name]
      if when ~= 0 and own.is_initialised then
        found.rivals[#found.rivals + 1] = own.text ~= other.text and fault or nil
      elseif when ~= 0 and other.text and (found.texts[name] or other.text) == other.text then
        found.texts[name], covered[name] = other.text, job:either(covered[name] or 0, when)
      elseif when ~= 0 then
        table.insert(found.unclear, fault)
      end
    end
  end
  for _, own in ipairs(uniforms) do
    if covered[own.name] and covered[own.name] ~= wanted[own.name] then
      table.insert(
        found.unclear,
        { name = own.name, when = covered[own.name], other = lender[own.name] }
      )
    end
  end
  return found
end

--- The distinct initial values that a stage's variants give a uniform, as one text.
---@param stage lfx.CompiledStage
---@param name string
---@return string
local function values_of(stage, name)
  local values, seen = {}, {}
  for _, resource in ipairs(stage.described.resources) do
    for _, member in ipairs(resource.is_loose and resource.field.members or {}) do
      local value = member.name == name and member.default and table.concat(member.default, ", ")
      if value and not seen[value] then
        seen[value] = true
        table.insert(values, value)
      end
    end
  end
  table.sort(values)
  return table.concat(values, " or ")
end

---@param stage lfx.CompiledStage
---@param pass table<lfx.StageName, lfx.CompiledStage>
---@param log lfx.Log
function initialisers.check(stage, pass, log)
  local found = initialisers.borrow(stage.search, stage.shader)
  for _, fault in ipairs(found and found.unclear or {}) do
    local message =
      "'%s' has its initial value in the %s shader, in a form that this one cannot share"
    stage:report(log, {
      name = fault.name,
      when = fault.when,
      message = message:format(fault.name, stage_list.in_words(fault.other.stage)),
      help = "write the same initialiser here, under the same #if",
    })
  end
  for _, fault in ipairs(found and found.rivals or {}) do
    local own, theirs = values_of(stage, fault.name), values_of(pass[fault.other.stage], fault.name)
    if fault.other.index < stage.shader.index and own ~= theirs and own ~= "" and theirs ~= "" then
      local message = "'%s' starts as %s here, but as %s in the %s shader"
      stage:report(log, {
        name = fault.name,
        when = fault.when,
        message = message:format(fault.name, own, theirs, stage_list.in_words(fault.other.stage)),
        help = "the stages share one uniform; give it one value, or rename one",
      })
    end
  end
end

return initialisers
