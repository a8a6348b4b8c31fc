--- Judges results against their goals, and writes them as the lines of a Markdown table.
local report = {}

report.HEADER = [[
| Measure | luafx | Peak memory | Peer | Ratio | Goal | Result |
| --- | ---: | ---: | ---: | ---: | --- | --- |]]

---@param cost bench.Timing|bench.Cost
---@return string
local function amount(cost)
  if not (cost.bytes or cost.seconds) then return "" end
  if cost.bytes then return ("%.0f KB"):format(cost.bytes / 1000) end
  if cost.seconds < 1e-7 then return ("%.1f ns"):format(cost.seconds * 1e9) end
  if cost.seconds < 1e-3 then return ("%.2f us"):format(cost.seconds * 1e6) end
  return (cost.seconds < 1 and "%.3f s" or "%.2f s"):format(cost.seconds)
end

---@param result bench.Result
---@return string line
---@return boolean met whether no goal was missed
function report.line(result)
  local row, luafx, peer = result.row, result.luafx, result.peer
  if result.skipped then
    return ("| `%s` | | | | | | skipped: %s |"):format(row.name, result.skipped), true
  end
  local ratio = peer and (peer.bytes or peer.seconds) / (luafx.bytes or luafx.seconds)
  local goals, met = {}, true
  local function goal(text, holds)
    table.insert(goals, text)
    met = met and holds
  end
  if row.min_ratio then goal(("at least %gx"):format(row.min_ratio), ratio >= row.min_ratio) end
  if row.max_ratio then
    ratio = 1 / ratio
    goal(("at most %gx the peer"):format(row.max_ratio), ratio <= row.max_ratio)
  end
  if row.max_seconds then
    goal(("under %g s"):format(row.max_seconds), luafx.seconds < row.max_seconds)
  end
  if row.max_megabytes then
    goal(("under %g MB"):format(row.max_megabytes), luafx.megabytes < row.max_megabytes)
  end

  local cells = {
    "`" .. row.name .. "`",
    amount(luafx),
    luafx.megabytes and ("%.0f MB"):format(luafx.megabytes) or "",
    peer and amount(peer) or "",
    ratio and ("%.2fx"):format(ratio) or "",
    table.concat(goals, ", "),
    #goals == 0 and "" or met and "met" or "**missed**",
  }
  return "| " .. table.concat(cells, " | ") .. " |", met
end

return report
