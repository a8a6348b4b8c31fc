local building = require("spec.support.building")
local judges = require("spec.support.judges")
local platforms = require("spec.support.platforms")

local series = building.series

local function run(platform, effect)
  return platforms.run(platforms.files({ e = effect }), { platform })
end

--- The reflection of an effect that builds with no warning, and that the platform's judges accept.
local function accepted(platform, effect, judged_as)
  local result = run(platform, effect)
  assert.not_matches("warning", result.err)
  assert.equal(0, result.status, result.err)
  local program, reflection = platforms.program(result.bundles[platform], "e")
  platforms.expect_valid(judges.of(judged_as or platform, { program }), pending)
  return reflection
end

local function sampling(vertex_count, fragment_count)
  return {
    vertex = ("%s void main() { gl_Position = vec4(0) %s; }"):format(
      series("uniform sampler2D v@;", vertex_count),
      series(" + texture(v@, vec2(0))", vertex_count)
    ),
    fragment = ("%s out vec4 c; void main() { c = vec4(0) %s; }"):format(
      series("uniform sampler2D f@;", fragment_count),
      series(" + texture(f@, vec2(0))", fragment_count)
    ),
  }
end

--- Each item is a type, which may be an array's, and how many varyings have it.
local function passing(...)
  local head, writes, reads = "", "", ""
  for index, item in ipairs({ ... }) do
    local kind, size = item[1]:match("(%w+)(.*)")
    local name = ("v%d_@%s"):format(index, size == "" and "" or "[0]")
    head = head .. series(("WAY %s v%d_@%s;\n"):format(kind, index, size), item[2])
    writes = writes .. series(("%s = %s(p.x);"):format(name, kind), item[2])
    reads = reads .. series(("c.x += float(%s);"):format(name), item[2])
  end
  return {
    vertex = head:gsub("WAY", "out")
      .. ("in vec4 p; void main() { %s gl_Position = p; }"):format(writes),
    fragment = head:gsub("WAY", "in")
      .. ("out vec4 c; void main() { c = vec4(0); %s }"):format(reads),
  }
end

describe("slots, counted as the platform counts them,", function()
  it("give each stage of OpenGL its own samplers, in one numbering", function()
    for _, platform in ipairs({ "gl330", "gles3" }) do
      local units = {}
      for _, stage in pairs(accepted(platform, sampling(16, 16))) do
        for _, it in pairs(stage) do
          if it.kind == "sampler" then units[it.slot + 1] = it.name end
        end
      end
      assert.equal(32, #units)
      assert.matches(
        "needs 17 textures or samplers, and %w+ has 16",
        run(platform, sampling(0, 17)).err
      )
    end
    assert.matches("gles2 has 8 for samplers", run("gles2", sampling(1, 8)).err)
  end)

  it("keep textures apart from samplers", function()
    local function separate(count)
      local body = series(" + texture(sampler2D(t@, s), vec2(0))", count)
      local text = "uniform sampler s; uniform sampler2D z; %s out vec4 c;\n"
        .. "void main() { c = texture(z, vec2(0)) %s; }"
      return { fragment = text:format(series("uniform texture2D t@;", count), body) }
    end
    for platform, most in pairs({ d3d11 = 64, metal = 31 }) do
      local found = accepted(platform, separate(most - 1)).fragment
      assert.same({ 0, 1 }, { found.s.slot, found.z.slot })
      assert.matches(("has %d for textures"):format(most), run(platform, separate(most)).err)
      assert.matches("has 16 for samplers", run(platform, sampling(0, 17)).err)
    end
  end)

  it("pack varyings as ESSL does", function()
    -- The example of the specification's appendix.
    local example = {
      { "vec4", 1 },
      { "mat3", 1 },
      { "vec2[3]", 1 },
      { "vec2[2]", 1 },
      { "vec2", 1 },
      { "float[3]", 1 },
      { "float[2]", 1 },
      { "float", 1 },
    }
    accepted("gles2", passing(table.unpack(example)))
    accepted("gles2", passing({ "vec3", 8 }, { "float", 8 }))
    accepted("gles3", passing({ "vec2", 30 }))
    for _, too_many in ipairs({
      { { "float", 33 } },
      { { "vec3", 9 } },
      { { "vec3", 7 }, { "vec2", 3 } },
      { { "mat2", 4 }, { "float", 1 } },
      { { "float[9]", 1 } },
    }) do
      assert.matches("gles2 has 8 for varyings", run("gles2", passing(table.unpack(too_many))).err)
    end
    assert.matches("vulkan has 16 for varyings", run("vulkan", passing({ "float", 17 })).err)
  end)

  it("do not hide each other's errors, or those of translating", function()
    local effect = passing({ "vec4", 9 })
    effect.fragment = series("uniform sampler2D f@;", 9)
      .. effect.fragment:gsub(
        "}$",
        series("c += texture(f@, c.xy);", 9) .. "c += texelFetch(f1, ivec2(0), 0); }"
      )
    local result = run("gles2", effect)
    for _, words in ipairs({ "8 for varyings", "8 for samplers", "error: [^\n]*texelFetch" }) do
      assert.matches(words, result.err)
    end
    assert.is_nil(result.bundles.gles2)
  end)

  it("are those of ES 3.0 on webgl1", function()
    accepted("webgl1", passing({ "vec4", 15 }), "gles2")
    local effect = sampling(2, 16)
    effect.fragment = effect.fragment:gsub("texture%(f1, vec2%(0%)", "textureLod(f1, vec2(0), 1.0")
    assert.matches(
      "^#version 100",
      platforms.program(run("webgl1", effect).bundles.webgl1, "e").fragment
    )
    accepted("webgl1", sampling(2, 16), "gles2")
    assert.matches("webgl1 has 15 for varyings", run("webgl1", passing({ "vec4", 16 })).err)
  end)
end)
