local folder = require("spec.support.folder")
local pictures = require("spec.support.pictures")
local previewed = require("spec.fixtures.previewed_hlsl")

local function draw(files, ...)
  local at <close> = folder.new(files)
  return pictures.preview(at, "a.effect", "--size", "48", "--mesh", "cube", ...)
end

describe("luafx preview of HLSL #slow", function()
  local expected

  lazy_setup(function()
    expected = draw(previewed.GLSL)
    assert.is_true(expected:count_colors() > 30)
  end)

  local function assert_same(files, ...)
    local picture, result = draw(files, ...)
    assert.not_matches("could not guess", result.out)
    assert.is_true(picture:part_differing(expected, 2) < 0.005, result.out)
    return result.out
  end

  for name, way in require("luafx.util.tables").sorted(previewed.WAYS) do
    it("draws what the same shader in GLSL does, with " .. name, function()
      local said = assert_same(previewed.hlsl(way))
      assert.equal(name:find("v, M") ~= nil, said:find("transposed, for mul") ~= nil)
      assert.not_matches("Sampler", said)
    end)
  end

  it("draws one picture on each API, whatever clip space the project has", function()
    for _, clip_space in ipairs({ "direct3d", "opengl" }) do
      for _, platform in ipairs({ "sdl3_vulkan", "gl330", "gles3" }) do
        local files = previewed.hlsl(previewed.WAYS["mul(v, M) and an affine matrix"], clip_space)
        assert_same(files, "-p", platform)
      end
    end
  end)
end)
