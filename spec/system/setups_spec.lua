local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local pictures = require("spec.support.pictures")

local SETUPS = files.real_path("effects/setups")
local NAMES = { "classic", "lighting", "lighting+shadowmap", "lighting+stencil" }

-- Places on the scene's floor, as parts of the picture. The warm lamp is on the left.
local LEFT, RIGHT = { 0.1, 0.9 }, { 0.9, 0.9 }
local SHADED_FROM_WARM, SHADED_FROM_BLUE = { 0.83, 0.62 }, { 0.33, 0.66 }
local BESIDE_THE_BLOCK = { 0.31, 0.545 }

describe("the set-up #slow", function()
  local cache = {}

  local function drawn(name, ...)
    local key = table.concat({ name, ... }, " ")
    if not cache[key] then
      local scratch <close> = folder.new()
      local file = ("%s/%s.layers"):format(SETUPS, name)
      cache[key] = { pictures.preview(scratch, file, "--size", "160x120", ...) }
    end
    return table.unpack(cache[key])
  end

  local function color(picture, place)
    return picture:near(table.unpack(place))
  end

  for _, name in ipairs(NAMES) do
    it(name .. " lights the left of the floor warm, and the right blue", function()
      local left, right = color(drawn(name), LEFT), color(drawn(name), RIGHT)
      assert.is_true(left[1] > 200 and left[1] > left[3] + 60)
      assert.is_true(right[3] > 200 and right[3] > right[1] + 60)
    end)

    it(name .. " gives one picture on every backend", function()
      for index = 2, #pictures.PLATFORMS do
        local platform = pictures.PLATFORMS[index]
        assert.is_true(
          drawn(name, "-p", platform):part_differing(drawn(name), 2) <= 0.005,
          platform
        )
      end
    end)
  end

  it("classic lights in software what lighting does in the shader", function()
    local classic, result = drawn("classic")
    assert.matches("used: vertex_lit\n$", result.out)
    assert.matches("used: surface, technique 'per pixel'", select(2, drawn("lighting")).out)
    assert.is_true(classic:part_differing(drawn("lighting"), 6) < 0.01)
    assert.is_true(classic:part_differing(drawn("lighting"), 0) > 0.05)
  end)

  it("lighting uses static light only on the meshes that have it", function()
    local dark = drawn("lighting", "--variable", "ambient light=0,0,0")
    local ball = { 0.6, 0.58 }
    assert.same(color(drawn("lighting"), LEFT), color(dark, LEFT))
    assert.near(0.17 * 255, color(drawn("lighting"), ball)[2] - color(dark, ball)[2], 1.5)
    local unbaked = drawn("lighting", "--variable", "has static light=0")
    assert.is_true(
      color(unbaked, BESIDE_THE_BLOCK)[2] > color(drawn("lighting"), BESIDE_THE_BLOCK)[2] + 5
    )
  end)

  it("lighting falls back to software where its technique cannot run", function()
    local picture, result = drawn("lighting", "--lacks", "pixel lighting")
    assert.matches("used: vertex_lit\n$", result.out)
    assert.equal(0, picture:part_differing(drawn("classic"), 0))
  end)

  for _, name in ipairs({ "lighting+shadowmap", "lighting+stencil" }) do
    it(name .. " takes away each lamp's light behind the ball, and nowhere else", function()
      local plain, shadowed = drawn("lighting"), drawn(name)
      local function loss(place, channel)
        return color(plain, place)[channel] - color(shadowed, place)[channel]
      end
      assert.is_true(loss(SHADED_FROM_WARM, 1) > 60 and loss(SHADED_FROM_WARM, 3) < 35)
      assert.is_true(loss(SHADED_FROM_BLUE, 3) > 50 and loss(SHADED_FROM_BLUE, 1) < 20)
      for _, lit in ipairs({ LEFT, RIGHT, { 0.6, 0.5 }, { 0.97, 0.03 }, { 0.03, 0.03 } }) do
        pictures.assert_color(color(plain, lit), color(shadowed, lit), 2)
      end
    end)
  end

  it("lighting+stencil casts the shadows that lighting+shadowmap does", function()
    assert.is_true(drawn("lighting+stencil"):part_differing(drawn("lighting+shadowmap"), 16) < 0.04)
    assert.is_true(drawn("lighting+stencil"):part_differing(drawn("lighting"), 16) > 0.12)
  end)

  it("lighting+shadowmap draws each map once, and none that no mesh reads", function()
    assert.matches("\n2 shadow maps\n", select(2, drawn("lighting+shadowmap")).out)
    assert.not_matches(
      "shadow map",
      select(2, drawn("lighting+shadowmap", "--lacks", "pixel lighting")).out
    )
  end)
end)
