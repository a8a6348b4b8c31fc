local folder = require("spec.support.folder")
local patch = require("luafx.pipeline.patch")
local studio = require("spec.support.studio")
local system = require("luafx.core.system")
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

  local ODD = "Tom's $1 (old)"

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
    ["code alone"] = function(at)
      local path = pick({ "a.frag", "b.frag", "common/tint.glsl" })
      change(at, path, "(%d)%.(%d)", "%1." .. math.random(9) .. "%2")
    end,
    ["a uniform, in live or in dead code"] = function(at)
      local name, condition = "u" .. math.random(1000), pick({ "0", "1" })
      local text = "#if %s\nuniform float %s;\n#define U %s\n#endif\n"
      change(at, effect() .. ".frag", "^", text:format(condition, name, name))
    end,
    ["a module on package.path"] = function(at)
      at:write("lib/scale.lua", ("function string.scale() return '%d.25' end"):format(digit()))
    end,
    ["a file that the project file runs"] = function(at)
      at:write(ODD .. "/config.lua", ("return %d"):format(digit()))
    end,
    ["a file that a script opens"] = function(at)
      toggle(at, ODD .. "/banner", ("%d%d%d%d"):format(digit(), digit(), digit(), digit()))
    end,
    ["a recipe's functions"] = function(at)
      local finish = "finish = function(code) seen = seen + 1 return code .. banner() end"
      local fields = {
        finish,
        finish .. ", finish_version = '1'",
        finish .. ", write = function(all, info) info.save(#all .. '/' .. seen, banner()) end",
        "defines = { SCALE = function() return os.getenv('QUALITY') or '1.0' end }",
        "defines = { SCALE = os.getenv('QUALITY') }",
        "domains = { LIGHTS = function() return { 2, #banner() + 3 } end }",
      }
      at:write("own.lua", ("local seen = 0 return { extends = 'vulkan', %s }"):format(pick(fields)))
    end,
    ["an effect with an odd name"] = function(at)
      toggle(
        at,
        ODD .. "/" .. pick({ "x!=y", "a b#c", "-l'&" }) .. ".effect",
        '{ Extends = "a.effect" }'
      )
    end,
    ["an error, and its repair"] = function(at, check)
      local text = at:read("b.frag")
      at:write("b.frag", text:gsub("color = fog", "colour = fog"))
      check(true)
      at:write("b.frag", text)
    end,
  }

  local PROJECT = [[local root = debug.getinfo(1).source:match("^@(.-)luafx.lua")
    package.path = root .. "lib/?.lua;" .. package.path
    require("scale")
    function banner()
      local file = io.open(root .. "Tom's $1 (old)/banner")
      return file and file:read("a") or ""
    end
    return { include_dirs = { "first", "common" }, usage = { "*.usage" },
      defines = { SCALE = string.scale() .. " * " .. dofile(root .. "Tom's $1 (old)/config.lua") },
      platforms = { "vulkan", "own.lua" }, domains = { LIGHTS = { 2, 4 } },
      slots = { attributes = { position = 0 } } }]]

  --- `drive(at)` gives a function that builds, holds the result to a clean build, and tells if it built.
  local function edit_at_random(seed, rounds, drive, only)
    math.randomseed(seed)
    local at <close> = studio.new({
      ["luafx.lua"] = PROJECT,
      ["own.lua"] = '{ extends = "gles3" }',
      ["keys.lua"] = "return { FOG = false, LIT = false, LIGHTS = 2 }",
      ["lib/scale.lua"] = "function string.scale() return '1.25' end",
      [ODD .. "/config.lua"] = "return 1",
    })
    local check, _ <close> = drive(at)
    local names, built = only or tables.sorted_keys(EDITS), 0
    check("at first")
    for round = 1, rounds do
      local name = not only and names[round] or pick(names)
      EDITS[name](at, check)
      built = built + (check(("seed %d, round %d: %s"):format(seed, round, name)) and 1 or 0)
    end
    assert.is_true(built > rounds // 2)
  end

  local function on_close(undo)
    return setmetatable({}, { __close = undo })
  end

  --- A project this small takes the quick way for large ones only if it is told to.
  local function in_process(at)
    local least = patch.LEAST_EFFECTS
    patch.LEAST_EFFECTS = 1
    return function(note)
      return assert_like_clean(at, {}, tostring(note))
    end,
      on_close(function()
        patch.LEAST_EFFECTS = least
      end)
  end

  local CLEAN = 'rm -rf .clean && "$LUAFX" build -q --no-cache -o .clean'

  --- Each tool runs luafx only if it thinks that it must, and a second time does nothing.
  local function through(tool, file, text)
    return function(at)
      --- A rename would change the folder, and start a build even if the file were not listed.
      function at.write(_, path, bytes)
        local stream <close> = io.open(at:path(path), "wb")
        return stream and stream:write(bytes) or folder.write(at, path, bytes)
      end
      at:write(file, text:format('"$$LUAFX" build -q --depfile .b/d --stamp .b/done && echo ran'))
      return function(note)
        at:shell("sleep 0.02") -- past the grain of the files' times
        local run, clean = at:shell(tool .. " && sleep 0.02"), at:shell(CLEAN)
        assert.equal(clean.status == 0, run.status == 0, tostring(note) .. run.out .. run.err)
        if run.status ~= 0 then return false end
        assert.equal("", at:shell("diff -r out .clean 2>&1").out, note)
        -- The clean build's folder has changed the root, which is an input.
        at:shell("touch -d yesterday .")
        assert.not_matches("\nran\n", "\n" .. at:shell(tool).out, nil, nil, note)
        return true
      end
    end
  end

  local function in_changing_environment(at)
    return function(note)
      local setting = ("export QUALITY=%d.0; "):format(digit())
      local run, clean = at:shell(setting .. '"$LUAFX" build -q'), at:shell(setting .. CLEAN)
      assert.same(clean, run, note)
      return run.status == 0 and assert.equal("", at:shell("diff -r out .clean 2>&1").out, note)
    end
  end

  local function watched(at)
    local process = at:shell('"$LUAFX" watch -q >.said 2>&1 </dev/null & echo $!').out
    return function(note)
      local deadline, clean = system.clock() + 30, at:shell(CLEAN)
      while clean.status == 0 and at:shell("diff -r out .clean || ! sleep 0.03").status ~= 0 do
        assert(system.clock() < deadline, note)
      end
      return clean.status == 0
    end,
      on_close(function()
        at:shell("kill " .. process)
      end)
  end

  local ROUNDS = #tables.sorted_keys(EDITS)
  local DRIVERS = {
    Make = through("make -s", "Makefile", ".b/done:\n\t@%s\n-include .b/d\n"),
    Ninja = through(
      "ninja",
      "build.ninja",
      "builddir = .b\nrule fx\n  command = %s\n  description = fx\n  depfile = .b/d\n  deps = gcc\nbuild .b/done: fx\n"
    ),
    ["luafx watch"] = watched,
  }

  it("gives the bytes and the warnings of a clean one, after each kind of edit", function()
    edit_at_random(1, ROUNDS, in_process)
  end)

  it("does so after long runs of random edits #slow", function()
    edit_at_random(2, 40, in_process)
    edit_at_random(3, 40, in_process, {
      "code alone",
      "code alone",
      "a comment",
      "a uniform, in live or in dead code",
      "an include that only one key reaches",
      "a warning",
      "dead code",
    })
  end)

  it("does so whatever scripts read from the environment #slow", function()
    edit_at_random(4, 12, in_changing_environment, { "a recipe's functions", "a comment" })
  end)

  it("gives a clean one's files through Make #slow #posix", function()
    edit_at_random(5, ROUNDS, DRIVERS.Make)
  end)

  for name, drive in tables.sorted(DRIVERS) do
    it(("does so through %s after long runs of random edits #heavy"):format(name), function()
      edit_at_random(6, 60, drive)
    end)
  end

  it("gives the starter library's bytes from every kind of entry #slow", function()
    local at <close> = folder.new()
    assert(
      os.execute(
        "tar -C effects -c --exclude=./out --exclude=./.luafx-cache . | tar -x -C "
          .. folder.quote(at.root)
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
