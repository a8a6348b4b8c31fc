local files = require("luafx.core.files")
local loading = require("spec.support.loading")
local reference = require("luafx.schema.reference")

local PAGES = {
  ["docs/effects.md"] = {
    effect = { "FIELDS", "STAGE" },
    states = { "FIELDS", "BLEND", "STENCIL" },
  },
  ["docs/projects.md"] = { project = { "FIELDS", "SLOTS" } },
  ["docs/warnings.md"] = { effect = { "BUDGET" }, project = { "BUDGET" } },
}

describe("the manual", function()
  it("has the schemas' tables of fields", function()
    local in_stages = {}
    for name in files.read_text("docs/stages.md"):gmatch("`(%a+Shader)`") do
      in_stages[name] = true
    end
    in_stages.VertexShader, in_stages.FragmentShader, in_stages.ComputeShader = nil, nil, nil
    for page, modules in pairs(PAGES) do
      for module, records in pairs(modules) do
        for _, record in ipairs(records) do
          local rows = reference.table(require("luafx.schema." .. module)[record], in_stages)
          assert(files.read_text(page):find(rows, 1, true), page .. " should have:\n" .. rows)
        end
      end
    end
  end)

  it("has an effect, a project file and a recipe that work together", function()
    local project, recipe =
      files.read_text("docs/projects.md"):match("```lua(.-)```.-```lua(.-)```")
    local effect = files.read_text("docs/effects.md"):match("```lua(.-)```")
    local loaded = loading.project({
      ["luafx.lua"] = project,
      ["recipes/handheld.lua"] = recipe,
      ["materials/lit.effect"] = effect,
      ["materials/ocean.effect"] = effect,
      ["shaders/lit.vert"] = "",
      ["shaders/lit.glsl"] = "",
    }, { platform = "handheld" })
    assert.equal("", loaded.said)
    assert.same({ "materials/lit" }, loading.names(loaded.targets))
    assert.same({ 1, 2 }, loaded.target.keys[3].values)
  end)
end)
