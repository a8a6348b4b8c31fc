--- The tolerance: no more than 1 pixel in 200 differs by over 2 levels of 255 in any channel.
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local pictures = require("spec.support.pictures")

local LEVELS, PART = 2, 0.005

--- The picture on Vulkan, with the validation layer silent, is held against the others.
local function check(file, words, platforms)
  local scratch <close> = folder.new()
  local function draw(platform)
    return pictures.preview(scratch, file, "-p", platform, "--size", "96", table.unpack(words))
  end
  local first, result = draw("vulkan")
  assert.is_true(first:count_colors() > 30, "the picture is nearly empty")
  assert.not_matches("could not guess", result.out)
  for _, platform in ipairs(platforms) do
    local part = draw(platform):part_differing(first, LEVELS)
    assert(part <= PART, ("%.1f%% of the pixels differ on %s"):format(100 * part, platform))
  end
end

local NEWER, ALL = { "gl330", "gles3" }, { "gl330", "gles3", "gles2" }

describe("every backend gives the same picture of #slow", function()
  for _, case in ipairs({
    { ALL, "unlit" },
    { ALL, "unlit", "ALPHA_MODE=BLEND", "VERTEX_COLOR=true", "--mesh", "cube" },
    { NEWER, "lit" },
    { NEWER, "lit", "SKINNING=true", "COLOR_MAP=true", "NORMAL_MAP=true", "LIGHT_COUNT=16" },
    { NEWER, "marble" },
    { ALL, "water" },
    { ALL, "car_paint" },
    { ALL, "car_paint", "DECAL=true", "DUST=true", "PEARL=false" },
    { { "gl410" }, "rock" },
    { { "gl330", "gl410" }, "wireframe", "--mesh", "cube" },
    { ALL, "post" },
    { ALL, "sprites/single", "CENTERED=true" },
    { ALL, "sprites/batched" },
    { {}, "fractal" },
  }) do
    it(table.concat(case, " ", 2), function()
      check(files.real_path("effects/" .. case[2] .. ".effect"), { table.unpack(case, 3) }, case[1])
    end)
  end

  it("lit, or on gles2 its simple technique, which is lit from the same side", function()
    local scratch <close> = folder.new()
    local file = files.real_path("effects/lit.effect")
    for _, case in ipairs({ { "gles3", "physical" }, { "gles2", "simple" } }) do
      local picture, result = pictures.preview(scratch, file, "-p", case[1], "--size", "32")
      assert.matches(("technique '%s'"):format(case[2]), result.out)
      assert.is_true(picture:at(9, 12)[2] > picture:at(19, 26)[2] + 30)
      assert.is_true(picture:at(16, 20)[1] > picture:at(16, 20)[3] + 60)
    end
  end)

  for _, keys in ipairs({
    {},
    { "HAS_NORMAL_VEC3=true", "USE_SKINNING=true", "MATERIAL_CLEARCOAT=true", "USE_PUNCTUAL=true" },
  }) do
    it("the unmodified gltf_small #workloads " .. table.concat(keys, " "), function()
      check(os.getenv("LUAFX_WORKLOADS") .. "/gltf_small.effect", keys, NEWER)
    end)
  end
end)
