local core = require("luafx.core.sandbox")
local folder = require("spec.support.folder")
local loading = require("spec.support.loading")

local refuses = loading.refuses

--- Loads an effect whose define X is what `body` returns.
local function running(body, contents, how)
  return loading.fields("Defines = { X = (function() " .. body .. " end)() }", contents, how)
end

local function result_of(body, contents)
  local loaded = running(body, contents)
  assert.equal("", loaded.said)
  return loading.defines(loaded.target).X
end

describe("the limits", function()
  local function call(body)
    return (core.call({ seconds = 0.05, bytes = 8 << 20, last_words = "stuck\n" }, tostring, body))
  end
  local function spin()
    repeat
    until false
  end

  it("stop a loop, even around pcall, in a handler or while closing", function()
    local safe = require("luafx.script.library").globals()
    assert.equal("time", call(spin))
    for _, catch in ipairs({ safe.pcall, safe.xpcall }) do
      local function stubborn()
        while true do
          catch(spin, spin)
        end
      end
      assert.equal("time", call(stubborn))
    end
    local function closing()
      local _ <close> = setmetatable({}, { __close = spin })
      spin()
    end
    assert.equal("time", call(closing))
  end)

  it("stop every library call that could run for long", function()
    local safe = require("luafx.script.library").globals()
    local text, long, slow = ("a"):rep(99), ("a"):rep(1 << 20), ("a-"):rep(20) .. "b"
    local function outcome(library_function, ...)
      local arguments = table.pack(...)
      return call(function()
        library_function(table.unpack(arguments, 1, arguments.n))
      end)
    end
    for _, name in ipairs({ "find", "match", "gmatch" }) do
      assert.equal("time", outcome(safe.string[name], text, slow))
    end
    assert.equal("time", outcome(safe.string.gsub, "b" .. text, slow, ""))
    assert.equal("time", outcome(safe.string.find, long, long:sub(1 << 19) .. "b", 1, true))
    assert.equal("time", outcome(safe.string.find, long, "%bab"))
    assert.equal("time", outcome(safe.string.find, long, "(a*)%1b"))
    assert.equal("done", outcome(safe.string.rep, "", 1 << 60))
    assert.equal("error", outcome(safe.table.move, {}, 1, 1 << 60, 2))
    local endless = setmetatable({}, { __len = load("return 1 << 60") })
    assert.equal("error", outcome(safe.table.insert, endless, 1, 1))
    assert.equal("error", outcome(safe.table.remove, endless, 1))
  end)

  it("leave patterns their results and their errors", function()
    local safe = require("luafx.script.library").globals().string
    -- stylua: ignore
    local parts = { "a", "b", ".", "%a", "[^b]", "[]a]", "*", "+", "-", "?", "(", ")", "()", "%1",
      "%bab", "%f[a]", "^", "$", "%", "[", "(a*)", "b-", ".?" }
    math.randomseed(1)
    for _ = 1, 500 do
      local pattern, subject = "", ""
      for _ = 1, math.random(6) do
        pattern = pattern .. parts[math.random(#parts)]
      end
      pattern = pattern .. ("c?"):rep(6) -- so that it is rehearsed
      for _ = 1, 12 do
        subject = subject .. ({ "a", "b", "^" })[math.random(3)]
      end
      for name, third in pairs({ find = -9, match = 2, gsub = "<%0>" }) do
        local wanted = { pcall(string[name], subject, pattern, third) }
        local got = { pcall(safe[name], subject, pattern, third) }
        if not wanted[1] then got[2] = got[2]:gsub("^.-:%d+: ", "") end
        assert.same(wanted, got, pattern)
      end
    end
  end)

  it("count what is kept and not garbage, and end with the call", function()
    local function large()
      return ("x"):rep(16 << 20)
    end
    assert.equal("memory", call(large))
    assert.equal(16 << 20, #large())
    assert.equal(
      "1",
      result_of("for _ = 1, 200 do local _ = ('x'):rep(1024):rep(1024) end return 1")
    )
  end)
end)

describe("an effect file", function()
  it("has 64 MB, which pcall does not change", function()
    refuses(running("return ('x'):rep(1 << 30)"), "x.effect: error:", "limit of 64 MB")
    refuses(running("pcall(string.rep, 'x', 1 << 30) return 1"), "limit of 64 MB")
    local in_function = "Constraints = { function() return ('x'):rep(1 << 30) end }"
    refuses(loading.fields(in_function), "x.effect:2:17: error:", "limit of 64 MB")
  end)

  it("has 2 s, in its functions too #slow", function()
    refuses(running("\nwhile true do end"), "x.effect:3: error:", "limit of 2 s")
    local in_function = "Constraints = { function() while true do end end }"
    refuses(loading.fields(in_function), "x.effect:2:17: error:", "limit of 2 s")
  end)

  it(
    "is stopped inside a slow library call, and the other faults are still reported #slow",
    function()
      local at <close> = folder.new({
        ["x.effect"] = "{\nLimit = ('a'):rep(99):find(('a*'):rep(20) .. 'b') }",
        ["y.effect"] = "{ Limits = 1 }",
      })
      local run = at:luafx("variants")
      assert.equal(1, run.status)
      assert.matches(
        "x.effect:2: error: this runs for longer than an effect's limit of 2 s",
        run.err
      )
      assert.matches("y.effect:1:3: error:", run.err)
    end
  )

  it("survives endless recursion, deep nesting and a table that holds itself", function()
    refuses(running("local function f() return 1 + f() end return f()"), "x.effect")
    refuses(running("return " .. ("{"):rep(300) .. ("}"):rep(300)), "x.effect", "200 levels")
    refuses(running("local t = {} t.t = t return t"), "a table holds itself")
    refuses(running("error(setmetatable({}, { __tostring = error }))"), "is a table, not a message")
  end)

  it("has no files, programs, bytecode, debugging or randomness", function()
    local calls = {
      io = "io.open('a.vert')",
      os = "os.time()",
      load = "load('')",
      dofile = "dofile('a.vert')",
      debug = "debug.sethook()",
      package = "package.path",
      coroutine = "coroutine.wrap(print)",
      random = "math.random()",
      dump = "('').dump(print)",
    }
    for name, call in pairs(calls) do
      refuses(
        running("return " .. call),
        ("x.effect:2: error: an effect file cannot use '%s'"):format(name)
      )
    end
    refuses(loading.project({ ["x.effect"] = string.dump(load("return {}")) }), "x.effect: error:")
    for _, event in ipairs({ "__gc", "__close", "__mode" }) do
      refuses(running("setmetatable({}, { " .. event .. " = print })"), "cannot use " .. event)
    end
  end)

  it("sees sorted keys, a stable sort and no addresses", function()
    local walk = "local s = '' for k in %s do s = s .. k end return s"
    local map = "{ d = 1, b = 1, a = 1, c = 1, [10] = 1, [9] = 1 }"
    assert.equal("910abcd", result_of(walk:format("pairs(" .. map .. ")")))
    assert.equal("910abcd", result_of(walk:format("next, " .. map)))
    assert.equal("table function", result_of("return tostring({}) .. (' %s'):format(print)"))
    refuses(running("return ('%p'):format('')"), "cannot format an address")
    local sorting = [[local t = {} for i = 1, 9 do t[i] = i end
      table.sort(t, function(a, b) return a % 3 < b % 3 end) return table.concat(t)]]
    assert.equal("369147258", result_of(sorting))
  end)

  it("cannot change luafx or another effect", function()
    local loaded = loading.project({
      ["count.lua"] = "return { n = 0 }",
      ["a.effect"] = "require('count').n = 5 string.upper = nil return {}",
      ["b.effect"] = loading.effect([[Defines = { N = require("count").n, U = string.upper("u"),
        META = getmetatable("") == nil, SAME = require("count") == require("count") }]]),
    })
    local defines = loading.defines(loaded.target)
    assert.same({ "0", "U", "1", "1" }, { defines.N, defines.U, defines.META, defines.SAME })
    assert.equal(string, getmetatable("").__index)
  end)

  it("requires the project's files under the same rules, and no others", function()
    assert.equal(
      "3",
      result_of("return require('lib.n')", { ["lib/n.lua"] = "\u{FEFF}return 3\r\n" })
    )
    assert.equal("4", result_of("return require('luafx.domains').range(2, 4)[3]"))
    refuses(running("require('m')", { ["m.lua"] = "\nos.time()" }), "m.lua:2: error:", "'os'")
    refuses(running("require('m')", { ["m.lua"] = "require('m')" }), "'m' requires itself")
    for _, name in ipairs({ "io", "luafx.core.files", "../m", "link" }) do
      local how = { path = "p" }
      function how.prepare(at)
        at:shell("ln -s ../m.lua p/link.lua")
      end
      local contents =
        { ["m.lua"] = "return {}", ["p/x.effect"] = "return require '" .. name .. "'" }
      local help = name == "link" and "to include_dirs" or "only Lua files inside the project"
      refuses(loading.project(contents, how), help)
    end
  end)
end)
