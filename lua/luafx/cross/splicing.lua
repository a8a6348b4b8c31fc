--- Gives a stage its text by translating only a cover of its modules. docs/sharing.md explains how.
local code = require("luafx.build.code")
local core = require("luafx.core.splice")
local json = require("luafx.util.json")

local splicing = {}

--- MSL passes globals as parameters, so a function's text depends on its callees'.
local SPLICES = { glsl = true, essl = true, hlsl = true, cg = true }

---@alias lfx.Translate fun(positions: integer[], take: fun(position: integer, result: lfx.Crossed))

---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param options lfx.BuildOptions
---@return boolean
function splicing.applies(stage, recipe, options)
  local is_plain = options.share ~= false and not options.optimize and not recipe.optimize
  return SPLICES[recipe.language] and is_plain and #stage.variants > 1
end

---@param modules lfx.TextModule[]
---@return integer[]
local function contexts_of(modules)
  local contexts, known = {}, {}
  for position, module in ipairs(modules) do
    known[module.linkage] = known[module.linkage] or code.hash(json.encode(module.linkage))
    contexts[position] = known[module.linkage]
  end
  return contexts
end

--- Replaces the stage's variants and pieces.
---@param stage lfx.CompiledStage
---@param modules lfx.TextModule[]
---@param dialect lfx.Dialect
---@param translate lfx.Translate
---@param jobs integer?
---@return integer whole how many variants could not be spliced
function splicing.run(stage, modules, dialect, translate, jobs)
  local threads = { jobs = jobs }
  local made, cover = core.new(stage.variants, stage.pieces, contexts_of(modules), threads)
  local splicer <close> = made
  translate(cover, function(position, result)
    if result.code and not result.has_clash then splicer:learn(position, result.code, dialect) end
  end)
  local left = splicer:splice()
  translate(left, function(position, result)
    splicer:set_whole(position, result.code or "")
  end)
  stage.variants, stage.pieces = splicer:texts(threads)
  return #left
end

--- SPIRV-Cross indents whatever is inside a declaration.
---@param text string
---@return table<string, true>
local function declarations_of(text)
  local list = {}
  for line in text:gmatch("[^\n]+") do
    if line:find("^[%s{}]") and list[1] then
      list[#list] = list[#list] .. "\n" .. line
    else
      table.insert(list, line)
    end
  end
  local set = {}
  for _, declaration in ipairs(list) do
    set[declaration] = true
  end
  return set
end

--- Whether leaving it out changes nothing, as long as the rest still compiles.
---@param declaration string
---@return boolean
local function is_dispensable(declaration)
  local head = " " .. declaration:match("[^\n]*")
  for _, word in ipairs({ "in", "out", "attribute", "varying", "invariant", "precision" }) do
    if head:find("%s" .. word .. "[%s;]") then return false end
  end
  return declaration:find(";$") ~= nil
end

--- How a spliced text differs from the whole translation, beyond its order and what nothing names.
--- It shares no code with the splicer, whose work it is there to judge.
---@param spliced string
---@param whole string
---@return string?
function splicing.difference(spliced, whole)
  local ours, theirs, found = declarations_of(spliced), declarations_of(whole), {}
  for declaration in pairs(ours) do
    found[#found + 1] = not theirs[declaration] and declaration or nil
  end
  for declaration in pairs(theirs) do
    if not ours[declaration] then
      local head = declaration:match("[^\n]*"):gsub("^layout%b()", "")
      local name = head:match("([%w_]+)%s*[%[:=;]") or head:match("([%w_]+)%s*$") or ""
      local is_named = spliced:find("[^%w_.]" .. name .. "[^%w_]")
      found[#found + 1] = (is_named or not is_dispensable(declaration)) and declaration or nil
    end
  end
  table.sort(found)
  return found[1] and ("they differ at '%s'"):format(found[1]:match("[^\n]*"))
end

return splicing
