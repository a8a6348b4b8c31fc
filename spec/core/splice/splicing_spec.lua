local building = require("spec.support.building")
local folder = require("spec.support.folder")
local judges = require("spec.support.judges")
local pictures = require("spec.support.pictures")
local random_program = require("spec.support.random_program")
local splices = require("luafx.verify.splices")

-- building.run also verifies: it compares every spliced text with a whole translation.

local PLATFORMS = { "gl330", "gles3", "gles2", "d3d11", "metal", "vita", "webgpu" }
local FLAGS = { "A", "B", "C", "D", "E" }
local KEYS = "Keys = { A = false, B = false, C = false, D = false, E = false }"

local function stage_of(built, stage)
  return built.summary.platforms[built.platform].effects.e.stages[stage or "fragment"]
end

local function every_assignment()
  local all = {}
  for bits = 0, (1 << #FLAGS) - 1 do
    all[bits + 1] = {}
    for i, flag in ipairs(FLAGS) do
      all[bits + 1][flag] = bits >> (i - 1) & 1 == 1
    end
  end
  return all
end

local VERTEX = [[
in vec2 position;
out vec2 uv;
void main() { gl_Position = vec4(position, 0.0, 1.0); uv = 0.5 + 0.5 * position; }
]]

--- Its statements differ in all that SPIRV-Cross looks at beyond a statement.
local FRAGMENT = [[
in vec2 uv;
out vec4 color;
float count = 0.0;
float next() {
#ifdef A
  count += 0.125;
#endif
  return count;
}
void shade(vec2 at, out float level) {
#ifdef B
  at *= 0.5;
#endif
  level = at.x;
#ifdef C
  if (at.y > 0.4) return;
#endif
  level += at.y * 0.25;
}
void main() {
  float level, sum = 0.0;
  shade(uv, level);
  for (int i = 0; i < 4; i++) {
    sum += uv.x > 0.5 && uv.y > 0.5 ? 0.0625 : 0.125;
#ifdef D
    if (sum > uv.y) break;
#endif
#ifdef B
    if (i == 1) continue;
#endif
    sum += 0.03125;
  }
  color = vec4(level, sum, count + next() + count, 1.0);
#ifdef E
  if (uv.x < 0.25) return;
#endif
  color.b += 0.25;
}
]]
local PARTS = { vertex = VERTEX, fragment = FRAGMENT, fields = KEYS }

describe("splicing", function()
  for _, platform in ipairs(PLATFORMS) do
    it("makes 32 valid texts from a few translations on " .. platform, function()
      local built, programs = building.ok(PARTS, { platform = platform }), {}
      assert.same({ 32, 32 }, { stage_of(built).variants, stage_of(built).spliced })
      assert.is_true(built.summary.translations <= 8)
      for i, keys in ipairs({ {}, { A = true, C = true, E = true }, { B = true, D = true } }) do
        programs[i] = { vertex = built:hit("vertex").code }
        programs[i].fragment = built:hit("fragment", keys).code
      end
      -- Few machines have a compiler for Cg, so platforms_spec alone asks for one.
      -- WGSL needs a browser, which webgpu_spec starts.
      local is_judged = platform ~= "vita" and platform ~= "webgpu"
      if is_judged then assert.equal("", judges.of(platform, programs)) end
    end)
  end

  for _, platform in ipairs({ "gl330", "gles3", "gles2" }) do
    it("draws what whole translations draw on " .. platform .. " #slow", function()
      local project <close> = folder.new(building.files(PARTS))
      local items, colors = {}, {}
      for i, keys in ipairs(every_assignment()) do
        items[("%02d"):format(i)] = { effect = "e", keys = keys }
      end
      local function draw(...)
        assert.equal(0, project:luafx("build", "-p", platform, ...).status)
        return (pictures.draw(project, platform, 16, items))
      end
      local spliced, whole = draw(), draw("--no-share")
      for name, picture in pairs(spliced) do
        assert.equal(0, picture:part_differing(whole[name], 0))
        colors[picture.rgb] = true
      end
      assert.equal(32, #require("luafx.util.tables").sorted_keys(colors))
    end)
  end

  it("goes on with specialisation constants", function()
    local fragment = [[
layout(constant_id = 2) const int COUNT = 3;
layout(constant_id = 4) const float GAIN = 2.0;
out vec4 color;
void main() {
  color = vec4(GAIN);
#ifdef A
  float sums[COUNT];
  sums[1] = color.y;
  color.x = sums[1];
#endif
#ifdef B
  color.y = float(COUNT + 1);
#endif
}
]]
    for _, platform in ipairs({ "gl330", "d3d11", "metal" }) do
      local parts = { fragment = fragment, fields = "Keys = { A = false, B = false }" }
      local built = building.ok(parts, { platform = platform })
      assert.equal(4, stage_of(built).spliced)
      assert.not_matches("COUNT", built:hit("fragment").code)
      assert.matches("COUNT", built:hit("fragment", { B = true }).code)
    end
  end)

  it("asks for an extension only in the variants that need it", function()
    local built = building.ok({
      fragment = "out vec4 c; void main() { c = gl_FragCoord;\n"
        .. "#ifdef A\nc.x = dFdx(c.y);\n#endif\n#ifdef B\nc.y = 1.0;\n#endif\n}",
      fields = "Keys = { A = false, B = false }",
    }, { platform = "gles2" })
    assert.equal(4, stage_of(built).spliced)
    assert.matches("standard_derivatives", built:hit("fragment", { A = true }).code)
    assert.not_matches("standard_derivatives", built:hit("fragment", { B = true }).code)
  end)

  it("declares an image by all its uses in the variant", function()
    local built = building.ok({
      compute = [[
layout(local_size_x = 1) in;
layout(rgba8) uniform image2D image;
void main() {
  vec4 texel = vec4(N);
#ifdef A
  texel += imageLoad(image, ivec2(0));
#endif
  imageStore(image, ivec2(0), texel);
}
]],
      fields = "Keys = { A = false, N = { 1, 2 } }",
    }, { platform = "metal" })
    assert.equal(4, stage_of(built, "compute").spliced)
    assert.matches("access::read_write", built:hit("compute", { A = true, N = 2 }).code)
    assert.matches("access::write", built:hit("compute", { N = 2 }).code)
  end)

  it("joins separate textures and samplers for GLSL, unless a texture has two samplers", function()
    local function build(second)
      local fragment = "uniform texture2D a, b; uniform sampler s, other; out vec4 c;\n"
        .. "void main() { c = gl_FragCoord;\n#ifdef A\nc += texture(sampler2D(a, s), c.xy);\n#endif\n"
        .. "#ifdef B\nc *= texture(sampler2D(%s), c.zw);\n#endif\n}"
      local parts =
        { fragment = fragment:format(second), fields = "Keys = { A = false, B = false }" }
      return building.run(parts, { platform = "gles3" })
    end
    local built = build("b, s")
    assert.equal(4, stage_of(built).spliced)
    assert.matches("sampler2D b;", built:hit("fragment", { B = true }).code)
    assert.matches("when A=true B=true %(1 of 4 variants%)", build("a, other").messages)
  end)

  it("declares a separate texture once for GLSL, where it is both sampled and fetched", function()
    local fragment = [[
      #extension GL_EXT_samplerless_texture_functions : require
      uniform texture2D a; uniform sampler s; out vec4 c;
      void main() { c = gl_FragCoord;
      #ifdef A
      c += texture(sampler2D(a, s), c.xy);
      #endif
      #ifdef B
      c *= texelFetch(a, textureSize(a, 0) - 1, 0);
      #endif
      }]]
    local parts = { fragment = fragment, fields = "Keys = { A = false, B = false }" }
    local code =
      building.ok(parts, { platform = "gles3" }):hit("fragment", { A = true, B = true }).code
    assert.equal(1, select(2, code:gsub("sampler2D a;", "")))
    assert.matches("texture%(a, .*texelFetch%(a, ", code)
  end)

  it("translates whole where a global has the name that a local would get", function()
    local function parts(name)
      local fragment = "out vec4 c; uniform float %s; void main() { float x = gl_FragCoord.x; c.x = x;\n"
        .. "#ifdef A\nc.y = %s;\n#endif\n}"
      return { fragment = fragment:format(name, name), fields = "Keys = { A = false }" }
    end
    local plain = building.ok(parts("u"), { platform = "gles3" })
    assert.equal(2, stage_of(plain).spliced)
    local taken = plain:hit("fragment").code:match("x_%d+")
    assert.equal(0, stage_of(building.ok(parts(taken), { platform = "gles3" })).spliced)
  end)

  it("counts its translations in the summary", function()
    local project <close> = folder.new(building.files(PARTS))
    assert.matches(
      "%d compilations and %d translations in",
      project:luafx("build", "-p", "gles3").out
    )
  end)

  for i, platform in ipairs(PLATFORMS) do
    it("agrees with a whole translation on random shaders, for " .. platform .. " #slow", function()
      random_program.check(100 * i + 1, 100 * i + 8, platform)
    end)
  end
end)

describe("the judge of splices", function()
  local WHOLE = [[
struct S
{
    float x;
};
uniform float a;
uniform float idle;
out vec4 c;
void main()
{
    int lfxMARK_9 = 0;
    float x_3;
    if (true)
    {
    }
    lfxMARK_9 = 1;
    f(a);
    lfxMARK_9 = 2;
    x_3 = a;
}
]]
  local SPLICED =
    "out vec4 c;\nuniform float a;\n\nvoid main()\n{\n    f(a);\n    float x_3;\n    x_3 = a;\n}\n"

  it("allows another order, and leaves out what nothing names", function()
    assert.is_nil(splices.difference(SPLICED, WHOLE))
  end)

  it("misses no line", function()
    for _, lost in ipairs({
      "uniform float a;\n",
      "out vec4 c;\n",
      "    f%(a%);\n",
      "    float x_3;\n",
    }) do
      assert.is_string(splices.difference(SPLICED:gsub(lost, ""), WHOLE))
    end
    assert.is_string(splices.difference(SPLICED:gsub("float x_3", "int x_3"), WHOLE))
  end)
end)
