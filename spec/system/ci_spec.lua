--- .ci/run, in a copy whose lints are a stand-in and whose tests are one small spec.
local folder = require("spec.support.folder")

local ROOT = assert(require("luafx.core.files").real_path("."))

local TEST = [[#!/bin/sh
LUAFX_TALLY=tally "$LUAFX" run spec/run.lua --helper=tools/lib/busted_tally.lua a_spec.lua
read -r passed failed skipped <tally
echo "$passed passed, $failed failed, $skipped skipped"]]

local function run(spec, lints_skipped)
  local at <close> = folder.new({
    ["a_spec.lua"] = ('it("passes", function() end) describe("a", function() %s end)'):format(spec),
    ["tools/test"] = TEST,
    ["tools/lint"] = ("#!/bin/sh\necho 1 passed, 0 failed, %d skipped"):format(lints_skipped or 0),
  })
  local copy = "tar -C %s -c .ci tools/lib spec/run.lua | tar -x && chmod +x tools/test tools/lint"
  return at:shell(copy:format(folder.quote(ROOT)) .. " && .ci/run")
end

describe(".ci/run", function()
  it("passes with a skip that it expects", function()
    local result = run('it("judges Cg", function() pending("cgc is not installed") end)')
    assert.matches("2 passed, 0 failed, 1 skipped\n$", result.out)
    assert.equal(0, result.status)
  end)

  it("fails on any other, and names it", function()
    local result = run('it("draws", function() pending("Mesa cannot draw here") end)')
    assert.matches("not expected: [^\n]*a draws: [^\n]*Mesa cannot draw here\n", result.out)
    assert.equal(1, result.status)
  end)

  it("fails on a skip that has no name", function()
    assert.equal(1, run('pending("is not written yet")').status)
    assert.matches("FAILED: skips without a name: 1\n", run("", 1).out)
  end)
end)

describe("a judge that crashes", function()
  for program, call in pairs({
    chromium = 'webgl("webgl", {})',
    glslangValidator = 'glslang({ { vertex = "" } })',
    ["clang++"] = 'msl({ { vertex = "" } })',
  }) do
    it("is an error, if it is " .. program, function()
      local at <close> = folder.new({
        [program] = "#!/bin/sh\nkill -KILL $$",
        ["judge.lua"] = 'require("spec.support.judges").' .. call,
      })
      local line = 'chmod +x %s; here=$PWD; cd %s; PATH=$here:$PATH "$LUAFX" run "$here/judge.lua"'
      local result =
        at:shell("export LUA_PATH='./?.lua;;'; " .. line:format(program, folder.quote(ROOT)))
      assert.not_equal(0, result.status)
      assert.is_true(
        result.err:find("ended with status") ~= nil or result.err:find("no verdict") ~= nil,
        result.err
      )
    end)
  end
end)
