--- Fails a build that has grown past an effect's Budget or the project's budget.
local bundles = require("luafx.bundle")
local schema = require("luafx.schema")
local wording = require("luafx.log.wording")

local budget = {}

local NOUNS = { variants = "variant", bytes = "byte" }
local MOST_NAMED = 3

---@param order lfx.Order
---@return integer
function budget.variants_of(order)
  local total = 0
  for _, stage in ipairs(order.counts.stages) do
    total = total + stage.variants
  end
  return total
end

--- The size of a bundle that holds this effect alone.
---@param built lfx.Built
---@param recipe lfx.Recipe
---@return integer
function budget.bytes_of(built, recipe)
  local header = { platform = recipe.name, language = recipe.language }
  return #bundles.encode({ built }, header)
end

---@param subject string
---@param what "variants"|"bytes"
---@param amount integer
---@param most integer
---@return string
local function excess(subject, what, amount, most)
  return ("%s has %s, which is %s over its budget of %s"):format(
    subject,
    wording.counted(amount, NOUNS[what]),
    wording.grouped(amount - most),
    wording.grouped(most)
  )
end

---@param order lfx.Order
---@param what "variants"|"bytes"
---@param log lfx.Log
local function check_effect(order, what, log)
  local target = order.target
  local allowed = target.budget and target.budget[what]
  if not allowed then return end
  local amount = what == "bytes" and budget.bytes_of(order.built, order.recipe)
    or budget.variants_of(order)
  if amount <= allowed.most then return end
  local help = "'luafx explain %s' shows what each key costs; or raise the budget"
  local subject = ("on %s, '%s'"):format(target.platform, target.name)
  log:error(allowed.place, excess(subject, what, amount, allowed.most), help:format(target.file))
end

---@param orders lfx.Order[]
---@return string
local function largest(orders)
  table.sort(orders, function(a, b)
    local more = budget.variants_of(a) - budget.variants_of(b)
    return more > 0 or more == 0 and a.target.name < b.target.name
  end)
  local names = {}
  for i = 1, math.min(#orders, MOST_NAMED) do
    local count = wording.grouped(budget.variants_of(orders[i]))
    names[i] = ("%s (%s)"):format(orders[i].target.name, count)
  end
  return table.concat(names, ", ")
end

--- Checks one platform, all of whose orders are built.
---@param plan lfx.BuildPlan
---@param recipe lfx.Recipe
---@param outputs { bytes: string }[]
---@param log lfx.Log
function budget.check(plan, recipe, outputs, log)
  local totals, orders = { variants = 0, bytes = 0 }, {}
  for _, order in ipairs(plan.orders) do
    if order.recipe == recipe then
      check_effect(order, "variants", log)
      check_effect(order, "bytes", log)
      totals.variants = totals.variants + budget.variants_of(order)
      table.insert(orders, order)
    end
  end
  for _, output in ipairs(outputs) do
    totals.bytes = totals.bytes + #output.bytes
  end
  for _, what in ipairs({ "variants", "bytes" }) do
    local allowed = schema.parts(plan.project.fields, "budget")[what]
    if allowed and totals[what] > allowed.value then
      local message =
        excess(("on %s, the project"):format(recipe.name), what, totals[what], allowed.value)
      local help = "the most variants are in %s; 'luafx report' shows why"
      log:error(allowed.spot:name(), message, help:format(largest(orders)))
    end
  end
end

return budget
