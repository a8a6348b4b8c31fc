local patch = require("luafx.pipeline.patch")
local studio = require("spec.support.studio")

local replace = studio.replace

--- "loud" prints when it runs, which it does only in a full build.
local function project(more)
  local at = studio.new(more, patch.LEAST_EFFECTS)
  at:write(
    "loud.effect",
    'print("full") return { Extends = "a.effect", FragmentShader = "twin.frag" }'
  )
  at:write("twin.frag", at:read("b.frag"))
  assert.equal(0, at:luafx("build").status)
  return at
end

--- Whether the build was a patch. Either way, it must give what a clean one does.
local function is_patched(at)
  local run = at:luafx("build", "-q")
  local clean = at:luafx("build", "-q", "--no-cache", "-o", ".clean")
  assert.same({ clean.status, clean.err }, { run.status, "full\n" .. run.err:gsub("^full\n", "") })
  assert.is_true(run.status ~= 0 or at:read("out/vulkan.fxb") == at:read(".clean/vulkan.fxb"))
  return not run.err:find("^full")
end

describe("an edit in a large project #slow", function()
  it("runs no effect file if it changes only code", function()
    local at <close> = project()
    replace(at, "c.frag", "color = tint()", "vec4 own = sin(tint()); color = own")
    assert.is_true(is_patched(at))
    replace(at, "common/fog.glsl", "0.375", "0.625")
    replace(at, "d.frag", "out", "// a remark\nout")
    assert.is_true(is_patched(at))
    assert.matches("(unchanged)\n0 compilations", at:luafx("build").out, 1, true)
  end)

  it("is a full build if anything else changes", function()
    local at <close> =
      project({ ["luafx.lua"] = '{ include_dirs = { "common" }, defines = { SCALE = 1 } }' })
    for _, edit in ipairs({
      { "c.frag", "out", "uniform float u; out" },
      { "c.frag", "tint()", "tint() * u" },
      { "d.frag", "out", "#if 0\nuniform float v;\nv;\n#endif\nout" },
      { "e.frag", "#ifdef LIT", "#ifndef LIT" },
      { "f.frag", "out", "#warning careful\nout" },
      { "twin.frag", "2.5", "2.75" },
      { "g.frag", "tint()", "hint()" },
    }) do
      replace(at, table.unpack(edit))
      assert.is_false(is_patched(at), edit[3])
    end
  end)

  it("is held to the project's budget", function()
    local at <close> = project()
    replace(
      at,
      "luafx.lua",
      "return {",
      ("return { budget = { bytes = %d },"):format(#at:read("out/vulkan.fxb"))
    )
    is_patched(at)
    replace(at, "c.frag", "tint()", "sin(cos(tan(exp(tint()))))")
    assert.is_false(is_patched(at))
    assert.matches("over its budget", at:luafx("build").err)
  end)
end)
