--- Writes the schemas as annotations for lua-language-server.
local annotations = {}

-- stylua: ignore
local PLAIN = {
  any = "any", boolean = "boolean", ["false"] = "false", string = "string", path = "string",
  number = "number", integer = "integer", switch = 'boolean|"Enable"|"Disable"',
}

--- The server lets a table have more fields than its class. With this, any other field is a
--- mismatch, and its message says so.
local OTHER_FIELDS = '---@field [string] "no such field"'

---@param wanted lfx.Type
---@param records lfx.Type[] gains each record that the type names
---@return string
local function type_text(wanted, records)
  local kind, parts = wanted.kind, {}
  if kind == "record" then
    table.insert(records, wanted)
    return wanted.class --[[@as string]]
  elseif kind == "function" then
    return "(" .. wanted.signature .. ")"
  elseif kind == "list" then
    local item = type_text(wanted.item, records)
    return (item:find("|") and "(%s)[]" or "%s[]"):format(item)
  elseif kind == "map" then
    return ("table<string, %s>"):format(type_text(wanted.item, records))
  end
  for index, name in ipairs(wanted.names or {}) do
    parts[index] = '"' .. name .. '"'
  end
  for index, option in ipairs(wanted.options or {}) do
    parts[index] = type_text(option, records)
  end
  return PLAIN[kind] or table.concat(parts, "|")
end

--- A class for each of these records, and for each that they hold.
---@param roots lfx.Type[]
---@return string
function annotations.of(roots)
  local records, lines, seen = table.move(roots, 1, #roots, 1, {}), { "---@meta" }, {}
  for _, record in ipairs(records) do
    if not seen[record.class] then
      seen[record.class] = true
      table.insert(lines, "\n---@class " .. record.class)
      for _, field in ipairs(record.fields) do
        local doc = field.doc:gsub("%[([^%]]*)%]%b()", "%1")
        table.insert(lines, "--- " .. doc)
        table.insert(lines, ("---@field %s? %s"):format(field.name, type_text(field.type, records)))
      end
      table.insert(lines, OTHER_FIELDS)
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

return annotations
