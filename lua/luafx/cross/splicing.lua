--- Gives a stage its text from a few small translations. docs/sharing.md explains how.
local code = require("luafx.build.code")
local core = require("luafx.core.splice")
local cross = require("luafx.core.cross")
local json = require("luafx.util.json")

local splicing = {}

--- Translates the variants at some positions, in batches. `spirv` gives a batch's modules, where
--- they are not the linked ones.
---@alias lfx.Translate fun(positions: integer[], take: lfx.TakeTexts, spirv: lfx.GiveModules?)
---@alias lfx.TakeTexts fun(batch: integer[], results: lfx.Crossed[])
---@alias lfx.GiveModules fun(batch: integer[]): string[]

---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param options lfx.BuildOptions
---@return boolean
function splicing.applies(stage, recipe, options)
  local is_plain = options.share ~= false and not options.optimize and not recipe.optimize
  return recipe.language ~= "spirv" and is_plain and #stage.variants > 1
end

---@param modules lfx.TextModule[]
---@return integer[]
local function shapes_of(modules)
  local shapes, known = {}, {}
  for position, module in ipairs(modules) do
    local inputs, outputs = module.linkage.inputs, module.linkage.outputs
    local shape = inputs or outputs or known -- each shape has lists of its own
    known[shape] = known[shape] or code.hash(json.encode({ inputs or {}, outputs or {} }))
    shapes[position] = known[shape]
  end
  return shapes
end

---@param variants lfx.Variant[]
---@return integer[] spliced
---@return integer[] left
local function sort_out(variants)
  local spliced, left = {}, {}
  for position, variant in ipairs(variants) do
    table.insert(variant.pieces == "" and left or spliced, position)
  end
  return spliced, left
end

--- Replaces the stage's variants and pieces.
---@param stage lfx.CompiledStage
---@param modules lfx.TextModule[]
---@param dialect lfx.Dialect
---@param translate lfx.Translate
---@param options lfx.EffectOptions
---@return integer whole how many variants could not be spliced
function splicing.run(stage, modules, dialect, translate, options)
  local threads = { jobs = options.jobs }
  local made, cover =
    core.new(stage.program, stage.origins, stage.layouts, shapes_of(modules), dialect, threads)
  local splicer <close> = made
  translate(cover, function(batch, results)
    local texts = {}
    for i, result in ipairs(results) do
      texts[i] = not result.has_clash and result.code or ""
    end
    splicer:learn(batch, texts, threads)
  end, function(batch)
    return splicer:modules(batch, false, threads)
  end)

  local variants, pieces = splicer:splice(threads)
  local spliced, left = sort_out(variants)
  translate(left, function(batch, results)
    for i, position in ipairs(batch) do
      local text = results[i].code or ""
      table.insert(pieces, text)
      local variant = variants[position]
      variant.pieces = string.pack("=I4", #pieces)
      variant.size, variant.hash = #text, cross.hash(text)
    end
  end)
  stage.variants, stage.pieces = variants, pieces
  if options.on_spliced then
    options.on_spliced(stage, function(take)
      translate(spliced, take, function(batch)
        return splicer:modules(batch, true, threads)
      end)
    end)
  end
  return #left
end

return splicing
