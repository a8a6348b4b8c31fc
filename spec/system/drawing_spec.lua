local folder = require("spec.support.folder")
local luafx = require("luafx")
local pictures = require("spec.support.pictures")

local assert_color = pictures.assert_color
local SIZE, BLACK, RED, GREEN = 16, { 0, 0, 0 }, { 1, 0, 0, 1 }, { 0, 1, 0, 1 }

local function paint(mode, color, place, after)
  local material = { paint = color, place = place }
  return { effect = "paint", keys = { MODE = mode }, material = material, after = after }
end

local function over(background, item)
  item.background = background
  return item
end

local LIGHTS = {}
for i = 1, 9 do
  local position, color =
    { i % 3 / 2, (i - 1) // 3 / 2, 0, 1 }, { 0.015 * i, 0.15 - 0.015 * i, 0.07 }
  LIGHTS[i] = { variables = { ["light position"] = position, ["light color"] = color } }
end

local PROBE = {
  name = "Probe",
  { name = "p", 10, 20, 30, 40, 50, 60 },
  { name = "m", 70, 80, 90, 100, 110, 120, 130, 140, 150 },
  { name = "f", 160 },
}

local ITEMS = {
  swapped = { effect = "swapped" },
  gradient = { effect = "gradient" },
  packing = { effect = "packing", blocks = { PROBE, { name = "Absent", { name = "x", 1 } } } },
  kinds = {
    effect = "kinds",
    material = {
      ["parts[1].tint"] = { 0, 0, 0.5 },
      ["parts[1].weights"] = { 0, 0.8 },
      is_on = 1,
      level = 77,
    },
  },
  alpha = over({ 0, 0, 1, 1 }, paint("alpha", { 1, 0, 0, 0.25 })),
  add = over({ 0.2, 0.2, 0, 1 }, paint("add", { 0.4, 0, 0.6, 1 })),
  mask = paint("green", { 1, 1, 1, 1 }),
  back = paint("plain", RED, { -1, 1, 0.5 }),
  two_sided = paint("both", RED, { -1, 1, 0.5 }),
  depth = paint("plain", RED, { 0.5, 0.5, 0.2 }, { paint("plain", GREEN, { 1, 1, 0.6 }) }),
  stencil = paint("mark", RED, { 0.5, 0.5, 0.5 }, { paint("marked", GREEN) }),
  four_lights = { effect = "four_lights", lights = LIGHTS },
  nine_lights = { effect = "nine_lights", lights = LIGHTS },
  sprite = { effect = "sprite" },
  centered_sprite = { effect = "centered_sprite" },
  batched_sprites = { effect = "batched_sprites" },
}

describe("a real draw", function()
  local project, cache = nil, {}

  local function drawn(platform)
    cache[platform] = cache[platform] or { pictures.draw(project, platform, SIZE, ITEMS) }
    return table.unpack(cache[platform])
  end

  local function verdicts(platform, backend)
    local script = [[
      local viewer = require("viewer.core").open(%s)
      local checks, reflects = viewer:check_backend({ effect = "packing" }, %q)
      local counts = { passed = 0, failed = 0, skipped = 0 }
      for _, verdict in pairs(checks) do counts[verdict] = counts[verdict] + 1 end
      print(counts.passed, counts.failed, counts.skipped, reflects)
    ]]
    local result = pictures.run_script(project, script:format(pictures.device(platform), backend))
    local passed, failed, skipped, reflects = result.out:match("(%d)\t(%d)\t(%d)\t(%a+)")
    assert(passed, result.err)
    return { tonumber(passed), tonumber(failed), tonumber(skipped), reflects == "true" }
  end

  lazy_setup(function()
    project = folder.new(require("spec.support.drawn_effects"))
    local built, diagnostics = luafx.build({ path = project.root, platforms = pictures.PLATFORMS })
    assert(built, diagnostics[1] and diagnostics[1].message)
  end)

  lazy_teardown(function()
    local _ <close> = project
  end)

  for _, platform in ipairs(pictures.PLATFORMS) do
    describe("on " .. platform, function()
      it("matches varyings of one type that the stages declare in opposite orders", function()
        assert_color({ 255, 0, 51 }, drawn(platform).swapped:at(8, 8))
      end)

      it("has y upwards, in clip space and in gl_FragCoord", function()
        assert_color({ 8, 8, 255 }, drawn(platform).gradient:at(0, 15))
        assert_color({ 247, 247, 0 }, drawn(platform).gradient:at(15, 0))
      end)

      it("reads back every number of { vec2 p[3]; mat3 m; float f; }, at 0, 48 and 96", function()
        for column = 0, 15 do
          assert.equal(10 * (column + 1), drawn(platform).packing:at(column, 0)[1])
        end
        local bundle =
          require("luafx.core.runtime").open(project:read("out/" .. platform .. ".fxb"))
        local offsets = {}
        for _, resource in ipairs(bundle:lookup("packing", "fragment").reflection.resources) do
          for _, member in ipairs(resource.name == "Probe" and resource.field.members or {}) do
            offsets[member.name] = member.offset
          end
        end
        assert.same({ p = 0, m = 48, f = 96 }, offsets)
      end)

      it("fills structs, booleans, integers and initialisers", function()
        assert_color({ 102, 77, 153 }, drawn(platform).kinds:at(8, 8))
      end)

      it("blends and masks as the render states say", function()
        assert_color({ 64, 0, 191 }, drawn(platform).alpha:at(8, 8))
        assert_color({ 153, 51, 153 }, drawn(platform).add:at(8, 8))
        assert_color({ 0, 255, 0 }, drawn(platform).mask:at(8, 8))
      end)

      it("culls back faces, unless both sides are drawn", function()
        assert_color(BLACK, drawn(platform).back:at(8, 8))
        assert_color({ 255, 0, 0 }, drawn(platform).two_sided:at(8, 8))
      end)

      it("tests depth and stencil", function()
        assert_color({ 255, 0, 0 }, drawn(platform).depth:at(8, 8))
        assert_color({ 0, 255, 0 }, drawn(platform).depth:at(1, 1))
        assert_color({ 0, 255, 0 }, drawn(platform).stencil:at(8, 8))
        assert_color(BLACK, drawn(platform).stencil:at(1, 1))
      end)

      it("gives nine lights in three passes the picture of one pass", function()
        local three, one = drawn(platform).four_lights, drawn(platform).nine_lights
        assert.same({ "4 4 1", "9" }, { three.lights, one.lights })
        assert.equal(0, three:part_differing(one, 2)) -- each pass rounds to a byte
        local u, v, expected = 3.5 / SIZE, 1 - 5.5 / SIZE, { 25.5, 25.5, 25.5 }
        for _, light in ipairs(LIGHTS) do
          local x, y = table.unpack(light.variables["light position"])
          for channel, amount in ipairs(light.variables["light color"]) do
            expected[channel] = expected[channel]
              + 255 * amount * (1 - 0.7 * math.sqrt((u - x) ^ 2 + (v - y) ^ 2))
          end
        end
        assert_color(expected, three:at(3, 5), 2)
      end)

      it("puts each sprite's corners where its source says", function()
        local sprites = drawn(platform)
        assert_color({ 16, 16, 255 }, sprites.sprite:at(8, 7))
        assert_color({ 239, 16, 255 }, sprites.sprite:at(15, 7))
        assert_color(BLACK, sprites.sprite:at(7, 8))
        assert_color({ 16, 239, 255 }, sprites.centered_sprite:at(4, 4))
        assert_color(BLACK, sprites.centered_sprite:at(3, 3))
        assert_color({ 239, 16, 51 }, sprites.batched_sprites:at(7, 15))
        assert_color({ 16, 239, 255 }, sprites.batched_sprites:at(8, 0))
        assert_color(BLACK, sprites.batched_sprites:at(0, 0))
      end)

      it("passes the conformance suite, with nothing skipped", function()
        assert.same({ 6, 0, 0, true }, verdicts(platform, "device"))
      end)
    end)
  end

  it("gives sprites the same pixels on a true ES 2 context as on ES 3", function()
    local es2, driver = drawn("gles2")
    assert.matches("OpenGL ES 2.0", driver, 1, true)
    local bundle = require("luafx.core.runtime").open(project:read("out/gles2.fxb"))
    for _, name in ipairs({ "sprite", "centered_sprite", "batched_sprites" }) do
      assert.matches("aQuadCorner", bundle:lookup(name, "vertex").code)
      assert.equal(0, es2[name]:part_differing(drawn("gles3")[name], 0), name)
    end
  end)

  it("passes the conformance suite in software, skipping what needs reflection", function()
    assert.same({ 2, 0, 4, false }, verdicts("gles2", "software"))
  end)

  it(
    "stops at a block that has drifted from the shader, naming the block and the member",
    function()
      local item = { effect = "packing", blocks = { { name = "Probe", { name = "g", 1 } } } }
      assert.error_matches(function()
        pictures.draw(project, "gles2", SIZE, { item })
      end, "the block 'Probe' of 'packing' has no member 'g'")
    end
  )
end)
