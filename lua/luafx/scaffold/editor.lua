--- The files with which lua-language-server completes fields and underlines mistakes.
local json = require("luafx.util.json")

local editor = { FOLDER = ".luafx/annotations" }

---@alias lfx.NewFile { path: string, text: string }

--- With paths from the folder that holds them.
---@return lfx.NewFile[]
function editor.annotations()
  local fields = require("luafx.schema.annotations").of({
    require("luafx.schema.effect").FIELDS,
    require("luafx.schema.project").FIELDS,
    require("luafx.schema.recipe").FIELDS,
  })
  return {
    { path = "api.lua", text = require("luafx.annotated.api") },
    { path = "domains.lua", text = require("luafx.annotated.domains") },
    { path = "fields.lua", text = fields },
  }
end

--- With paths from the project's root.
---@return lfx.NewFile[]
function editor.settings()
  local associations = { ["*.effect"] = "lua" }
  local server = {
    ["files.associations"] = associations,
    ["runtime.version"] = "Lua 5.4",
    ["workspace.checkThirdParty"] = false,
    ["workspace.library"] = { editor.FOLDER },
  }
  return {
    { path = ".luarc.json", text = json.encode(server) .. "\n" },
    {
      path = ".vscode/settings.json",
      text = json.encode({ ["files.associations"] = associations }) .. "\n",
    },
  }
end

return editor
