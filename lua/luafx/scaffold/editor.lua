--- The files with which lua-language-server completes fields and underlines mistakes.
local API = require("luafx.annotated.api")
local DOMAINS = require("luafx.annotated.domains")
local annotations = require("luafx.schema.annotations")
local effect_schema = require("luafx.schema.effect")
local json = require("luafx.util.json")
local project_schema = require("luafx.schema.project")
local recipe_schema = require("luafx.schema.recipe")

local editor = { FOLDER = ".luafx/annotations" }

---@alias lfx.NewFile { path: string, text: string }

--- With paths from the folder that holds them.
---@return lfx.NewFile[]
function editor.annotations()
  local fields = annotations.of({
    effect_schema.FIELDS,
    project_schema.FIELDS,
    recipe_schema.FIELDS,
  })
  return {
    { path = "api.lua", text = API },
    { path = "domains.lua", text = DOMAINS },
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
