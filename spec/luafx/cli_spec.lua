local diagnostics = require("luafx.log.diagnostics")
local folder = require("spec.support.folder")
local json = require("luafx.util.json")

describe("the command line", function()
  it("has help and a version", function()
    local at <close> = folder.new()
    assert.matches("\n   run  +Run a Lua script", at:luafx("--help").out)
    assert.matches("^Usage: luafx run", at:luafx("run", "--help").out)
    assert.matches("^luafx %d+%.%d+%.%d+\n$", at:luafx("--version").out)
  end)

  it("gives status 2 for wrong usage", function()
    local at <close> = folder.new()
    for _, words in ipairs({ {}, { "rn" }, { "run" }, { "variants", "--jsno" } }) do
      local run = at:luafx(table.unpack(words))
      assert.same({ 2, "" }, { run.status, run.out })
      assert.matches("^Usage: luafx.*\nluafx: error: ", run.err)
    end
  end)

  it("leaves all that follows a script's name to the script", function()
    local script = "#!/usr/bin/env luafx\r\nprint(arg[0], #arg, ...)"
    local at <close> = folder.new({ ["s.lua"] = "\u{FEFF}" .. script })
    assert.equal(
      "s.lua\t4\t--help\t--\t\t-x\n",
      at:luafx("run", "s.lua", "--help", "--", "", "-x").out
    )
  end)

  it("gives status 1 for a script that is missing or fails", function()
    local at <close> = folder.new({ ["s.lua"] = "\nerror('no')" })
    local failed, missing = at:luafx("run", "s.lua"), at:luafx("run", "t.lua")
    assert.same({ 1, 1 }, { failed.status, missing.status })
    assert.matches("^luafx: error: s.lua:2: no\n.*in main chunk\n$", failed.err)
    assert.matches("^t.lua: error: cannot read it", missing.err)
  end)

  it("prints the core's giving up as a plain error, and a bug as a bug", function()
    local at <close> = folder.new({
      ["s.lua"] = [[local raise = load(...)
        package.loaded["luafx.commands.run"] = { run = raise }
        os.exit(require("luafx.cli").main({ "run", "x" }))]],
    })
    local memory = at:luafx("run", "s.lua", "error('not enough memory', 0)")
    assert.same({ 1, "luafx: error: not enough memory\n" }, { memory.status, memory.err })
    local bug = at:luafx("run", "s.lua", "return nil + 1")
    assert.equal(70, bug.status)
    assert.matches("^luafx: internal error: .*traceback", bug.err)
  end)
end)

describe("a diagnostic", function()
  local function shown(line, d)
    local at <close> = folder.new({ ["w.frag"] = "\r\n" .. line .. "\r\n" })
    d.file, d.line, d.message = at:path("w.frag"), 2, "wrong"
    return diagnostics.format({ d }):sub(#at.root + 2)
  end

  it("shows the line, the includes, the keys and help", function()
    local d = { column = 11, length = 4, effect = "water", platform = "gles3", when = "FOAM=false" }
    d.variants, d.of, d.help, d.included_from = 6, 12, "guard it", { { file = "a.frag", line = 7 } }
    local expected = [[
w.frag:2:11: error: wrong
    2 |     /* é */ foam;
      |             ^~~~
  note: included from a.frag:7
  note: in effect "water", for gles3, when FOAM=false (6 of 12 variants)
  help: guard it
]]
    assert.equal(expected, shown("\t/* é */ foam;", d))
  end)

  it("shows only the middle of a long line, and no control characters", function()
    local text = shown(("a"):rep(5000) .. "X\27" .. ("b"):rep(5000), { column = 5001 })
    local line, caret = text:match("\n(.-)\n(.-)\n")
    assert.equal(line:find("X?", 1, true), #caret)
    assert.is_true(#line < 140)
  end)

  it("has colour only on a terminal, and not with NO_COLOR #posix", function()
    local at <close> = folder.new()
    if at:shell("command -v script").status ~= 0 then return pending("needs script(1)") end
    local on_terminal =
      [[TERM=xterm NO_COLOR=%s script -qec '"$LUAFX" run none' /dev/null </dev/null]]
    assert.matches("\27%[1;31merror:", at:shell(on_terminal:format("")).out)
    assert.matches("^none: error:", at:shell(on_terminal:format("1")).out)
    assert.matches("^none: error:", at:luafx("run", "none").err)
  end)
end)

describe("json.encode", function()
  it("sorts keys, tells empty objects from lists, and writes only UTF-8", function()
    local text = json.encode({ b = { z = json.object(), y = {} }, a = "é\233", c = false })
    assert.equal([[{"a":"é\ufffd","b":{"y":[],"z":{}},"c":false}]], (text:gsub("%s", "")))
  end)
end)
