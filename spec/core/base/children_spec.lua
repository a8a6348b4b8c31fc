local children = require("luafx.core.children")
local files = require("luafx.core.files")

describe("luafx.core.children", function()
  local function start(set, seat, ...)
    local stem = set:folder() .. "/" .. seat
    return set:start(seat, { ... }, stem .. ".out", stem .. ".err")
  end

  it("passes words as they are, and keeps the streams and the status", function()
    local set <close> = assert(children.open())
    assert(start(set, 7, "sh", "-c", 'printf "[%s]" "$@"; echo no >&2; exit 3', "", "a $b", "*"))
    assert.same({ 7, 3, 0 }, { set:wait(60) })
    assert.equal("[a $b][*]", files.read_bytes(set:folder() .. "/7.out"))
    assert.equal("no\n", files.read_bytes(set:folder() .. "/7.err"))
  end)

  it("runs programs side by side, and kills one", function()
    local set <close> = assert(children.open())
    assert(start(set, 1, "sleep", "600"))
    assert(start(set, 2, "true"))
    assert.same({ 2, 0, 0 }, { set:wait(60) })
    assert.is_nil((set:wait(0.01)))
    set:kill(1)
    assert.same({ 1, 0, 9 }, { set:wait(60) })
  end)

  it("says why a program cannot start, and leaves its seat free", function()
    local set <close> = assert(children.open())
    assert.same({ false, "no such file or directory" }, { start(set, 1, "no-such-program") })
    assert(start(set, 1, "true"))
    assert.equal(1, (set:wait(60)))
  end)

  it("leaves no folder when it is closed, and follows no link out of it", function()
    local outside <close> = require("spec.support.folder").new({ kept = "" })
    local folder
    do
      local set <close> = assert(children.open())
      folder = set:folder()
      files.save(folder .. "/a/b/c", "")
      files.make_link(folder .. "/link", outside:path(""))
      assert(start(set, 1, "sleep", "600"))
    end
    assert.is_nil(files.kind(folder))
    assert.equal("", outside:read("kept"))
  end)
end)
