--- Puts a finished build on the disk: the depfile, the outputs with the header, and the stamp. It
--- also removes what an earlier build wrote and this one does not.
local depfile = require("luafx.pipeline.depfile")
local files = require("luafx.core.files")
local journal = require("luafx.files.journal")
local manifest = require("luafx.files.manifest")
local paths = require("luafx.util.paths")
local runtime = require("luafx.core.runtime")
local saving = require("luafx.files.saving")
local tables = require("luafx.util.tables")

local delivery = {}

--- A bundle's name is known, so only a recipe with a `write` needs a manifest.
---@param plan lfx.BuildPlan
---@param recipe lfx.Recipe
---@param wanted lfx.File[]
---@return lfx.Manifest
local function manifest_of(plan, recipe, wanted)
  local project = plan.project
  local source = project.is_whole and project.root or project.effect_files[1]
  local own = { folder = plan.output, lines = {}, follows_links = recipe.write and true }
  own.owner = recipe.name .. "\0" .. paths.way(plan.output, source)
  for _, file in ipairs(recipe.write and wanted or {}) do
    manifest.add(own, file)
  end
  return own
end

---@param plan lfx.BuildPlan
---@param recipe lfx.Recipe
---@return string
local function bundle_path(plan, recipe)
  return ("%s/%s.fxb"):format(plan.output, recipe.name)
end

--- For a recipe that has gained a `write` since its last build.
---@param plan lfx.BuildPlan
---@param recipe lfx.Recipe
---@param all lfx.File[]
local function remove_old_bundle(plan, recipe, all)
  local path = bundle_path(plan, recipe)
  local identity = files.details(path) and files.identity(path)
  for _, file in ipairs(identity and all or {}) do
    if files.identity(file.path) == identity then return end
  end
  local bundle = identity and runtime.open(files.read_bytes(path) or "")
  if bundle and bundle:platform() == recipe.name then files.remove(path) end
end

---@param run lfx.Run
---@param outputs lfx.File[]
---@param read lfx.Answers
---@return lfx.Depfile
local function depfile_of(run, outputs, read)
  local plan, stamp, names = run.plan, run.options.stamp, {}
  for index, file in ipairs(outputs) do
    names[index] = file.path
  end
  return depfile.make({
    path = run.options.depfile,
    format = run.options.depfile_format,
    targets = (stamp or not names[1]) and { stamp or plan.output } or names,
    answers = read,
    root = plan.project.root,
    written = { plan.output, run.setting and run.setting.cache.folder },
  }, run.log)
end

---@param saved lfx.File[]
local function sweep(saved)
  local folders = {}
  for _, file in ipairs(saved) do
    if file.changed then
      folders[paths.folder(files.follow_links(file.path) or file.path)] = true
    end
  end
  for folder in pairs(folders) do
    saving.sweep(folder)
  end
end

--- Each platform's files have no bytes if they are known to be up to date.
---@param run lfx.Run
---@param wanted lfx.File[][] for each recipe
---@return lfx.File[]? written the outputs and their manifests; nil on failure
function delivery.deliver(run, wanted)
  local _ <close> = journal.keep(nil)
  local plan, options, log, outputs = run.plan, run.options, run.log, {}
  for index, recipe in ipairs(plan.recipes) do
    local own = wanted[index] or {}
    table.move(own, 1, #own, #outputs + 1, outputs)
    if own[1] and not recipe.write then saving.check_link(bundle_path(plan, recipe), log) end
  end
  for _, file in ipairs(outputs) do
    -- A script may look at what was written last time.
    run.inputs[file.path .. "b"], plan.opening[file.path .. "b"] = nil, nil
  end
  local is_up_to_date = outputs[1] and not outputs[1].bytes
  local read = tables.merged(plan.opening, run.inputs)
  local header = run.header and { path = options.header, bytes = run.header, role = "the header" }
  local listing = options.depfile and depfile_of(run, outputs, read)
  local stamp = options.stamp and { path = options.stamp, bytes = "", role = "the stamp" }
  local all = tables.joined(outputs, { header })
  local changing = is_up_to_date and { header } or tables.joined(all)
  all[#all + 1] = listing
  all[#all + 1] = stamp
  if (changing[1] or listing or stamp) and not saving.check(all, read, log) or log:failed() then
    return nil
  end
  -- The depfile goes first, because writing it may change a folder that it lists.
  if listing then depfile.link(listing, log) end
  if log:failed() or not (saving.save({ listing }, log) and saving.save(changing, log)) then
    return nil
  end
  sweep(changing)
  for index, recipe in ipairs((is_up_to_date or options.shard) and {} or plan.recipes) do
    local own = manifest_of(plan, recipe, wanted[index])
    if not manifest.settle(own, all, read, log) then return nil end
    if recipe.write then remove_old_bundle(plan, recipe, all) end
    outputs[#outputs + 1] = own.lines[1] and manifest.file(own)
  end
  if stamp and not saving.save({ stamp }, log) then return nil end
  if stamp then files.touch(stamp.path) end
  return outputs
end

return delivery
