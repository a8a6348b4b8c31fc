local folder = require("spec.support.folder")
local json = require("dkjson")
local luafx = require("luafx")

--- On the PATH, or where tools/lint installs it.
local function find_server()
  local search = "command -v lua-language-server || ls $PWD/build/linters/*/bin/lua-language-server"
  local pipe <close> = assert(io.popen(("(%s) 2>/dev/null"):format(search)))
  return pipe:read("l")
end

local MISTAKES = {
  ["typo.effect"] = [[
---@type lfx.EffectFields
return {
  VertexShadr = "a.vert",
  FragmentShader = { File = "a.frag", Entyr = "PS" },
  RenderStates = { Cull = "Sideways", DepthTesting = "Enable" },
  Limit = "many",
  Silence = { "unread-key" },
  Constraints = { function(k) return k.A or k.B == 1 end },
}]],
  ["recipe.lua"] = [[
---@type lfx.RecipeFields
return {
  extend = "gles2",
  domains = { N = require("luafx.domains").range(1, "4") },
  write = function(effects, info)
    info.save(effects[1].name, require("luafx").writer():u32(#effects[1].kyes):result())
  end,
}]],
  ["script.lua"] = [[
local compiled = assert(require("luafx").compile({ file = "a.vert", stage = "vertex" }))
print(compiled.reflection.resources[1].slot)
print(compiled.cod)]],
}

describe("lua-language-server, in a project from luafx init", function()
  it("underlines the mistakes, and nothing else #slow", function()
    local server = find_server()
    if not server then return pending("lua-language-server is not installed; run tools/lint") end
    local at <close> = folder.new(MISTAKES)
    assert.equal(0, at:luafx("init").status)
    -- The library's effects use most fields, and the annotations must be sound themselves.
    for _, path in ipairs(luafx.glob("effects/**/*.effect")) do
      local text = ("\n" .. luafx.read(path)):gsub("\nreturn {", "\n---@type lfx.EffectFields%0")
      at:write(path:gsub("/", "-"), text)
    end
    local check =
      "%s --check %s --checklevel=Warning --check_format=json --logpath log --metapath meta"
    local found = {}
    for _, place in ipairs({ ".", ".luafx/annotations" }) do
      local logs <close> = folder.new()
      logs:shell(check:format(folder.quote(server), folder.quote(at:path(place))))
      for uri, list in pairs(json.decode(logs:read("log/check.json") or "{}")) do
        for _, d in ipairs(list) do
          table.insert(found, ("%s:%d"):format(uri:match("[^/]*$"), d.range.start.line + 1))
        end
      end
    end
    table.sort(found)
    -- stylua: ignore
    assert.same({
      "recipe.lua:3", "recipe.lua:4", "recipe.lua:6", "script.lua:3",
      "typo.effect:3", "typo.effect:4", "typo.effect:5", "typo.effect:6",
    }, found)
  end)
end)
