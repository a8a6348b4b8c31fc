--- The everyday peer: what studios do. Ninja starts one glslc for each combination and stage.
--- It reads the effect file by itself, so that it owes nothing to luafx.
local shell = require("tools.benchmark.shell")
local workloads = require("tools.benchmark.workloads")

local everyday = {}

---@param folder string
---@param file string
---@return table effect with what it extends merged in
local function load_effect(folder, file)
  local own = dofile(folder .. "/" .. file)
  local effect = own.Extends and load_effect(folder, own.Extends) or { Keys = {}, Defines = {} }
  for field, value in pairs(own) do
    if field == "Keys" or field == "Defines" then
      for name, entry in pairs(value) do
        effect[field][name] = entry
      end
    else
      effect[field] = value
    end
  end
  return effect
end

---@param map table<string, any>
---@return string[]
local function sorted_names(map)
  local names = {}
  for name in pairs(map) do
    table.insert(names, name)
  end
  table.sort(names)
  return names
end

---@param name string
---@param value boolean|number|string
---@return string
local function define_option(name, value)
  return value and (" -D%s=%s"):format(name, value == true and 1 or value) or ""
end

---@param keys table<string, any> as the effect file has them
---@param domains table<string, any[]>
---@return string[] options the -D options of each combination
local function combinations(keys, domains)
  local all = { "" }
  for _, name in ipairs(sorted_names(keys)) do
    local default = keys[name]
    local values = domains[name]
      or type(default) == "boolean" and { false, true }
      or type(default) == "table" and default
      or { default }
    local longer = {}
    for _, options in ipairs(all) do
      for _, value in ipairs(values) do
        table.insert(longer, options .. define_option(name, value))
      end
    end
    all = longer
  end
  return all
end

---@param workload bench.Workload one with no constraints, and small enough to finish
---@param folder string empty
---@return bench.Job
function everyday.prepare(workload, folder)
  local effect = load_effect(workload.folder, workload.name .. ".effect")
  local all = combinations(effect.Keys, dofile(workload.folder .. "/luafx.lua").domains)
  assert(#all == workload.combinations, "wrong count of combinations for " .. workload.name)

  local glslc = workloads.GLSLC
  for _, name in ipairs(sorted_names(effect.Defines)) do
    glslc = glslc .. define_option(name, effect.Defines[name])
  end
  local lines = { "rule glslc", ("  command = %s $includes $keys $in -o $out"):format(glslc) }
  for _, stage in ipairs(workloads.STAGES) do
    -- The shaders have no #version, as their engines put one in front.
    local wrapper, shader = "wrapper." .. stage.extension, effect[stage.field]
    local text = ("#version %s\n#include <project/%s>\n"):format(effect.Version or "450", shader)
    shell.write(folder .. "/" .. wrapper, text)
    for index, options in ipairs(all) do
      table.insert(lines, ("build out/%d.%s.spv: glslc %s"):format(index, stage.extension, wrapper))
      table.insert(lines, "  includes = -I . -I project/" .. (shader:match("(.*)/") or ""))
      table.insert(lines, "  keys =" .. options)
    end
  end
  shell.write(folder .. "/build.ninja", table.concat(lines, "\n") .. "\n")
  -- Through a link, the project's path needs no escaping for Ninja.
  shell.output(("ln -s %s %s/project"):format(shell.quote(workload.folder), shell.quote(folder)))

  return { folder = folder, command = "ninja -j " .. shell.cores(), reset = "rm -rf out" }
end

return everyday
