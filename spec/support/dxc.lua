--- Microsoft's DXC as the judge of HLSL. tools/dxc runs it under wine, so its specs are #heavy.
--- A call takes a second, and 50 ms more for each distinct text: give it many programs at once.
local dxc_listing = require("spec.support.dxc_listing")
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local tables = require("luafx.util.tables")

local dxc = {}

dxc.PATH = assert(files.real_path("tools/dxc"))

local COMMAND = folder.quote(dxc.PATH)
local PROFILES = { vertex = "vs_6_0", fragment = "ps_6_0", compute = "cs_6_0" }

--- Gives for each job { output = } or { complaint = }. A job has `text`, `stage`, and perhaps
--- `arguments` and an `entry`. The output is a listing, or with -spirv a module.
function dxc.compile(jobs)
  local scratch <close> = folder.new()
  local script, results, known = {}, {}, {}
  for index, job in ipairs(jobs) do
    local arguments = ("-T %s -E %s -HV 2018 %s"):format(
      PROFILES[job.stage],
      job.entry or "main",
      job.arguments or ""
    )
    local key = arguments .. job.text
    if not known[key] then
      known[key] = { path = index .. ".hlsl" }
      scratch:write(known[key].path, job.text)
      table.insert(script, ("%s %s\n"):format(known[key].path, arguments))
    end
    results[index] = known[key]
  end
  scratch:write("script", table.concat(script))
  local run = scratch:shell(COMMAND .. " <script")
  local _, answers = run.out:gsub("\n", "")
  assert(run.status == 0 and answers == #script, "DXC did not finish: " .. run.err)
  for _, result in pairs(known) do
    result.output = scratch:read(result.path .. ".out")
    result.complaint = not result.output and assert(scratch:read(result.path .. ".log")) or nil
  end
  return results
end

--- For each program, what DXC has against it, or "". Each stage must compile and validate, and the
--- stages' signatures must match. The reflection of one from platforms.program must be DXC's.
--- A stage may be DXIL already.
function dxc.complaints(programs, arguments)
  local jobs, complaints = {}, {}
  for _, program in ipairs(programs) do
    for stage, text in tables.sorted(program) do
      table.insert(jobs, { stage = stage, text = text, arguments = arguments })
    end
  end
  local results, taken = dxc.compile(jobs), 0
  for index, program in ipairs(programs) do
    local listings, complaint = {}, nil
    for stage, text in tables.sorted(program) do
      taken = taken + 1
      local fault = results[taken].complaint
      listings[stage] = not fault and dxc_listing.read(results[taken].output) or nil
      if not fault and program.resources then
        fault = dxc_listing.difference(listings[stage], stage, program.resources[stage])
      end
      complaint = complaint or fault and fault .. "\n" .. (text:find("^DXBC") and "" or text)
    end
    if not complaint and program.vertex and program.fragment then
      complaint = dxc_listing.mismatch(listings.vertex, listings.fragment)
    end
    complaints[index] = complaint or ""
  end
  return complaints
end

--- As the other judges: "" if all pass, else the first complaint.
function dxc.judge(programs)
  for _, complaint in ipairs(dxc.complaints(programs)) do
    if complaint ~= "" then return complaint end
  end
  return ""
end

local RANGES = { t = "SRV(t", u = "UAV(u", b = "CBV(b", s = "Sampler(s" }

--- A root signature in HLSL's words, with a table for each of the runtime's ranges.
function dxc.root_signature(ranges)
  local parameters = {}
  for index, it in ipairs(ranges) do
    local place = ("%d, space = %d"):format(it.number, it.space)
    local count = it.count < 0 and "unbounded" or it.count
    local opening = it.kind == "root_constants"
        and ("RootConstants(num32BitConstants = %d, b%s"):format(count, place)
      or ("DescriptorTable(%s%s, numDescriptors = %s)"):format(RANGES[it.kind], place, count)
    parameters[index] = ("%s, visibility = SHADER_VISIBILITY_%s)"):format(
      opening,
      it.visibility:upper()
    )
  end
  return table.concat(parameters, ", ")
end

--- A job that DXC refuses unless the root signature covers all that the shader binds.
function dxc.against_root_signature(stage, text, ranges)
  local defined = ('#define SIGNATURE "%s"\n'):format(dxc.root_signature(ranges))
  return { stage = stage, text = defined .. text, arguments = "-rootsig-define SIGNATURE" }
end

local REGISTERS =
  { uniform_block = { "b" }, sampler = { "t", "s" }, texture = { "t" }, sampler_state = { "s" } }

--- Binds each register that Direct3D's reflection names to where Vulkan's has that resource.
local function as_vulkan(stage, direct3d, vulkan)
  local arguments = { "-spirv -fvk-use-dx-layout -O0" }
  for _, own in ipairs(direct3d.reflection.resources) do
    for _, other in ipairs(vulkan.reflection.resources) do
      for _, letter in ipairs(own.name == other.name and REGISTERS[own.kind] or {}) do
        local binding = "-fvk-bind-register %s%d 0 %d %d"
        table.insert(arguments, binding:format(letter, own.slot, other.slot, other.set))
      end
    end
  end
  -- Direct3D joins attributes and varyings by semantic, and Vulkan by location.
  local text = direct3d.code:gsub("struct SPIRV_Cross_Input\n%b{}", function(inputs)
    for _, it in ipairs(stage == "vertex" and vulkan.reflection.resources or {}) do
      local located = ("\n[[vk::location(%d)]] %%1"):format(it.slot)
      if it.kind == "input" then
        inputs = inputs:gsub("\n +([^\n]* : " .. it.name .. ";)", located)
      end
    end
    return inputs
  end)
  text = text:gsub("\n +([^\n]* : TEXCOORD(%d+);)", "\n[[vk::location(%2)]] %1")
  return { stage = stage, text = text, arguments = table.concat(arguments, " ") }
end

--- SPIR-V from Direct3D's code, to run in place of Vulkan's. Each of `pairs` has a `stage`, and the
--- hits `direct3d` and `vulkan`. `flips` says that the two platforms' code differs in the sign of y.
function dxc.to_vulkan(pairs, flips)
  local jobs, modules = {}, {}
  for index, pair in ipairs(pairs) do
    jobs[index] = as_vulkan(pair.stage, pair.direct3d, pair.vulkan)
    if flips and pair.stage == "vertex" then
      jobs[index].arguments = jobs[index].arguments .. " -fvk-invert-y"
    end
  end
  for index, result in ipairs(dxc.compile(jobs)) do
    modules[index] = result.output or error(result.complaint .. jobs[index].text)
  end
  return modules
end

return dxc
