local files = require("luafx.core.files")
local folder = require("spec.support.folder")

local function check(contents)
  local at <close> = folder.new(contents)
  local script = folder.quote(files.real_path("tools/lib/dependencies.lua"))
  local run = at:shell(("lua5.4 %s $(find * -type f | sort)"):format(script))
  assert.equal(run.out == "" and 0 or 1, run.status, run.err)
  return run.out
end

describe("the lint of dependencies", function()
  it("passes those that point down, and a require that says it is on demand", function()
    assert.equal(
      "",
      check({
        ["core/base/a.h"] = "",
        ["core/keys/b.c"] = '#include "base/a.h"',
        ["lua/luafx/util/a.lua"] = "",
        ["lua/luafx/log/init.lua"] = 'local a = require("luafx.util.a")',
        ["lua/luafx/cli.lua"] = '  require("luafx.log").new() -- on demand',
      })
    )
  end)

  it("names one that points up, a circle, a late require and an unknown folder", function()
    local said = check({
      ["core/base/a.c"] = '\n#include "keys/b.h"',
      ["core/keys/b.h"] = "",
      ["core/new/c.c"] = "",
      ["lua/luafx/util/a.lua"] = 'local b = require("luafx.util.b")',
      ["lua/luafx/util/b.lua"] = '  return require("luafx.util.a")',
    })
    for _, line in ipairs({
      "core/base/a.c:2: core/keys/b.h is of a later layer",
      "core/new/c.c: its folder is in no layer",
      "lua/luafx/util/b.lua:1: require lua/luafx/util/a at the top",
      "a circle: lua/luafx/util/a -> lua/luafx/util/b -> lua/luafx/util/a",
    }) do
      assert.matches(line, said, 1, true)
    end
  end)
end)
