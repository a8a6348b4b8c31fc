--- A program has one uniform of each name, so an initialiser in one stage holds for the other too.
--- A stage that declares the uniform without one borrows its text, even from code that is dead.
local core = require("luafx.core.compile")

local initialisers = {}

---@param search lfx.Search
---@param shader lfx.Shader
---@return lfx.Shader?
local function partner_of(search, shader)
  for _, other in ipairs(search.shaders) do
    local is_in_pass = other.technique == shader.technique and other.pass == shader.pass
    if is_in_pass and other ~= shader then return other end
  end
end

---@class lfx.Borrowing
---@field texts table<string, string> by uniform
---@field unclear { name: string, when: lfx.Set }[] where no one text will do
---@field rivals { name: string, when: lfx.Set }[] where the stages spell it in two ways

---@param search lfx.Search
---@param shader lfx.Shader
---@return lfx.Borrowing? nil if the other stage has no initialisers
function initialisers.borrow(search, shader)
  local job, partner = search.job, partner_of(search, shader)
  local lent = partner and core.uniforms(job, partner.index, true)
  if not (lent and lent[1]) then return nil end
  local found, wanted, covered = { texts = {}, unclear = {}, rivals = {} }, {}, {}
  local uniforms = core.uniforms(job, shader.index, false)
  for _, own in ipairs(uniforms) do
    local name, live = own.name, job:both(own.live, search.allowed)
    if not own.is_initialised then wanted[name] = job:either(wanted[name] or 0, live) end
    for _, other in ipairs(lent) do
      local when = other.name == name and job:both(live, other.declared) or 0
      if when ~= 0 and own.is_initialised then
        found.rivals[#found.rivals + 1] = own.text ~= other.text and { name = name, when = when }
          or nil
      elseif when ~= 0 and other.text and (found.texts[name] or other.text) == other.text then
        found.texts[name], covered[name] = other.text, job:either(covered[name] or 0, when)
      elseif when ~= 0 then
        table.insert(found.unclear, { name = name, when = when })
      end
    end
  end
  for _, own in ipairs(uniforms) do
    if covered[own.name] and covered[own.name] ~= wanted[own.name] then
      table.insert(found.unclear, { name = own.name, when = covered[own.name] })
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
---@param other lfx.CompiledStage
---@param log lfx.Log
function initialisers.check(stage, other, log)
  local found = initialisers.borrow(stage.search, stage.shader)
  for _, fault in ipairs(found and found.unclear or {}) do
    local message =
      "'%s' has its initial value in the %s shader, in a form that this one cannot share"
    stage:report(log, {
      name = fault.name,
      when = fault.when,
      message = message:format(fault.name, other.shader.stage),
      help = "write the same initialiser here, under the same #if",
    })
  end
  for _, fault in ipairs(found and stage.shader.stage == "fragment" and found.rivals or {}) do
    local own, theirs = values_of(stage, fault.name), values_of(other, fault.name)
    if own ~= theirs and own ~= "" and theirs ~= "" then
      local message = "'%s' starts as %s here, but as %s in the vertex shader"
      stage:report(log, {
        name = fault.name,
        when = fault.when,
        message = message:format(fault.name, own, theirs),
        help = "the stages share one uniform; give it one value, or rename one",
      })
    end
  end
end

return initialisers
