--- luafx report --against
local json = require("dkjson")
local reports = require("spec.support.reports")

local effect, KEYS = reports.effect, reports.KEYS

--- Builds a project, edits it, and gives the result of comparing. `false` removes a file.
local function compared(before, edits, ...)
  local at <close> = reports.project(before)
  local built = at:luafx("build", ...)
  assert(built.status == 0, built.err)
  for path, text in pairs(edits) do
    if text then at:write(path, text) end
    if not text then os.remove(at:path(path)) end
  end
  local bundle = "out/" .. built.out:match("^%w+") .. ".fxb"
  local result = reports.run(at, "--against", bundle)
  result.json = json.decode(reports.run(at, "--against", bundle, "--json").out).against
  assert.same(result.data.against, result.json)
  result.heading, result.lines = result.out:match("^(.-)\n(.*)\nreport.html: ")
  return result
end

local function edited(from, to)
  local text, count = reports.FRAGMENT:gsub(from, to)
  assert(count == 1)
  return { ["a.frag"] = text }
end

describe("luafx report --against", function()
  for _, options in ipairs({ {}, { "-O" }, { "--no-share" }, { "-p", "gles3" } }) do
    local how = " after build " .. table.concat(options, " ")
    it("finds no change in an edit of comments" .. how, function()
      local result = compared({}, edited("^", "// more\n\n"), table.unpack(options))
      assert.matches("fxb: 6 variants %(%+0%), [%d,]+ bytes %(%+0%)$", result.heading)
      assert.equal("  no effect has changed", result.lines)
      assert.equal("same", result.json.effects[1].status)
    end)

    it("counts just the variants whose code changed" .. how, function()
      local result = compared({}, edited("tint.x", "tint.y"), table.unpack(options))
      assert.equal("  a: 6 variants (+0); 2 changed", result.lines)
      assert.equal("changed", result.json.effects[1].status)
    end)
  end

  for name, case in pairs({
    ["variants that swap places"] = { edited("ifdef SOFT", "ifndef SOFT"), "4 changed" },
    ["a uniform's default"] = { edited("vec4%(1.0%)", "vec4(0.5)"), "2 changed" },
    ["render states"] = {
      {
        ["a.effect"] = effect(
          nil,
          "RenderStates = function(k) return { DepthWriting = not k.LIT } end"
        ),
      },
      "changes its render states",
    },
    ["variables"] = {
      { ["a.effect"] = effect(nil, "Variables = { tint = { 1, 0, 0, 1 } }") },
      "changes its variables",
    },
    ["a default"] = {
      { ["a.effect"] = effect("LIT = true, SOFT = false, N = 1") },
      "makes LIT=true the default",
    },
    ["a rule that costs no variant"] = {
      { ["a.effect"] = effect(nil, 'Requires = { SOFT = "LIT" }') },
      "rules out combinations that were allowed",
    },
  }) do
    it("sees a change of " .. name, function()
      assert.equal("  a: 6 variants (+0); " .. case[2], compared({}, case[1]).lines)
    end)
  end

  it("sees a change of Fallback", function()
    local before = { ["b.effect"] = effect(""), ["c.effect"] = effect("") }
    before["a.effect"] = effect(nil, 'Fallback = "b.effect"')
    assert.equal("  no effect has changed", compared(before, {}).lines)
    local result = compared(before, { ["a.effect"] = effect(nil, 'Fallback = "c.effect"') })
    assert.equal("  a: 6 variants (+0); changes its Fallback", result.lines)
  end)

  it("says what a change added, in every stage and in a new effect", function()
    local result = compared({ ["gone.effect"] = effect("") }, {
      ["gone.effect"] = false,
      ["new.effect"] = effect(""),
      ["a.effect"] = effect(KEYS .. ", FOG = false"),
      ["luafx.lua"] = "return { clip_space = 'opengl', platforms = { 'metal' }, domains = { N = { 1, 4, 8 } } }",
    })
    assert.matches("^vulkan, against vulkan.fxb: 18 variants %(%+10%), ", result.heading)
    -- The plain vertex shader was there before, as were unlit, and lit by one light softly or not.
    local lines = "  a: 16 variants (+10); 12 new, adds the key FOG, adds N=4|8, drops N=16"
      .. "\n  gone: removed; 0 variants (-2)\n  new: new; 2 variants (+2)"
    assert.equal(lines, result.lines)
    assert.equal(2, result.json.effects[3].new_variants)
  end)

  it("counts as new what a rule used to forbid", function()
    local before = { ["a.effect"] = effect(nil, 'Exclusive = { { "LIT", "SOFT" } }') }
    local line = "  a: 6 variants (+2); 2 new, allows combinations that were ruled out"
    assert.equal(line, compared(before, { ["a.effect"] = effect() }).lines)
  end)

  for name, case in pairs({
    ["passes its Limit"] = {
      { ["a.effect"] = effect(KEYS .. ", FOG = false", "Limit = 8") },
      "; 12 variants (+6); past its Limit of 8",
    },
    ["does not compile"] = { edited("tint.x", "missing") },
    ["meets an #error"] = { edited("%* tint.x", "#error no") },
    ["has lost a shader"] = { { ["a.effect"] = effect():gsub("a.frag", "lost.frag") .. "" } },
    ["has a file that does not run"] = { { ["a.effect"] = "{ Keys = " } },
    ["has a wrong field"] = { { ["a.effect"] = effect(nil, "Limit = {}") } },
    ["has a variable that does not fit"] = {
      { ["a.effect"] = effect(nil, "Variables = { tint = 1 }") },
    },
  }) do
    it("shows no saving for an effect that " .. name, function()
      local result = compared({ ["b.effect"] = effect("") }, case[1])
      assert.equal(1, result.status)
      assert.equal(
        "vulkan, against vulkan.fxb: no totals until every effect builds",
        result.heading
      )
      assert.equal("  a: does not build" .. (case[2] or ""), result.lines)
      assert.is_nil(result.json.after)
      assert.equal("broken", result.json.effects[1].status)
    end)
  end

  it("does not take the others for removed when one effect file is named", function()
    local at <close> = reports.project({ ["b.effect"] = effect("") })
    at:luafx("build")
    local out = reports.run(at, "a.effect", "--against", "out/vulkan.fxb").out
    assert.matches(
      "^vulkan, against vulkan.fxb: 6 variants %(%+0%)\n  no effect has changed\n",
      out
    )
  end)
end)
