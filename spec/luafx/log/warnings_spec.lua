local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local luafx = require("luafx")
local searching = require("spec.support.searching")
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")

local function shader(condition)
  return ("void main() {\n%s\nint x = 1;\n#endif\n}"):format(condition)
end

--- "name file:line" for each diagnostic.
local function said(sources, fields)
  local _, items = searching.run(sources, fields)
  local list = {}
  for i, d in ipairs(items) do
    list[i] = ("%s %s:%s"):format(d.name or d.severity, d.file, d.line)
  end
  return list, items
end

describe("a warning", function()
  it("names the key that a tested macro nearly is", function()
    local list, items = said(shader("#if defined(SHADOW) || SHADOWS"), "Keys = { SHADOWS = false }")
    assert.same({ "near-miss a.comp:2" }, list)
    assert.equal(13, items[1].column)
    assert.matches("did you mean 'SHADOWS'?", items[1].help, 1, true)
  end)

  it("finds a slip in an include, against the source's own macros and luafx's", function()
    local include = "#define HIGH_QUALITY 1\n#ifdef HIGH_QAULITY\n#endif\n#if LUAFX_COMPTUE\n#endif"
    local list = said({ ["a.comp"] = '#include "b.h"\nvoid main() {}', ["b.h"] = include })
    assert.same({ "near-miss b.h:2", "near-miss b.h:4" }, list)
  end)

  it("leaves alone a name that is far off, declared false, or defined in some branch", function()
    local keys = "Keys = { SHADOWS = false }"
    assert.same({}, (said(shader("#if FOG || SHADOWS"), keys)))
    assert.same(
      {},
      (said(shader("#if SHADOW || SHADOWS"), keys .. ", Defines = { SHADOW = false }"))
    )
    assert.same(
      {},
      (said("#if 0\n#define SHADOW\n#endif\n" .. shader("#if SHADOW || SHADOWS"), keys))
    )
  end)

  it("tells a slip from a sibling", function()
    for _, pair in ipairs({ "FOG FOGG", "A_FOG AFOG", "Fog FOG", "SKIN SKNI", "BLOOM BLOON" }) do
      assert.is_true(spelling.is_slip(pair:match("(%S+) (%S+)")), pair)
    end
    for _, pair in ipairs({ "UV_0 UV_1", "AXIS_X AXIS_Y", "FOG LOG", "TEX TEX2", "A_MIN A_MAX" }) do
      assert.is_false(spelling.is_slip(pair:match("(%S+) (%S+)")), pair)
    end
  end)

  it("says that a choice's values are all 0 until they are defined", function()
    local source, keys = shader("#if MODE == MASK"), 'Keys = { MODE = { "SOLID", "MASK" } }'
    assert.same({ "undefined-value a.comp:2", "undefined-value a.comp:2" }, (said(source, keys)))
    assert.same({}, (said(source, keys .. ", Defines = { SOLID = 0, MASK = 1 }")))
  end)

  it("catches #ifdef on a key that is 0 or 1", function()
    local keys = "Keys = { TONE = { 0, 1 } }"
    for _, test in ipairs({ "#ifdef TONE", "#ifndef TONE", "#if defined(TONE)" }) do
      assert.same({ "always-defined a.comp:2" }, (said(shader(test), keys)))
    end
    assert.same({}, (said(shader("#if defined(TONE) && TONE"), keys)))
    assert.same({}, (said("#ifndef TONE\n#define TONE 0\n#endif\n" .. shader("#if TONE"), keys)))
    assert.same({}, (said(shader("#ifdef TONE"), "Keys = { TONE = { false, 0, 1 } }")))
  end)

  it("points at an effect's key that nothing reads", function()
    local list, items = said(shader("#if 1"), "\nKeys = {\nFOG = false }")
    assert.same({ "unread-key a.effect:3" }, list)
    assert.equal("nothing reads the key FOG", items[1].message)
  end)

  it("spares a key of the project or a base, or that another platform or a state reads", function()
    local sources = { ["a.comp"] = shader("#if defined(LUAFX_PLATFORM_METAL) && D") }
    sources["luafx.lua"] = "return { keys = { A = false } }"
    sources["base.effect"] = "{ Keys = { B = false } }"
    local fields = 'Extends = "base.effect", Keys = { C = false, D = false },'
      .. "RenderStates = function(k) return { DepthTesting = k.C } end"
    assert.same({}, (said(sources, fields)))
  end)

  it("points at the rule that forbids the defaults, or everything", function()
    local source, keys = shader("#if A && B"), "Keys = { A = true, B = false },\n"
    local list, items = said(source, keys .. 'Requires = { A = "B" }')
    assert.same({ "forbidden-defaults a.effect:2" }, list)
    assert.equal("this rule forbids the defaults, A=true B=false", items[1].message)
    local rules = "Constraints = {\nfunction(k) return k.A end,\nfunction(k) return not k.A end }"
    assert.same({ "error a.effect:4" }, (said(source, keys .. rules)))
  end)

  it("says why an OnDemand effect has nothing to build", function()
    local fields = 'Keys = { A = true, B = false }, OnDemand = true,\nRequires = { A = "B" }'
    local list, items = said(shader("#if A && B"), fields)
    assert.same({ "forbidden-defaults a.effect:2", "error a.effect:nil" }, list)
    assert.matches("OnDemand leaves only the defaults", items[2].message)
  end)

  it("has a name that can be silenced, and that the manual lists", function()
    local reference = require("luafx.schema.reference").warnings()
    assert(files.read_text("docs/warnings.md"):find(reference, 1, true), reference)
    local found = {}
    for _, path in ipairs(luafx.glob("lua/**/*.lua")) do
      local text = files.read_text(path)
      for _, pattern in ipairs({ ':warn%(%s*"([%l-]+)"', 'warning = "([%l-]+)"' }) do
        for name in text:gmatch(pattern) do
          found[name] = true
          assert(
            reference:find("`" .. name .. "`", 1, true),
            name .. " is not in schema/warnings.lua"
          )
        end
      end
    end
    assert.is_true(#tables.sorted_keys(found) > 10)
  end)
end)

describe("silencing", function()
  local SOURCE = "#warning old\nlayout(local_size_x = 1) in;\nvoid main() {}"
  local function names(contents)
    local project <close> = folder.new(tables.merged({ ["a.comp"] = SOURCE }, contents))
    local list = {}
    for i, d in ipairs(select(2, luafx.build({ path = project.root }))) do
      list[i] = ("%s %s"):format(d.name or d.help, d.effect or "")
    end
    table.sort(list)
    return list
  end

  it(
    "holds for one effect and those that extend it, not for others with the same shader",
    function()
      local list = names({
        ["a.effect"] = '{ ComputeShader = "a.comp", Limit = 1, Limit = 2,'
          .. 'Silence = { "directive", "set-twice" } }',
        ["b.effect"] = '{ Extends = "a.effect", Keys = { X = false }, Silence = { "unread-key" } }',
        ["c.effect"] = '{ ComputeShader = "a.comp", Keys = { X = false } }',
      })
      assert.same({ "directive c", "unread-key c" }, list)
    end
  )

  it("holds for the whole project", function()
    local list = names({
      ["luafx.lua"] = '{ domains = { Y = { 1 } }, silence = { "directive", "unused-domain" } }',
      ["c.effect"] = '{ ComputeShader = "a.comp", Keys = { X = false } }',
    })
    assert.same({ "unread-key c" }, list)
  end)

  it("refuses a name that is no warning's", function()
    local list =
      names({ ["c.effect"] = '{ ComputeShader = "a.comp", Silence = { "unread-keys" } }' })
    assert.same({ 'did you mean "unread-key"? ' }, list)
  end)
end)

describe("a build that the cache answers", function()
  it("still warns, and follows a change of Silence", function()
    local effect = '{ ComputeShader = "a.comp", Keys = { SHADOWS = false }, Silence = { %s } }'
    local project <close> = folder.new({ ["a.comp"] = shader("#if SHADOW || SHADOWS") })
    for step, silence in ipairs({ '"near-miss"', "", "", '"near-miss"', '"near-miss"', "" }) do
      project:write("a.effect", effect:format(silence))
      local summary, items = luafx.build({ path = project.root })
      assert.equal(step == 1, summary.compilations > 0)
      assert.equal(silence == "" and "near-miss" or nil, items[1] and items[1].name)
    end
  end)
end)

describe("a budget", function()
  local function build(project)
    local summary, items = luafx.build({ path = project.root })
    return summary, items[1] and items[1].message, items[1]
  end
  local function effect(budget)
    return ('{ ComputeShader = "a.comp", Keys = { N = { 1, 2, 3 } },\n%s }'):format(budget or "")
  end
  local SOURCE = "layout(local_size_x = N) in;\nvoid main() {}"

  it("lets an effect reach it, and fails the build one past it", function()
    local project <close> = folder.new({ ["a.comp"] = SOURCE, ["a.effect"] = effect() })
    local bytes = build(project).bytes
    project:write("a.effect", effect(("Budget = { Variants = 3, Bytes = %d }"):format(bytes)))
    assert.truthy(build(project))
    project:write("a.effect", effect(("Budget = { Bytes = %d }"):format(bytes - 1)))
    assert.matches("bytes, which is 1 over its budget", select(2, build(project)))
    project:write("a.effect", effect("Budget = { Variants = 2 }"))
    os.remove(project:path("out/vulkan.fxb"))
    for _ = 1, 2 do
      local summary, message, d = build(project)
      assert.is_nil(summary)
      assert.equal("on vulkan, 'a' has 3 variants, which is 1 over its budget of 2", message)
      assert.equal(2, d.line)
      assert.is_nil(project:read("out/vulkan.fxb"))
    end
  end)

  it("holds the project's effects together", function()
    local project <close> =
      folder.new({ ["a.comp"] = SOURCE, ["a.effect"] = effect(), ["b.effect"] = effect() })
    local bytes = build(project).bytes
    project:write("luafx.lua", ("return { budget = { variants = 6, bytes = %d } }"):format(bytes))
    assert.truthy(build(project))
    project:write("luafx.lua", "return { budget = { variants = 5 } }")
    local _, message, d = build(project)
    assert.equal("on vulkan, the project has 6 variants, which is 1 over its budget of 5", message)
    assert.matches("a (3), b (3)", d.help, 1, true)
    project:write("luafx.lua", ("return { budget = { bytes = %d } }"):format(bytes - 1))
    assert.is_nil((build(project)))
  end)
end)
