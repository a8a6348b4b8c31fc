--- The manual's tables of fields. A spec holds the pages in docs/ to these.
local warnings = require("luafx.schema.warnings")

local reference = {}

--- A record's fields as a Markdown table.
---@param record lfx.Type
---@param elsewhere table<string, true>? the fields that another page has
---@return string
function reference.table(record, elsewhere)
  local rows = { "| Field | Takes | Meaning |", "| --- | --- | --- |" }
  for _, field in ipairs(record.fields) do
    if not (elsewhere and elsewhere[field.name]) then
      table.insert(rows, ("| `%s` | %s | %s |"):format(field.name, field.type.words, field.doc))
    end
  end
  return table.concat(rows, "\n")
end

---@return string
function reference.warnings()
  local rows = { "| Name | Cause |", "| --- | --- |" }
  for _, warning in ipairs(warnings.ALL) do
    table.insert(rows, ("| `%s` | %s |"):format(warning[1], warning[2]))
  end
  return table.concat(rows, "\n")
end

return reference
