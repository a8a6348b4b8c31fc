local builts = require("spec.support.builts")
local dkjson = require("dkjson")
local folder = require("spec.support.folder")
local random_builts = require("spec.support.random_builts")

--- The look-up as docs/export.md gives it. `positions` count from 0.
local function look_up(effect, selector, positions)
  local function leaf(diagram)
    while diagram < 0 do
      local node = effect.nodes[-diagram]
      diagram = node.children[positions[node.key] + 1]
    end
    return diagram
  end
  if leaf(effect.allowed) == 0 then return nil end
  for _, read in ipairs(selector.reads) do
    local unbuilt = positions[read.key] >= effect.keys[read.key + 1].built
    if unbuilt and leaf(read.where) == 1 then return nil end
  end
  return leaf(selector.root) > 0 and leaf(selector.root) or nil
end

local function without_defaults(value)
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = key == "default" and #item or without_defaults(item)
  end
  return copy
end

describe("luafx export", function()
  it("writes an index that leads to each request's code, reflection and states", function()
    math.randomseed(5)
    local list = { random_builts.new("a"), builts.lit() }
    local project <close> = folder.new({ ["test.fxb"] = builts.encode(list) })
    assert.same({ status = 0, out = "", err = "" }, project:luafx("export", "test.fxb", "-o", "x"))
    local index = dkjson.decode(project:read("x/index.json"))
    assert.same({ "test", "glsl" }, { index.platform, index.language })
    local hits = 0
    for attempt = 1, 100 do
      local built = list[attempt % 2 + 1]
      local effect, positions, from_zero =
        index.effects[built.name], random_builts.request(built), {}
      for key, position in ipairs(positions) do
        from_zero[key - 1] = position - 1
        assert.equal(built.keys[key].default - 1, effect.keys[key].default)
      end
      local pass, exported = built.techniques[1].passes[1], effect.techniques[1].passes[1]
      assert.same(
        pass.states.values[builts.select(built, pass.states.selector, positions)],
        exported.states.values[look_up(effect, exported.states.selector, from_zero)]
      )
      for name, stage in pairs(pass.stages) do
        local leaf = look_up(effect, exported.stages[name].selector, from_zero)
        assert.equal(builts.select(built, stage.selector, positions), leaf)
        if leaf then
          local found, variant = exported.stages[name].variants[leaf], stage.variants[leaf]
          local reflection = dkjson.decode(project:read("x/" .. found.reflection))
          assert.equal(builts.code(stage, variant), project:read("x/" .. found.code))
          -- JSON rounds the random numbers of initialisers.
          assert.same(without_defaults(variant.reflection), without_defaults(reflection))
          hits = hits + 1
        end
      end
    end
    assert.is_true(hits > 20)
  end)

  it("keeps the variables, techniques, lights, fallback, listed programs and set-ups", function()
    local project <close> = folder.new({
      ["luafx.lua"] = '{ usage = { "game.usage" } }',
      ["game.usage"] = "a WET=true",
      ["a.vert"] = "void main() { gl_Position = vec4(0.0); }",
      ["a.frag"] = [[uniform float gloss, spare; uniform vec3 light_color[2]; uniform sampler2D albedo;
        out vec4 c;
        void main() { c = texture(albedo, vec2(gloss)) + light_color[0].x + light_color[1].x;
        #ifdef WET
          c *= spare;
        #endif
        }]],
      ["plain.effect"] = '{ VertexShader = "a.vert", FragmentShader = "a.frag" }',
      ["a.effect"] = [[{ Extends = "plain.effect", Keys = { WET = false }, Lights = 2,
        Variables = { gloss = 0.125, albedo = { Texture = "stone" } }, Ties = { WET = "rain" },
        Fallback = "plain.effect",
        Techniques = { { Name = "fancy", Priority = -7, MaxPasses = 3, Needs = { Capability = "depth_textures" } } } }]],
      ["forward.layers"] = [[return { { Name = "main", Lights = 4, Keys = { WET = true },
        Effect = "plain.effect", RenderStates = { DepthWriting = false } } }]],
    })
    local run = project:shell('"$LUAFX" build -q && "$LUAFX" export out/vulkan.fxb -o x')
    assert.equal(0, run.status, run.err)
    local index = dkjson.decode(project:read("x/index.json"))
    local effect, layer = index.effects.a, index.setups.forward.layers[1]
    table.sort(effect.variables, function(a, b)
      return a.name < b.name
    end)
    assert.same(
      { { name = "albedo", texture = "stone" }, { name = "gloss", numbers = { 0.125 } } },
      effect.variables
    )
    assert.same(
      { { { key = 0, variable = "rain" } }, 2, "plain" },
      { effect.ties, effect.lights, effect.fallback }
    )
    local t = effect.techniques[1]
    assert.same({ "fancy", -7, 3, { "depth_textures" }, 1, 2, 2, "light_color" }, {
      t.name,
      t.priority,
      t.max_passes,
      t.capabilities,
      t.need,
      t.lights,
      t.passes[1].lights,
      t.passes[1].light_uses[1].name,
    })
    local stage = t.passes[1].stages.fragment
    local wet, dry =
      look_up(effect, stage.selector, { [0] = 1 }), look_up(effect, stage.selector, { [0] = 0 })
    assert.same({ vertex = 0, fragment = wet - 1 }, effect.programs[1].variants)
    assert.same(
      { { "spare" } },
      { stage.variants[dry].unread_uniforms, stage.variants[wet].unread_uniforms }
    )
    assert.equal(3, #effect.loose_uniforms)
    assert.same({ "main", "plain", 4, { WET = "true" }, { "depth_write" }, false }, {
      layer.name,
      layer.effect,
      layer.lights,
      layer.keys,
      layer.replaces,
      layer.states.depth_write,
    })
  end)

  it("writes nothing outside its folder, whatever things are called", function()
    local list = { builts.lit("../../up"), builts.lit("a/../../../b"), builts.lit("index.json/c") }
    local bytes = builts.encode(list, { platform = "../p", language = "x/../../../../y" })
    local project <close> = folder.new({ ["test.fxb"] = bytes })
    assert.equal(0, project:luafx("export", "test.fxb", "-o", "a/b/c/out").status)
    assert.equal("./test.fxb\n", project:shell("find . -type f ! -path './a/b/c/out/*'").out)
    assert.is_table(dkjson.decode(project:read("a/b/c/out/index.json")).effects["../../up"])
  end)

  it("removes the files of an earlier export, and no others", function()
    local project <close> = folder.new({
      ["old.fxb"] = builts.encode({ builts.lit(), random_builts.new("gone") }),
      ["new.fxb"] = builts.encode({ builts.lit() }),
      ["x/code/mine.glsl"] = "mine",
      ["clean/code/mine.glsl"] = "mine",
    })
    local line = '"$LUAFX" export old.fxb -o x && "$LUAFX" export new.fxb -o x'
    local run = project:shell(line .. ' && "$LUAFX" export new.fxb -o clean && diff -r x clean')
    assert.same({ status = 0, out = "", err = "" }, run)
  end)

  it("reports once that it cannot write, and leaves no index", function()
    local project <close> =
      folder.new({ ["test.fxb"] = builts.encode({ builts.lit() }), ["x/code"] = "in the way" })
    local run = project:luafx("export", "test.fxb", "-o", "x")
    assert.equal(1, run.status)
    assert.matches("^x/code/%x+%.frag%.glsl: error: cannot write this file: [^\n]+\n$", run.err)
    assert.is_nil(project:read("x/index.json"))
  end)
end)
