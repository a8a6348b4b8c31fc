--- HLSL as a source, with DXC as the reference for its pixels, offsets and registers.
local cases = require("spec.fixtures.hlsl_judged.cases")
local dxc = require("spec.support.dxc")
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local hlsl_judge = require("spec.support.hlsl_judge")
local pictures = require("spec.support.pictures")
local random_hlsl = require("spec.support.random_hlsl")

local function seeded(make, count)
  local sources = {}
  for seed = 1, count do
    sources["seed" .. seed] = make(seed)
  end
  return sources
end

describe("HLSL before DXC #heavy #slow", function()
  it(
    "is found out where DXC's source differs in an order, an offset, a register or a sum",
    function()
      local sources, changed, expected = {}, {}, {}
      for name, change in pairs({
        order = { "orders", "row_major", "column_major", "vulkan draws other pixels" },
        offset = { "packoffset", "c1.y", "c2.y", "C.d is at 36, not 20" },
        register = { "registers", "t5, space1", "t5, space2", "second is in space 2" },
        sum = { "statics", "calls = 10", "calls = 11", "vulkan draws other pixels" },
        varying = { "stage_structs", "weights.yw", "weights.wy", "vulkan draws other pixels" },
      }) do
        sources[name], expected[name] = cases[change[1]], change[4]
        changed[name] = sources[name]:gsub(change[2], change[3])
      end
      local complaints = hlsl_judge.complaints(sources, { for_dxc = changed })
      for name, complaint in pairs(expected) do
        assert.matches(complaint, complaints[name] or "")
      end
    end
  )

  it("keeps the language's rules for matrices, packing, globals, conversions and stages", function()
    assert.same({}, hlsl_judge.complaints(cases))
  end)

  it("keeps them with DXC as the front end", function()
    local some = { computation = random_hlsl.computation(1), layout = random_hlsl.layout(1) }
    for name in
      ("mul matrices_in_structs packing_of_structs registers stage_structs stage_parameters"):gmatch(
        "%S+"
      )
    do
      some[name] = assert(cases[name])
    end
    assert.same({}, hlsl_judge.complaints(some, { uses_front_end = true }))
  end)

  it("draws the starter library's effect as DXC's SPIR-V does", function()
    local recipe = 'return { extends = "vulkan", front_end = require("luafx.vendor").hlsl(%q) }'
    local at <close> = folder.new({ ["dxc.lua"] = recipe:format(dxc.PATH) })
    local effect = files.real_path("effects/car_paint.effect")
    for _, keys in ipairs({ {}, { "DECAL=true", "DUST=true", "STRIPES=false", "LIGHT_COUNT=16" } }) do
      local own = pictures.preview(at, effect, "--size", "128", table.unpack(keys))
      local theirs =
        pictures.preview(at, effect, "--size", "128", "-p", "dxc.lua", table.unpack(keys))
      assert.is_true(own:count_colors() > 1000)
      assert.equal(0, own:part_differing(theirs, 1))
    end
    local code = {}
    for _, platform in ipairs({ "vulkan", at:path("dxc.lua") }) do
      local call = { stage = "vertex", entry = "VS", platform = platform }
      call.file, call.defines =
        "effects/shaders/car_paint/car_paint.hlsl", { LIGHT_COUNT = 4, PI = 3 }
      table.insert(code, assert(require("luafx").compile(call)).code)
    end
    assert.is_false(code[1] == code[2], "the recipe does not use DXC")
  end)

  it("computes what random shaders do", function()
    assert.same({}, hlsl_judge.complaints(seeded(random_hlsl.computation, 10)))
  end)

  it("lays out and reads random cbuffers", function()
    assert.same({}, hlsl_judge.complaints(seeded(random_hlsl.layout, 12)))
  end)
end)
