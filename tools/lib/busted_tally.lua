--- A busted helper that writes "PASSED FAILED SKIPPED" to the file named by $LUAFX_TALLY,
--- whatever the output format. A run that does not reach its end writes nothing. It also adds
--- "NAME: REASON" for each skipped spec to the file named by $LUAFX_SKIPS, if that is set.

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

busted.subscribe({ "pending" }, function(element, _, reason)
  local name, parent = element.name, busted.parent(element)
  while parent and parent.name do
    name, parent = parent.name .. " " .. name, busted.parent(parent)
  end
  local file <close> = assert(io.open(os.getenv("LUAFX_SKIPS") or "/dev/null", "a"))
  file:write((("%s: %s"):format(name, reason):gsub("\n", " ")) .. "\n")
  return nil, true
end)

busted.subscribe({ "exit" }, function()
  local file <close> = assert(io.open(assert(os.getenv("LUAFX_TALLY")), "w"))
  file:write(("%d %d %d\n"):format(counts.success, counts.fault, counts.pending))
  return nil, true
end)
