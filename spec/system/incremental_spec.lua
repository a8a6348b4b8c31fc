local folder = require("spec.support.folder")
local studio = require("spec.support.studio")
local tables = require("luafx.util.tables")

local assert_like_clean, build = studio.assert_like_clean, studio.build

describe("an incremental build", function()
  local function digit()
    return math.random(3)
  end
  local function pick(list)
    return list[math.random(#list)]
  end
  local function change(at, path, pattern, replacement)
    local text = at:read(path)
    if text then at:write(path, (text:gsub(pattern, replacement, 1))) end
  end
  local function toggle(at, path, text)
    if not os.remove(at:path(path)) then at:write(path, text) end
  end
  local function effect()
    return pick({ "a", "b" })
  end

  local EDITS = {
    ["an include that only one key reaches"] = function(at)
      change(at, "common/fog.glsl", "0%.%d", "0." .. digit())
    end,
    ["a file that shadows an include"] = function(at)
      toggle(
        at,
        pick({ "first/", "" }) .. "tint.glsl",
        ("vec4 tint() { return vec4(%d); }"):format(digit())
      )
    end,
    ["a file that shadows a shader"] = function(at)
      toggle(at, "first/shared.vert", "void main() { gl_Position = vec4(1); }")
    end,
    ["a change that keeps size and time"] = function(at)
      local path = effect() .. ".frag"
      local text = at:read(path):gsub("%* %d", "* " .. digit(), 1)
      at:write(".new", text)
      assert(
        at:shell("f=" .. path .. "; touch -r $f .new && cat .new >$f && touch -r .new $f").status
          == 0
      )
    end,
    ["a domain"] = function(at)
      change(at, "luafx.lua", "{ 2, %d }", ("{ 2, %d }"):format(digit() + 2))
    end,
    ["slots"] = function(at)
      change(at, "luafx.lua", "position = %d", "position = " .. digit())
    end,
    ["a recipe"] = function(at)
      local fields = {
        "",
        "flip_y = true",
        "defines = { SCALE = '3.0' }",
        "exclude = { 'b' }",
        "domains = { FOG = { true } }",
      }
      at:write(
        "own.lua",
        ("{ extends = %q, %s }"):format(pick({ "gles3", "vulkan" }), pick(fields))
      )
    end,
    ["a required file"] = function(at)
      at:write("keys.lua", ("return { FOG = %s, LIT = false, LIGHTS = 2 }"):format(digit() == 1))
    end,
    ["an effect's fields"] = function(at)
      local fields = {
        "",
        "OnDemand = true",
        "Exclusive = { { 'FOG', 'LIT' } }",
        "RenderStates = { DepthTesting = false }",
        "Version = '330'",
      }
      local name = effect()
      at:write(
        name .. ".effect",
        ([[{ VertexShader = "shared.vert", FragmentShader = "%s.frag",
          Keys = require("keys"), %s }]]):format(name, pick(fields))
      )
    end,
    ["a new effect"] = function(at)
      toggle(at, "more/c.effect", '{ Extends = "a.effect" }')
    end,
    ["a usage list"] = function(at)
      toggle(at, digit() .. ".usage", ("%s LIT=true LIGHTS=%d"):format(effect(), digit() + 6))
    end,
    ["a comment"] = function(at)
      change(at, pick({ "a.frag", "common/fog.glsl" }), "^", "// a line\n")
    end,
    ["dead code"] = function(at)
      local condition = pick({ "defined(LIT) && defined(FOG)", "LIGHTS > 2 || defined(LIT)", "0" })
      change(at, effect() .. ".frag", "^", ("#if %s\nvoid unused() {}\n#endif\n"):format(condition))
    end,
    ["a warning"] = function(at)
      local text = at:read("common/fog.glsl")
      local without, count = text:gsub("#extension[^\n]*\n", "")
      at:write("common/fog.glsl", count > 0 and without or "#extension GL_NO_such : warn\n" .. text)
    end,
    ["an error, and its repair"] = function(at)
      local text = at:read("b.frag")
      at:write("b.frag", text:gsub("color = fog", "colour = fog"))
      assert_like_clean(at)
      at:write("b.frag", text)
    end,
  }

  local function edit_at_random(seed, rounds)
    math.randomseed(seed)
    local at <close> = studio.new({
      ["luafx.lua"] = [[return { include_dirs = { "first", "common" }, defines = { SCALE = "1.25" },
        platforms = { "vulkan", "own.lua" }, usage = { "*.usage" }, domains = { LIGHTS = { 2, 4 } },
        slots = { attributes = { position = 0 } } }]],
      ["own.lua"] = '{ extends = "gles3" }',
      ["keys.lua"] = "return { FOG = false, LIT = false, LIGHTS = 2 }",
    })
    local names, built = tables.sorted_keys(EDITS), 0
    for round = 1, rounds do
      local name = names[round] or pick(names)
      EDITS[name](at)
      built = built
        + (
          assert_like_clean(at, {}, ("seed %d, round %d: %s"):format(seed, round, name)) and 1 or 0
        )
    end
    assert.is_true(built > rounds // 2)
  end

  it("gives the bytes and the warnings of a clean one, after each kind of edit", function()
    edit_at_random(1, #tables.sorted_keys(EDITS))
  end)

  it("does so after long runs of random edits #slow", function()
    edit_at_random(2, 80)
    edit_at_random(3, 80)
  end)

  it("gives the starter library's bytes from every kind of entry #slow", function()
    local at <close> = folder.new()
    assert(
      os.execute(
        "tar -C effects -c --exclude=./out --exclude=./.luafx-cache . | tar -x -C " .. at.root
      )
    )
    local options = { platforms = { "vulkan", "d3d11" } }
    build(at, options)
    os.remove(at:path("out/vulkan.fxb"))
    assert.equal(0, assert_like_clean(at, options).compilations)
    at:shell("find shaders -type f -exec sed -i '1i // a comment' {} +")
    assert.equal(0, assert_like_clean(at, options).compilations)
  end)
end)
