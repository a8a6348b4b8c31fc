local loading = require("spec.support.loading")

local fields, refuses, target_of = loading.fields, loading.refuses, loading.target

local function file(text)
  return loading.project({ ["x.effect"] = text })
end

describe("an effect file", function()
  it("may be a bare table, after comments", function()
    local loaded = file("-- caf\233\n--[==[ { ]==]\n" .. loading.effect())
    assert.equal("", loaded.said)
    assert.same(
      { "x", "450", 1024 },
      { loaded.target.name, loaded.target.version, loaded.target.limit }
    )
  end)

  it("is told to add return after a statement", function()
    for _, statement in ipairs({ "local n = 4", "local n = math.abs", 'local m = require "m"' }) do
      refuses(file(statement .. "\n" .. loading.effect()), "x.effect:2:1: error:", "add 'return'")
    end
    refuses(file("local t = {}"), "must return a table, but it returns nothing")
    refuses(file(""), "must return a table")
  end)

  it("has the same places with a byte-order mark and CRLF", function()
    local text = loading.effect("\n  Kyes = {},")
    refuses(file(text), "x.effect:3:3: error:")
    assert.equal(file(text).said, file("\u{FEFF}" .. text:gsub("\n", "\r\n")).said)
  end)

  it("names UTF-16", function()
    refuses(file("\255\254{\0}\0"), "x.effect: error:", "UTF-16")
  end)

  it("reports an unknown field at its line, with the nearest name", function()
    local expected = [[
x.effect:2:3: error: unknown field 'RenderState'
    2 |   RenderState = {},
      |   ^~~~~~~~~~~
  help: did you mean 'RenderStates'?
]]
    assert.equal(expected, fields("  RenderState = {},").said)
    refuses(fields("vertexShaderPath = 'a'"), "did you mean 'VertexShader'?")
    refuses(fields("PixelShader = 'a'"), "did you mean 'FragmentShader'?")
    refuses(fields("DepthTesting = true"), "put it inside 'RenderStates'")
    refuses(fields("Zebra = 1"), "the fields are Extends, ")
    refuses(file("{ VertexShader = {\n['Flie'] = 'a' } }"), ":2:2:", "in VertexShader", "'File'?")
  end)

  it("finds the place of a field through variables, strings and functions", function()
    local text = [==[
local keys = {
  A = true, --[[ B = 1 ]] S = { "}", '\'{', [[B = ]] },
  B = "text",
}
local effect = { Constraints = { function(k) local a, b = 1, 2 if a then return b end end,
  7 }, Keys = keys }
effect.Limt = 3
return effect]==]
    refuses(
      file(text),
      ":3:7: error: Keys.B must be",
      ":6:3: error: Constraints[2]",
      ":7:8: error:"
    )
  end)

  it("reports all its faults, and those of other effects, in one run", function()
    local loaded = fields("Limit = 0,\nKeys = { true, ['a b'] = 1 }", {
      ["y.effect"] = "{ Limit = }",
      ["z.effect"] = loading.effect(),
    })
    loading.says(
      loaded,
      "Limit must be a whole number",
      "true in Keys has no name",
      "'a b' in Keys"
    )
    loading.says(loaded, "y.effect:1: error: unexpected symbol")
    assert.same({ "z" }, loading.names(loaded.targets))
  end)

  it("explains common slips in Lua", function()
    refuses(fields("Limit = 1\nKeys = {}"), "x.effect:3:", "comma")
    refuses(fields("Keys = { A = True }"), "x.effect:2: error: 'True' is not defined", "true?")
    refuses(fields("RenderStates = { Cull = Back }"), 'as "Back"')
    refuses(fields("Exclusive = { 'A', 'B' }"), "a list goes in braces")
    refuses(fields("Constraints = function() end"), "a list goes in braces")
    loading.says(fields("Keys = {},\nKeys = {}"), "x.effect:3:1: warning: Keys is set twice")
  end)

  it("takes backslashes in paths, and explains those that Lua ate", function()
    local shader = { ["Shaders/Vertex/a.shader"] = "" }
    local function named(path)
      shader["x.effect"] = '{ VertexShader = "' .. path .. '" }'
      return loading.project(shader)
    end
    local stage = loading.pass(named([[Shaders\\Vertex\\a.shader]]).target).stages.vertex
    assert.equal("Shaders/Vertex/a.shader", stage.spelled)
    refuses(named([[shaders\vertex\fog.vert]]), "x.effect:1:18:", "Lua ate the backslashes")
    refuses(named([[Shaders\Vertex\a.shader]]), "x.effect:1:", 'write paths with "/"')
    refuses(named("shaders/vertex/A.shader"), "the real name is 'Shaders/Vertex/a.shader'")
    refuses(named("Shaders/Vertex/a.shadre"), "did you mean 'Shaders/Vertex/a.shader'?")
    refuses(named("Shaders"), "is a folder")
  end)

  it("finds files beside itself, then in include_dirs, then from the root", function()
    local loaded = loading.project({
      ["luafx.lua"] = "{ include_dirs = { 'inc' } }",
      ["m/x.effect"] = loading.effect("Compose = { Surface = 's.glsl' }"),
      ["m/a.vert"] = "",
      ["inc/a.vert"] = "",
      ["inc/a.frag"] = "",
      ["s.glsl"] = "",
    })
    local stages, root = loading.pass(loaded.target).stages, loaded.root
    assert.equal(root .. "/m/a.vert", stages.vertex.file)
    assert.equal(root .. "/inc/a.frag", stages.fragment.file)
    assert.same({ Surface = root .. "/s.glsl" }, loaded.target.compose)
    assert.same({ root .. "/inc", root }, loaded.target.search_folders)
  end)

  it("keeps a compute shader alone", function()
    refuses(fields("ComputeShader = 'a.vert'"), "ComputeShader cannot be in one effect with")
    assert.truthy(loading.pass(file("{ ComputeShader = 'a.vert' }").target).stages.compute)
  end)

  it("checks its Version", function()
    assert.equal("310 es", target_of("Version = '310 es'").version)
    assert.equal("330", target_of("Version = 330").version)
    refuses(fields("Version = 300"), 'did you mean "300 es"?')
  end)
end)

describe("defines", function()
  it("become macro text", function()
    local defines =
      loading.defines(target_of([=[Defines = { ON = true, OFF = false, I = -3, F = 1.0,
      TENTH = 0.1, BIG = 1e20, ["SQ(x)"] = [[(x) * // twice
(x)]] }]=]))
    defines.VULKAN, defines.LUAFX_VERTEX, defines.LUAFX_PLATFORM_VULKAN = nil, nil, nil
    local expected = { ON = "1", OFF = false, I = "-3", F = "1.0", TENTH = "0.1", BIG = "1e+20" }
    expected["SQ(x)"] = "(x) *  (x)"
    assert.same(expected, defines)
    refuses(fields("Defines = { X = 1 / 0 }"), "Defines.X must be")
  end)

  it("apply in the order project, effect, stage, recipe", function()
    local target = loading.project({
      ["luafx.lua"] = [[{ defines = { A = 1, B = 1, C = 1, D = 1, K = 1 },
        platforms = { "my-p.lua" } }]],
      ["my-p.lua"] = "{ extends = 'vulkan', defines = { D = 4, VULKAN = false } }",
      ["x.effect"] = [[{ Defines = { B = 2, C = 2, D = 2 }, Keys = { K = true },
        VertexShader = "a.vert",
        FragmentShader = { File = "a.frag", Entry = "PS", Defines = { C = 3, D = 3 } } }]],
    }).target
    local expected = { A = "1", B = "2", C = "3", D = "4", VULKAN = false, LUAFX_FRAGMENT = "1" }
    expected.LUAFX_PLATFORM_MY_P, expected.LUAFX_PLATFORM_VULKAN = "1", "1"
    assert.same(expected, loading.defines(target, "fragment"))
    assert.equal("2", loading.defines(target, "vertex").C)
    assert.equal("PS", loading.pass(target).stages.fragment.entry)
  end)

  it("cannot share a name with a key of the same file", function()
    refuses(fields("Keys = { A = true }, Defines = { A = 1 }"), "A is both a key and a define")
  end)
end)

describe("Extends", function()
  it("merges tables by key, appends rules and replaces lists", function()
    local loaded = loading.project({
      ["lib/base.effect"] = [[{ FragmentShader = { File = "b.frag", Entry = "PS" }, Limit = 5,
        Keys = { A = true, B = true, C = { 1, 2, 3 } }, Defines = { X = 1, Y = 1 },
        Exclusive = { { "A", "B" } } }]],
      ["lib/b.frag"] = "",
      ["b.frag"] = "",
      ["x.effect"] = [[{ Extends = "lib/base.effect", FragmentShader = { Defines = { Z = 3 } },
        Keys = { C = { 7 } }, Defines = { Y = 2 }, Exclusive = { { "A", "C" } } }]],
    })
    local target = loaded.targets[2]
    local stage, defines = loading.pass(target).stages.fragment, loading.defines(target, "fragment")
    assert.same(
      { loaded.root .. "/lib/b.frag", "PS", 5 },
      { stage.file, stage.entry, target.limit }
    )
    assert.same({ "1", "2", "3" }, { defines.X, defines.Y, defines.Z })
    assert.same({ 7 }, target.keys[3].values)
    assert.same({ A = { 2 }, B = { 2 } }, target.exclusive[1].where)
    assert.same({ A = { 2 }, C = { 1, 2 } }, target.exclusive[2].where)
    assert.same({ 1, 2, 3 }, loaded.targets[1].keys[3].values)
  end)

  it("swaps keys and defines, and the base's rules see the fixed value", function()
    local target = target_of("Extends = 'b.effect', Keys = { N = 2 }, Defines = { A = false }", {
      ["b.effect"] = [[{ Keys = { A = true, B = false, C = false }, Defines = { N = 1 },
        Requires = { B = "A" }, Constraints = { function(k) return k.A or k.C end } }]],
    })
    assert.same({ "B", "C", "N" }, loading.names(target.keys))
    assert.is_nil(loading.defines(target).N)
    assert.same({ { B = { 2 } }, { C = { 1 } } }, target.forbidden)
  end)

  it("refuses a circle, with the chain", function()
    local loaded = fields("Extends = 'd/../y.effect'", {
      ["y.effect"] = "{ Extends = 'x.effect' }",
      ["d/z"] = "",
    })
    refuses(loaded, "y.effect:1:13: error:", "x.effect -> y.effect -> x.effect")
  end)

  it("reports a base's fault once, in the base", function()
    local loaded = fields("Extends = 'b.effect'", {
      ["b.effect"] = "{ Limt = 1 }",
      ["y.effect"] = loading.effect("Extends = 'b.effect'"),
    })
    refuses(loaded, "b.effect:1:3: error:")
    assert.equal(1, #loaded.log.items)
    refuses(fields("Extends = 'nothing.effect'"), "cannot find the effect 'nothing.effect'")
  end)
end)

describe("RenderStates", function()
  local function states(text, base)
    local extends = base and "Extends = 'b.effect', " or ""
    local others = { ["b.effect"] = "{ RenderStates = " .. (base or "{}") .. " }" }
    return loading.pass(target_of(extends .. "RenderStates = " .. text, others)).states[1].value
  end

  it("test and write depth, and cull back faces, by default", function()
    local s = loading.pass(target_of("")).states[1].value
    assert.same({ false, true, true, false }, { s.blend, s.depth_test, s.depth_write, s.stencil })
    assert.same({ 2, 1, 15 }, { s.cull, s.depth_compare, s.color_mask })
  end)

  it("take a switch at its plain meaning", function()
    local meanings = { ["'enable'"] = true, ["'True'"] = true, ["true"] = true }
    meanings["'false'"], meanings["'DISABLE'"], meanings["false"] = false, false, false
    for text, on in pairs(meanings) do
      local s = states(("{ AlphaTransparency = %s, DepthWriting = %s }"):format(text, text))
      assert.same({ on, on }, { s.blend, s.depth_write })
    end
    refuses(
      fields("RenderStates = { DepthTesting = 0 }"),
      '"Enable", "Disable" or a boolean, not 0'
    )
    refuses(fields("RenderStates = { Blend = 'Aditive' }"), 'did you mean "Additive"?')
  end)

  it("have Vulkan's numbers", function()
    local s = states([[{ Blend = { Source = "SourceAlpha", Destination = "one", AlphaOp = "Max" },
      Cull = "Front", DepthCompare = "greater_equal", ColorMask = "RBA",
      Stencil = { Reference = 3, Compare = "NotEqual", Back = { Pass = "DecrementWrap" } } }]])
    assert.same({ source = 6, destination = 1, op = 0 }, s.color_blend)
    assert.same({ source = 6, destination = 1, op = 4 }, s.alpha_blend)
    assert.same({ 1, 6, 13, 3 }, { s.cull, s.depth_compare, s.color_mask, s.stencil_reference })
    assert.same({ compare = 5, fail = 0, depth_fail = 0, pass = 0 }, s.stencil_front)
    assert.same({ compare = 5, fail = 0, depth_fail = 0, pass = 7 }, s.stencil_back)
  end)

  it("let the later file win where a switch and a named value disagree", function()
    assert.is_false(states("{ AlphaTransparency = false }", "{ Blend = 'Additive' }").blend)
    local kept = states("{ AlphaTransparency = true }", "{ Blend = 'Additive' }")
    assert.equal(1, kept.color_blend.destination)
    assert.equal(1, states("{ Cull = 'Front' }", "{ DrawBothTriangleSides = true }").cull)
    local both = "RenderStates = { Cull = 'Back', DrawBothTriangleSides = true }"
    refuses(fields(both), "x.effect:2:18: error: Cull contradicts DrawBothTriangleSides")
  end)

  it("may be a function of the keys, over a base's table", function()
    local cases = loading.pass(
      target_of(
        [[Extends = "b.effect", Keys = { M = { "A", "B", "C" }, UNREAD = true },
        RenderStates = function(k) return { AlphaTransparency = k.M == "B" } end]],
        { ["b.effect"] = "{ RenderStates = { DepthWriting = false } }" }
      )
    ).states
    assert.same({ { M = { 1, 3 } }, { M = { 2 } } }, { cases[1].where, cases[2].where })
    assert.same({ true, false }, { cases[2].value.blend, cases[2].value.depth_write })
    local wrong =
      "Keys = { A = false }, RenderStates = function(k)\nreturn { Cul = k.A or nil } end"
    refuses(fields(wrong), "x.effect:3:10: error: unknown field 'Cul'", "when A=true")
  end)
end)
