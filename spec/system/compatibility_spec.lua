--- Files stored by the first release. Never regenerate them, or change what is expected of them.
--- The bundles are read in bundle_spec.lua, c/runtime_test.c and c/compatibility_test.c.
local files = require("luafx.core.files")
local list = require("luafx.usage.list")
local runtime = require("luafx.core.runtime")

describe("a stored file is read whole:", function()
  it("a descriptor", function()
    assert.same({
      alpha_transparency = false,
      depth_testing = true,
      depth_writing = true,
      draw_both_triangle_sides = false,
      vertex_path = "data/a.vert",
      fragment_path = "data/b.frag",
    }, runtime.descriptor(assert(files.read_bytes("spec/fixtures/format1.fxd"))))
  end)

  it("a usage list", function()
    local text = assert(files.read_text("spec/fixtures/format1.usage"))
    local requests, problems = list.parse(text, "list")
    local read = {}
    for index, request in ipairs(requests) do
      read[index] = { request.effect }
      for _, setting in ipairs(request.settings) do
        read[index][setting.key] = setting.value
      end
    end
    assert.same({}, problems)
    assert.same({
      { "materials/lit", NORMAL_MAP = "true", LIGHT_COUNT = "7" },
      { "materials/lit", ALPHA_MODE = "MASK", SCALE = "0.25" },
      { "Water FX/deep sea", FOAM = "false", MODE = 'A + "B" \\ #1' },
      { "sky" },
    }, read)
  end)
end)

describe("the fuzz target for usage lists", function()
  it("passes its seed and its findings", function()
    local check, saved = require("spec.fuzz.usage"), "spec/fuzz/findings/usage/"
    check(assert(files.read_bytes("spec/fixtures/format1.usage")))
    for _, name in ipairs(files.list(saved) or {}) do
      check(assert(files.read_bytes(saved .. name)))
    end
  end)
end)
