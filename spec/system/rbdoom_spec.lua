--- RBDOOM-3-BFG's render programs, which `tools/workloads --engines` fetches. Its engine turns them
--- into GLSL, so many are no valid HLSL. DXC says which are, once their dead code is gone.
local dxc = require("spec.support.dxc")
local files = require("luafx.core.files")
local judges = require("spec.support.judges")
local logs = require("luafx.log")
local luafx = require("luafx")
local projects = require("luafx.project")
local recipes = require("luafx.project.recipe")
local searches = require("luafx.search")
local support = require("spec.support.platforms")
local targets = require("luafx.project.targets")

local STAGES = { vs = "vertex", ps = "fragment" }

local function live_source(shader)
  local log = logs.new()
  local recipe = assert(recipes.load(projects.empty("."), "vulkan", log))
  local search = searches.run({ assert(targets.single(shader, recipe, log)) }, log)[1]
  return not log:failed() and search:source(search.shaders[1], 1) or nil
end

describe("RBDOOM's HLSL #workloads #heavy #slow", function()
  local shaders, is_valid, valid = {}, {}, 0

  lazy_setup(function()
    local root, jobs = os.getenv("LUAFX_WORKLOADS") .. "/rbdoom/src", {}
    for _, name in ipairs(assert(files.list(root))) do
      local shader = { file = root .. "/" .. name, stage = STAGES[name:match("%.(%a+)%.hlsl$")] }
      local text = shader.stage and live_source(shader)
      shaders[#shaders + 1] = text and shader or nil
      -- DXC lacks Direct3D 9's samplers, and crashes on some of the programs that have them.
      if text and not text:find("sampler[2C]") then
        local arguments = "-HV 2016 -Gec"
        table.insert(
          jobs,
          { shader = shader, stage = shader.stage, text = text, arguments = arguments }
        )
      end
    end
    for index, result in ipairs(dxc.compile(jobs)) do
      is_valid[jobs[index].shader], valid = result.output ~= nil, valid + (result.output and 1 or 0)
    end
  end)

  for _, platform in ipairs({ "vulkan", "gles3", "d3d11", "d3d12", "metal" }) do
    it(("builds for %s wherever DXC takes it, and passes the judges"):format(platform), function()
      local programs, refusals = {}, {}
      for _, shader in ipairs(shaders) do
        local built, faults =
          luafx.compile({ file = shader.file, stage = shader.stage, platform = platform })
        programs[#programs + 1] = built and { [shader.stage] = built.code }
        refusals[#refusals + 1] = is_valid[shader] and not built and faults[1].message or nil
      end
      assert.is_true(valid >= 30 and #programs >= valid + 20)
      assert.same({}, refusals)
      if platform:find("^d3d") then return assert.equal("", dxc.judge(programs)) end
      local judge = platform == "gles3" and judges.glslang(programs)
      support.expect_valid(judge or judges.of(platform, programs), pending)
    end)
  end
end)
