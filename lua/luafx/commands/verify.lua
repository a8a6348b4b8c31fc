--- luafx verify [PATH] [-p PLATFORM]... [-o DIR] [-j N]
local build_command = require("luafx.commands.build")
local progress = require("luafx.log.progress")
local verification = require("luafx.verify")
local wording = require("luafx.log.wording")

local verify = { summary = "Validate built bundles, and check them against direct compiles." }

---@param command table
function verify.declare(command)
  build_command.declare_inputs(command)
end

---@param args table
---@param log lfx.Log
function verify.run(args, log)
  local passed, skipped
  do
    local line <close> = progress.start("verifying")
    passed, skipped = verification.run({
      path = args.path,
      platforms = args.platform,
      include_dirs = args.include_dir,
      output = args.output,
      jobs = args.jobs,
      set = args.set or nil,
      progress = line.update,
    }, log)
  end
  local counted = wording.counted
  for _, v in ipairs(passed) do
    local what = ("%s of %s"):format(counted(v.variants, "variant"), counted(v.effects, "effect"))
    io.stdout:write(("%s: checked %s; no difference\n"):format(v.path, what))
  end
  for _, platform in ipairs(skipped) do
    io.stdout:write(("%s: skipped, since it writes no bundle\n"):format(platform))
  end
end

return verify
