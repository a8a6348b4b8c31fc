--- The oracle peer: the fastest that existing tools can be. It is told the distinct preprocessed
--- texts for free, and compiles them in one glslc process a core. For a text platform it is also
--- told which modules are distinct, and runs one spirv-cross for each.
local shell = require("tools.benchmark.shell")
local workloads = require("tools.benchmark.workloads")

local oracle = {}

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

---@param workload bench.Workload
---@param folder string empty
---@param platform string?
---@return bench.Job
function oracle.prepare(workload, folder, platform)
  local options = { keep_dead_code = true, limit = 100000 }
  local expansion = require("luafx").expand(workload.path, options)
  assert(expansion, "luafx cannot expand " .. workload.path)

  local cores = math.min(shell.cores(), workload.texts.vertex + workload.texts.fragment)
  local shares = {}
  for core = 1, cores do
    shares[core] = { bytes = 0, folder = ("%s/core%d"):format(folder, core) }
    shell.empty_folder(shares[core].folder)
  end

  for _, stage in ipairs(workloads.STAGES) do
    local variants, expected = expansion.stages[stage.name].variants, workload.texts[stage.name]
    if #variants ~= expected then
      error(("%s has %d %s texts, not %d"):format(workload.name, #variants, stage.name, expected))
    end
    for index, variant in ipairs(variants) do
      -- Each text goes to the lightest share, so that no core waits for another.
      table.sort(shares, function(a, b)
        return a.bytes < b.bytes
      end)
      local share, text = shares[1], variant:source()
      shell.write(("%s/%d.%s"):format(share.folder, index, stage.extension), text)
      share.bytes = share.bytes + #text
    end
  end

  local compile = shell.quote(('cd "$0" && exec %s -c *'):format(workloads.GLSLC))
  local job = {
    folder = folder,
    command = ("echo core* | xargs -n 1 -P %d sh -c %s"):format(cores, compile),
    reset = "find . -name '*.spv' -delete",
  }
  return CROSS_OPTIONS[platform] and then_translate(job, platform --[[@as string]]) or job
end

return oracle
