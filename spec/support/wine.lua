--- For spec/windows/, which tools/windows/test runs. There $LUAFX starts the zip's luafx.exe.
local assert = require("luassert")
local files = require("luafx.core.files")
local folder = require("spec.support.folder")

local wine = {
  ROOT = assert(files.real_path(".")),
  PREFIX = assert(os.getenv("LUAFX_WINDOWS")),
  LINUX = folder.quote(os.getenv("LUAFX_LINUX")),
  DEVICES = os.getenv("WINEPREFIX") .. "/dosdevices",
}

function wine.succeeds(run)
  assert.equal(0, run.status, run.out .. run.err)
  return run.out
end

--- A path of this machine as Windows spells it.
function wine.spelled(path)
  return "Z:" .. path:gsub("/", "\\")
end

--- Makes a folder a drive such as "x:", or a share such as "unc/host/share", until it is closed.
function wine.mount(at, path, name)
  local link = wine.DEVICES .. "/" .. name
  files.remove(link)
  assert(files.make_link(link, at:path(path)))
  return setmetatable({}, {
    __close = function()
      files.remove(link)
    end,
  })
end

--- Compiles a file of spec/fixtures/windows/ into the folder, as a hidden NAME.exe.
function wine.compile(at, name)
  local source = folder.quote(("%s/spec/fixtures/windows/%s.c"):format(wine.ROOT, name))
  wine.succeeds(at:shell(("x86_64-w64-mingw32-gcc-posix %s -o .%s.exe"):format(source, name)))
end

--- Starts a line of shell. Closing the result ends it.
function wine.start(at, line)
  local id = wine.succeeds(at:shell(line .. " </dev/null & echo $!")):match("%d+")
  return setmetatable({ id = id }, {
    __close = function()
      at:shell("kill " .. id)
    end,
  })
end

--- Waits until a file has a text that matches.
function wine.await(at, path, pattern)
  for _ = 1, 600 do
    if (at:read(path) or ""):find(pattern) then return end
    os.execute("sleep 0.1")
  end
  assert.matches(pattern, at:read(path) or "")
end

return wine
