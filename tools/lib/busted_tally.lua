--- A busted helper that writes "PASSED FAILED SKIPPED" to the file named by $LUAFX_TALLY,
--- whatever the output format. A run that does not reach its end writes nothing.

local busted = require("busted")

local counts = { success = 0, fault = 0, pending = 0 }

local function count(outcome)
  if counts[outcome] then counts[outcome] = counts[outcome] + 1 end
  return nil, true
end

-- Faults have events of their own because they also happen outside tests, as in a file's setup.
for _, event in ipairs({ "failure", "error" }) do
  busted.subscribe({ event }, function()
    return count("fault")
  end)
end

busted.subscribe({ "test", "end" }, function(_, _, status)
  return count(status)
end)

busted.subscribe({ "exit" }, function()
  local file <close> = assert(io.open(assert(os.getenv("LUAFX_TALLY")), "w"))
  file:write(("%d %d %d\n"):format(counts.success, counts.fault, counts.pending))
  return nil, true
end)
