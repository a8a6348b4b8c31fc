local folder = require("spec.support.folder")
local loading = require("spec.support.loading")
local logs = require("luafx.log")
local recipes = require("luafx.project.recipe")
local targets = require("luafx.project.targets")

local fields, refuses = loading.fields, loading.refuses
local EFFECT = loading.effect()

describe("a project", function()
  it("builds every effect below its root, but for output and dot folders", function()
    local how = {}
    function how.prepare(at)
      at:shell("ln -s .. m/up")
    end
    local loaded = loading.project({
      ["m/é b.v2.effect"] = EFFECT,
      ["m/out/c.effect"] = EFFECT,
      ["m.effect"] = EFFECT,
      ["base.effect"] = "{}",
      ["out/x.effect"] = "broken",
      [".git/x.effect"] = "broken",
      ["m/.#x.effect"] = "broken",
    }, how)
    assert.equal("", loaded.said)
    assert.same({ "m", "m/out/c", "m/é b.v2" }, loading.names(loaded.targets))
    assert.equal(loaded.root .. "/out", loaded.project.output)
  end)

  it("builds the folders, files and patterns in `effects`", function()
    local contents = { ["luafx.lua"] = "{ effects = { 'm', 'n/y.fx', 'n/z*', './m/a.effect' } }" }
    for _, path in ipairs({ "m/a.effect", "n/x.effect", "n/y.fx", "n/z1.effect" }) do
      contents[path] = EFFECT
    end
    assert.same({ "m/a", "n/y", "n/z1" }, loading.names(loading.project(contents).targets))
  end)

  it("refuses effects that are missing, outside it, or of one name", function()
    local function listing(list)
      local contents = { ["p/luafx.lua"] = "{ effects = { " .. list .. " } }" }
      contents["p/main/a.effect"], contents["p/main/a.fx"] = EFFECT, EFFECT
      return fields("", contents, { path = "p" })
    end
    refuses(listing("'mian'"), "luafx.lua:1:15: error:", "did you mean 'main'?")
    refuses(listing("'../x.effect'"), "is outside the project")
    refuses(listing("'main', 'main/a.fx'"), "would both be the effect 'main/a'")
    refuses(loading.project({}), "there are no effects to build")
    refuses(loading.project({}, { path = "none" }), "there is no file or folder")
  end)

  it("is found above one effect file, from any working folder", function()
    local at <close> = folder.new({
      ["luafx.lua"] = "{}",
      ["m/n/lit.fx"] = EFFECT,
      ["open.lua"] = [[local p = require("luafx.project").open(..., require("luafx.log").new())
        io.write(p.root, " ", p.output, " ", p.effect_names[p.effect_files[1]  ])]],
    })
    assert.equal(". out/m/n/lit m/n/lit", at:luafx("run", "open.lua", "./m/n/lit.fx").out)
    local inside = at:shell('cd m/n && "$LUAFX" run ../../open.lua lit.fx')
    assert.equal("../.. ../../out/m/n/lit m/n/lit", inside.out)
    refuses(loading.project({ ["b.fx"] = "{}" }, { path = "b.fx" }), "only a base for others")
  end)

  it("gives keys to every effect, whose own keys and defines win", function()
    local contents = { ["luafx.lua"] = "{ keys = { A = true, B = true, C = true } }" }
    local target = loading.target("Keys = { B = 2 }, Defines = { C = 1 }", contents)
    assert.same({ "A", "B" }, loading.names(target.keys))
    assert.equal("number", target.keys[2].kind)
  end)

  it("checks its project file", function()
    local function file(text)
      return fields("", { ["luafx.lua"] = text })
    end
    assert.same({ blocks = { C = 0 } }, file("{ slots = { blocks = { C = 0 } } }").project.slots)
    refuses(file("{\n include_dir = {} }"), "luafx.lua:2:2: error:", "'include_dirs'?")
    refuses(file("{ include_dirs = { 'none' } }"), "there is no folder 'none'")
    refuses(file("{ platforms = { 'vulcan' } }"), "did you mean 'vulkan'?")
    refuses(file("{ slots = { blocks = { C = -1 } } }"), "slots.blocks.C must be a whole number")
    refuses(file("\nlocal x = nil + 1"), "luafx.lua:2: error: attempt to perform arithmetic")
    refuses(file("require('nothing')"), "luafx.lua:1: error: there is no module 'nothing'")
    refuses(file("assert(require('luafx').read('no.txt'))"), ":1: error: cannot read 'no.txt'")
  end)

  it("gives its scripts require, read and glob from its root", function()
    local loaded = fields("", {
      ["luafx.lua"] = "return { defines = { SCENES = require('tools.scenes') } }",
      ["tools/scenes.lua"] = [[local luafx, text = require("luafx"), type(os.time)
        for _, path in ipairs(luafx.glob("levels/**/?.txt")) do
          text = text .. " " .. path .. "=" .. luafx.read(path)
        end
        return text]],
      ["levels/b.txt"] = "1",
      ["levels/a/é.txt"] = "2",
      ["levels/long.txt"] = "3",
    })
    assert.equal("function levels/a/é.txt=2 levels/b.txt=1", loading.defines(loaded.target).SCENES)
  end)
end)

describe("a recipe", function()
  local function with(text, contents, platform)
    contents = contents or {}
    contents["luafx.lua"] = contents["luafx.lua"] or "{ platforms = { 'r/p.lua' } }"
    contents["r/p.lua"] = text
    return fields("", contents, { platform = platform })
  end

  it("merges over those that it extends", function()
    local recipe =
      with("{ extends = 'q.lua', options = { b = 2 }, rewrites = { {} }, finish = false }", {
        ["r/q.lua"] = [[{ extends = "vulkan", options = { a = 1, b = 1 },
        rewrites = { "vertex_id" }, limits = { outputs = 1 }, finish = print, write = print,
        flip_y = true }]],
      }).recipe
    assert.same({ "vulkan", "q", "p" }, recipe.lineage)
    assert.same(
      { "p", "spirv", true, false },
      { recipe.name, recipe.language, recipe.flip_y, recipe.finish }
    )
    assert.same(
      { 1, 2, { "vertex_id", {} } },
      { recipe.options.a, recipe.options.b, recipe.rewrites }
    )
    assert.same({ 16, 1 }, { recipe.limits.attributes, recipe.limits.outputs })
    assert.equal(
      8,
      recipes.load(require("luafx.project").empty("."), "vulkan", logs.new()).limits.outputs
    )
  end)

  it("may extend the built-in one of its own name", function()
    local contents = { ["luafx.lua"] = "{ platforms = { 'vulkan.lua' } }" }
    contents["vulkan.lua"] = "{ extends = 'vulkan', optimize = true }"
    assert.is_true(fields("", contents).recipe.optimize)
  end)

  it("excludes effects, folders and patterns", function()
    local contents = {}
    for _, name in ipairs({ "m/a", "m2/a", "n/hi_a", "n/lo_a" }) do
      contents[name .. ".effect"] = EFFECT
    end
    local loaded =
      with("{ extends = 'vulkan', exclude = { 'x', 'm', '**/hi_*', 'm2/b' } }", contents)
    assert.same({ "m2/a", "n/lo_a" }, loading.names(loaded.targets))
    loading.says(loaded, "warning: 'm2/b' matches no effect")
    assert.equal(1, #loaded.log.items)
  end)

  it("is checked", function()
    refuses(with("{ extends = 'vulkan',\nflipY = true }"), "r/p.lua:2:1: error:", "'flip_y'?")
    refuses(with("{ extends = 'vulkan', optimize = 'yes' }"), 'must be a boolean, not "yes"')
    refuses(with("{ extends = 'vulcan' }"), "r/p.lua:1:13: error: there is no platform 'vulcan'")
    refuses(with("{ extends = 'q.lua' }", { ["r/q.lua"] = "{ extends = 'p' }" }), "p -> q -> p")
    refuses(with("{}"), "names no language")
    refuses(with("{ extends = 'vulkan', limits = { sampler = 1 } }"), "p.lua:1:34:", "'samplers'?")
    refuses(with("{ extends = 'metal', options = { iphone = true } }"), "no option 'iphone'")
    refuses(with("{ extends = 'metal', finish = print, options = { verison = 1 } }"), "'version'?")
    refuses(with("{ extends = 'vulkan', options = { vulkan = '1.4' } }"), 'or "1.3", not "1.4"')
    refuses(
      with("{}", nil, "amiga"),
      "luafx: error: there is no platform 'amiga'",
      "the platforms are"
    )
  end)
end)

describe("targets.single", function()
  it("fixes each key at its value", function()
    local at <close> = folder.new({ ["a.frag"] = "" })
    local log = logs.new()
    local recipe = recipes.load(require("luafx.project").empty("."), "vulkan", log)
    local shader = { file = at:path("a.frag"), stage = "fragment", keys = { A = false, N = 4 } }
    local keys = targets.single(shader, recipe, log).keys
    assert.same({ { false, true }, 1, { 4 } }, { keys[1].values, keys[1].built, keys[2].values })
    shader.stage = "pixel"
    assert.is_nil(targets.single(shader, recipe, log))
    assert.equal(
      'stage must be "vertex", "fragment", "compute", "tess_control", "tess_evaluation", '
        .. '"geometry", "task", "mesh", "ray_generation", "intersection", "any_hit", '
        .. '"closest_hit", "miss" or "callable", not "pixel"',
      log.items[1].message
    )
  end)
end)
