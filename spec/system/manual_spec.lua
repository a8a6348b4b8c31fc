local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local luafx = require("luafx")
local manual = require("spec.support.manual")

local function read(page)
  return assert(files.read_text(page))
end

-- stylua: ignore
local PAGES_WITH_EXAMPLES = {
  "first-effect", "shaders", "variants", "warnings", "usage-lists", "explain", "report",
  "commands", "lua-api", "export", "hlsl",
}

describe("the manual", function()
  for _, name in ipairs(PAGES_WITH_EXAMPLES) do
    it(("has examples in %s.md that print what it says #slow"):format(name), function()
      local at <close> = folder.new()
      if name ~= "first-effect" then at:luafx("init") end
      local runs = manual.run("docs/" .. name .. ".md", at)
      assert.is_true(#runs > 0)
      for _, run in ipairs(runs) do
        local printed = manual.without_measures(run.printed)
        assert.equal(manual.without_measures(run.promised), printed, run.command)
      end
    end)
  end

  it("lists every command, and every option of build", function()
    local at <close>, page = folder.new(), read("docs/commands.md")
    local commands = at:luafx("--help").out:match("Commands:(.-)\n\n")
    assert.matches("\n   build ", commands)
    for name in commands:gmatch("\n   (%l+)") do
      assert.matches("\n| `" .. name .. " ", page, 1, true)
    end
    for option in at:luafx("build", "--help").out:gmatch("%-%-[%l-]+") do
      assert.matches(option, page, 1, true)
    end
  end)

  it("names every call of the API, and every folder of the code", function()
    for name, call in pairs(luafx) do
      if type(call) == "function" then
        assert.matches("\n## [^\n]*" .. name, read("docs/lua-api.md"))
      end
    end
    local page = read("docs/code.md")
    for _, pattern in ipairs({ "core/*/*", "lua/luafx/*/*" }) do
      for _, path in ipairs(luafx.glob(pattern)) do
        assert.matches("`" .. path:match(".*/") .. "`", page, 1, true)
      end
    end
    for path in page:gmatch("`(%l+/[%w_/.]*)`") do
      assert(files.kind(path), "there is no " .. path)
    end
  end)

  it("has no broken links", function()
    local paths = require("luafx.util.paths")
    for _, page in
      ipairs(require("luafx.util.tables").joined(luafx.glob("*.md"), luafx.glob("docs/*.md")))
    do
      local prose = read(page):gsub("\n```.-\n```", "")
      for file, anchor in prose:gmatch("%]%(([%w_./-]*)#?([%w_-]*)%)") do
        local target = file == "" and page or paths.join(paths.folder(page), file)
        assert(files.kind(target), ("%s links to %s"):format(page, target))
        local is_found = anchor == ""
        for heading in (is_found and "" or "\n" .. read(target)):gmatch("\n#+ ([^\n]*)") do
          is_found = is_found or heading:lower():gsub("[^%w_ -]", ""):gsub(" ", "-") == anchor
        end
        assert(is_found, ("%s links to %s#%s"):format(page, target, anchor))
      end
    end
  end)
end)
