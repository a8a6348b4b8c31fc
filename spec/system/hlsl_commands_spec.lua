--- The commands that never look at a source's language, on the starter library's HLSL effect.
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local luafx = require("luafx")
local pictures = require("spec.support.pictures")
local runtime = require("luafx.core.runtime")

local EFFECT, SOURCE = "car_paint.effect", "shaders/car_paint/car_paint.hlsl"

describe("an effect in HLSL #slow", function()
  local at

  local function succeed(...)
    local result = at:luafx(...)
    assert.equal("", result.err)
    assert.equal(0, result.status)
    return result.out
  end

  local function line_of(text)
    local source = at:read(SOURCE)
    return select(2, source:sub(1, (source:find(text, 1, true))):gsub("\n", "")) + 1
  end

  before_each(function()
    at = folder.new()
    local library = folder.quote(files.real_path("effects"))
    at:shell(("cp -r %s/luafx.lua %s/%s %s/shaders ."):format(library, library, EFFECT, library))
  end)

  after_each(function()
    at:__close()
  end)

  it("is counted, explained and reported by its own lines", function()
    assert.matches("vertex: 8 variants.*fragment: 96 variants", succeed("variants", EFFECT))
    local read_at = ("%s:%d\n"):format(SOURCE, line_of("#ifdef PEARL"))
    assert.matches(read_at, succeed("explain", EFFECT, "PEARL"), 1, true)
    succeed("report", EFFECT, "-p", "vulkan", "--no-previews", "-o", "report.html")
    assert.matches("SV_Position", at:read("report.html"))
  end)

  it("is verified, shown and exported, and draws the same with -O and --no-share", function()
    local few = { "--set", "LIGHT_COUNT=4", "--set", "DUST=false", "--set", "STRIPES=true" }
    local drawn = {}
    for index, option in ipairs({ "--no-share", "-O", "--no-cache" }) do
      succeed("build", "-p", "vulkan", "-p", "gles3", option, table.unpack(few))
      local lights = require("luafx.preview.guess.uniforms").lights()
      local item = { effect = "car_paint", keys = { DECAL = true }, lights = lights }
      drawn[index] = pictures.draw(at, "gles3", 48, { item })[1]
      assert.is_true(drawn[index]:count_colors() > 30)
      assert.is_true(
        pictures.draw(at, "vulkan", 48, { item })[1]:part_differing(drawn[1], 2) < 0.005
      )
      assert.is_true(drawn[index]:part_differing(drawn[1], 2) < 0.005)
      local verified = succeed("verify", "-p", "vulkan", "-p", "gles3", table.unpack(few))
      assert.equal(2, select(2, verified:gsub("no difference", "")))
    end
    local code = succeed("show", "out/gles3.fxb", "car_paint", "fragment", "DECAL=true")
    assert.matches("uniform %a* ?sampler2D DecalMap;", code)
    succeed("export", "out/gles3.fxb", "-o", "loose")
    at:write("shown", code)
    assert.equal(
      0,
      at:shell("find loose -type f -exec cmp -s shown {} \\; -print | grep -q .").status
    )
  end)

  it("builds only what a usage list names", function()
    at:write("game.usage", "car_paint DECAL=true\n")
    at:write("luafx.lua", (at:read("luafx.lua"):gsub("return {", '%0 usage = { "game.usage" },')))
    at:write(EFFECT, (at:read(EFFECT):gsub("return {", "%0 OnDemand = true,")))
    succeed("build", "-p", "d3d11")
    local bundle = assert(runtime.open(at:read("out/d3d11.fxb")))
    assert.matches("DecalMap", bundle:lookup("car_paint", "fragment", { DECAL = true }).code)
    assert.is_nil((bundle:lookup("car_paint", "fragment", { DUST = true })))
  end)

  it("is built again, as if from nothing, when an included file changes", function()
    local header = "shaders/car_paint/studio.hlsli"
    succeed("build", "-p", "vulkan", "--depfile", "deps")
    assert.matches(header, at:read("deps"), 1, true)
    local before = at:read("out/vulkan.fxb")
    at:write(header, (at:read(header):gsub("%-1%.3", "-1.5")))
    succeed("build", "-p", "vulkan")
    succeed("build", "-p", "vulkan", "--no-cache", "-o", "clean")
    assert.is_false(at:read("out/vulkan.fxb") == before)
    assert.is_true(at:read("out/vulkan.fxb") == at:read("clean/vulkan.fxb"))
  end)

  it("is compiled and expanded from Lua", function()
    local call = { file = at:path(SOURCE), stage = "vertex", entry = "VS", platform = "metal" }
    call.keys, call.defines = { DECAL = true, LIGHT_COUNT = 4 }, { PI = 3 }
    local names = {}
    for _, resource in ipairs(assert(luafx.compile(call)).reflection.resources) do
      names[#names + 1] = resource.kind == "input" and resource.name or nil
    end
    assert.same({ "NORMAL0", "POSITION0", "TEXCOORD0" }, names)
    local source = assert(luafx.expand(at:path(EFFECT))).stages.vertex.variants[1]:source()
    assert.matches("Pixel VS", source)
    assert.not_matches("#version", source)
    assert.not_matches("PS", source)
  end)
end)
