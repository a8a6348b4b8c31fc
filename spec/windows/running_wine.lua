--- luafx among other programs on Windows: a game, a console, a pipe and a compiler.
local folder = require("spec.support.folder")
local studio = require("spec.support.studio")
local wine = require("spec.support.wine")

local succeeds = wine.succeeds

local function hold(at, how)
  wine.compile(at, "holder")
  local holder = wine.start(at, ("wine .holder.exe out/vulkan.fxb %s >.held 2>&1"):format(how))
  wine.await(at, ".held", "holding")
  return holder
end

local function release(at)
  at:write(".release", "")
  wine.await(at, ".held", "same")
end

describe("on Windows, a bundle that a game holds open", function()
  for _, how in ipairs({ "shared", "mapped" }) do
    it(("is replaced if it is %s, and the game keeps the old bytes"):format(how), function()
      local at <close> = studio.new({}, 1)
      succeeds(at:luafx("build"))
      local old = at:read("out/vulkan.fxb")
      local _ <close> = hold(at, how)
      studio.replace(at, "a.frag", "1.5", "2.5")
      succeeds(at:luafx("build"))
      assert(old ~= at:read("out/vulkan.fxb"))
      succeeds(at:luafx("verify"))
      release(at)
    end)
  end

  it("is otherwise an error that changes no output, and watch tries again", function()
    local at <close> = studio.new({}, 1)
    succeeds(at:luafx("build", "-p", "gles3", "-p", "vulkan"))
    local listing = "ls -A out && cksum out/*"
    local before = at:shell(listing).out
    local _ <close> = hold(at, "plain")
    studio.replace(at, "a.frag", "1.5", "2.5")
    local _ <close> = wine.start(at, '"$LUAFX" watch -p gles3 -p vulkan >.said 2>&1')
    wine.await(at, ".said", "the build failed")
    assert.matches(
      "^out/vulkan.fxb: error: cannot write this file: another program has it open\n.*FILE_SHARE_DELETE",
      at:read(".said")
    )
    assert.equal(before, at:shell(listing).out)
    release(at)
    wine.await(at, ".said", "compilation")
    succeeds(at:luafx("verify", "-p", "gles3", "-p", "vulkan"))
  end)
end)

describe("on Windows, a console", function()
  local function on_console(at, arguments)
    wine.compile(at, "console")
    local command = ('"%s" %s'):format(wine.spelled(wine.PREFIX .. "/bin/luafx.exe"), arguments)
    local run = "stty cols 200 rows 50; timeout --foreground 100 wine .console.exe"
    local line = "TERM= NO_COLOR= COMMAND=%s script -qec '%s' /dev/null </dev/null"
    succeeds(at:shell(line:format(folder.quote(command), run)))
    return at:read(".screen")
  end

  it("shows any script, with colours, and is left as it was", function()
    local at <close> = folder.new()
    local screen = on_console(at, "build Игра")
    assert.matches("there is no file or folder 'Игра'", screen)
    assert.matches("%[1;31m", screen) -- wine's console does not act on them
    assert.matches("after: code page 437, colours off\nstatus 1\n", screen)
  end)

  it("ends watch at Ctrl-C, and is left as it was", function()
    local at <close> = studio.new({}, 1)
    local screen = on_console(at, "watch --header .running")
    assert.matches(
      "meanwhile: code page 65001, colours on\nafter: code page 437, colours off\n",
      screen
    )
  end)

  it("lets Ctrl-C wait until all the outputs are in place", function()
    local at <close> = studio.new({
      ["many.lua"] = [[return { extends = "vulkan", write = function(_, info)
        info.save(".running", "")
        for index = 1, 600 do info.save("many/" .. index, "x") end
      end }]],
    }, 1)
    assert.matches("meanwhile", on_console(at, "watch -p many.lua -o ."))
    assert.equal("600\n", at:shell("ls -A many | wc -l").out)
    assert.equal("", at:shell("find . -name '*.tmp'").out)
  end)
end)

describe("on Windows, luafx", function()
  it("writes SPIR-V into a pipe as it is", function()
    local at <close> = studio.new({}, 1)
    succeeds(at:luafx("build", "--depfile", "NUL"))
    local show = " show out/vulkan.fxb a fragment"
    local code = succeeds(at:shell('"$LUAFX"' .. show .. " | tee code | spirv-val - && cat code"))
    assert.matches("\n", code)
    assert(code == succeeds(at:shell(wine.LINUX .. show)))
  end)

  it("runs an outside compiler from the PATH, with no shell, and caches its results", function()
    local at <close> = studio.new({
      ["compile it.lua"] = [[
        local word, input, output = ...
        assert(io.open(output, "wb")):write(word, io.open(input, "rb"):read("a")):close()
      ]],
      ["own.lua"] = [[return { extends = "d3d11", finish = require("luafx.vendor").command(
        { "luafx", "run", "compile it.lua", 'é "%PATH%" & \\', "{input}", "{output}" }) }]],
    }, 1)
    local path = "WINEPATH=" .. folder.quote(wine.spelled(wine.PREFIX .. "/bin"))
    succeeds(at:shell(path .. ' "$LUAFX" build -p own.lua'))
    local code = succeeds(at:luafx("show", "out/own.fxb", "a", "fragment"))
    assert.matches('^é "%%PATH%%" & \\.*SV_Target', code)
    assert.matches("\n0 compilations", succeeds(at:shell(path .. ' "$LUAFX" build -p own.lua')))
    studio.replace(at, "compile it.lua", "assert", "error('no licence') assert")
    assert.matches("no licence", at:shell(path .. ' "$LUAFX" build -p own.lua').err)
  end)
end)
