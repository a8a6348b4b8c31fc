--- The oracle peer: the fastest that existing tools can be. It is told the distinct preprocessed
--- texts for free, and compiles them in one glslc process a core. For a text platform it is also
--- told which modules are distinct, and runs one spirv-cross for each.
local shell = require("tools.benchmark.shell")
local workloads = require("tools.benchmark.workloads")

local oracle = {}

local GLSLC_HLSL = "glslc -x hlsl -fhlsl-offsets -fauto-map-locations"

local CROSS_OPTIONS = {
  gles3 = "--es --version 300",
  d3d11 = "--hlsl --shader-model 50 --hlsl-enable-compat",
  metal = "--msl --msl-version 20100",
}

---@param job bench.Job that compiles
---@param platform string
---@return bench.Job
local function then_translate(job, platform)
  local list = "md5sum core*/*.spv | sort | uniq -w 32 | cut -c 35- >distinct"
  shell.output(("cd %s && %s && %s"):format(shell.quote(job.folder), job.command, list))
  local cross = "xargs -P %d -I @ spirv-cross @ %s --output @.text <distinct"
  job.command = job.command .. " && " .. cross:format(shell.cores(), CROSS_OPTIONS[platform])
  job.reset = "find . '(' -name '*.spv' -o -name '*.text' ')' -delete"
  return job
end

--- glslc refuses WebGL's version and its old qualifiers, so the oracle has them replaced for free.
---@param text string
---@param stage string
---@return string
local function modernized(text, stage)
  if not text:find("^#version 300 es") then return text end
  local words = { attribute = "in", varying = stage == "vertex" and "out" or "in" }
  return (text:gsub("300", "310", 1):gsub("[%w_]+", words))
end

---@param workload bench.Workload
---@param folder string empty
---@param row bench.Row
---@return bench.Job
function oracle.prepare(workload, folder, row)
  local options = { keep_dead_code = true, limit = 100000 }
  local expansion = require("luafx").expand(workload.path, options)
  assert(expansion, "luafx cannot expand " .. workload.path)

  local stages = expansion.stages
  local cores = math.min(shell.cores(), #stages.vertex.variants + #stages.fragment.variants)
  local shares = {}
  for core = 1, cores do
    shares[core] = { bytes = 0, folder = ("%s/core%d"):format(folder, core) }
    shell.empty_folder(shares[core].folder)
  end

  for _, stage in ipairs(workloads.STAGES) do
    local variants = stages[stage.name].variants
    local expected = workload.texts and workload.texts[stage.name]
    if expected and #variants ~= expected then
      error(("%s has %d %s texts, not %d"):format(workload.name, #variants, stage.name, expected))
    end
    for index, variant in ipairs(variants) do
      -- Each text goes to the lightest share, so that no core waits for another.
      table.sort(shares, function(a, b)
        return a.bytes < b.bytes
      end)
      local share, text = shares[1], modernized(variant:source(), stage.name)
      -- One glslc has one name for all its entry points.
      if workload.entries then text = text:gsub(workload.entries[stage.name], "main") end
      shell.write(("%s/%d.%s"):format(share.folder, index, stage.extension), text)
      share.bytes = share.bytes + #text
    end
  end

  local glslc = (workload.entries and GLSLC_HLSL or workloads.GLSLC)
    .. (row.optimize and " -O" or "")
  local compile = shell.quote(('cd "$0" && exec %s -c *'):format(glslc))
  local job = {
    folder = folder,
    command = ("echo core* | xargs -n 1 -P %d sh -c %s"):format(cores, compile),
    reset = "find . -name '*.spv' -delete",
  }
  return CROSS_OPTIONS[row.platform] and then_translate(job, row.platform) or job
end

return oracle
