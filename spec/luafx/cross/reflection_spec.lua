local building = require("spec.support.building")
local folder = require("spec.support.folder")
local platforms = require("spec.support.platforms")

local function fragment(head, body)
  return ("%s\nout vec4 color;\nvoid main() {\n%s\n}\n"):format(head, body)
end

describe("reflection", function()
  it("gives a block the size that each API wants bound", function()
    local head = "uniform Wide { vec4 a; float b; }; uniform Narrow { float c; vec2 d; float e; };"
    local parts = { fragment = fragment(head, "color = a + c;") }
    for platform, sizes in pairs({
      vulkan = { 20, 20 },
      gl330 = { 32, 32 },
      d3d11 = { 32, 32 },
      metal = { 32, 24 },
    }) do
      local built = building.ok(parts, { platform = platform })
      local function size_of(name)
        return built:resource("fragment", "uniform_block", name).field.size
      end
      assert.same(sizes, { size_of("Wide"), size_of("Narrow") }, platform)
    end
  end)

  it("has the offsets at which a cbuffer that HLSL cannot declare is read", function()
    local head = "layout(push_constant) uniform P { vec4 a; mat2 m; layout(row_major) mat2 r; "
      .. "float taps[3]; int n; };"
    local body = "color.x = m[1].y;\ncolor.y = r[1].x;\n#ifdef A\ncolor.z = taps[n];\n#endif"
    local parts = { fragment = fragment(head, body), fields = "Keys = { A = false }" }
    local built = building.ok(parts, { platform = "d3d11" })
    local text = built:hit("fragment", { A = true }).code
    local members = built:resource("fragment", "push_constants", "P").field.members
    assert.same(
      { 16, 8, 32, 48 },
      { members[2].offset, members[2].matrix_stride, members[3].offset, members[4].offset }
    )
    assert.matches("uint4 lfx_words_P[4]", text, 1, true)
    assert.matches("asfloat%(lfx_words_P%[1%]%.w%);%s*color%.x =", text)
    assert.matches("asfloat%(lfx_words_P%[2%]%.y%);%s*color%.y =", text)
    assert.matches("int%(lfx_words_P%[3%]%.w%);.* %* 1%) %+ 12;.*>> 2%]%[%S+ & 3%]", text)
  end)

  it("gives push constants a free slot, if the one after the blocks does not exist", function()
    for platform, last in pairs({ d3d11 = 13, metal = 30 }) do
      local head =
        "layout(push_constant) uniform P { vec4 a; }; layout(binding = %d) uniform B { vec4 b; };"
      local built = building.ok(
        { fragment = fragment(head:format(last), "color = a + b;") },
        { platform = platform }
      )
      assert.equal(0, built:resource("fragment", "push_constants", "P").slot)
    end
  end)

  it("means a texture_buffer by samplerBuffer on Metal", function()
    local source = fragment("uniform samplerBuffer t;", "color = texelFetch(t, 5000);")
    local text = building.ok({ fragment = source }, { platform = "metal" }):hit("fragment").code
    assert.matches("texture_buffer<float> t .*t%.read%(uint%(5000%)%)", text)
  end)
end)

describe("the header", function()
  it("has a macro for each value, a name for push constants, and padded structs", function()
    local project <close> = folder.new(building.files({
      fragment = fragment("layout(push_constant) uniform P { vec4 a; float b; };", "color = MIX;"),
      fields = 'Keys = { MIX = { "a+b", "a-b", "a*b" } }',
    }))
    assert.equal(0, project:luafx("build", "-p", "vulkan", "-p", "metal", "--header", "s.h").status)
    local text = project:read("s.h")
    assert.matches("MIX_a_b 0u\n.*MIX_a_b_1 1u\n.*MIX_a_b_2 2u\n", text)
    assert.matches("#define S_E_BLOCK_P 0u", text, 1, true)
    assert.matches("sizeof(s_e_P) >= 32", text, 1, true)
  end)
end)

describe("a variant's hash", function()
  local SOURCE = [[
    uniform vec4 tint, glow_1;
    uniform sampler2D map;
    out vec4 color;
    float twice(float x) { float y = x * 2.0; return y; }
    void main() {
      vec4 a = tint, b = glow_1;
    #ifndef FOG
      color = tint;
    #endif
      for (int i = 0; i < 3; i++) a += twice(a.x) > 0.0 && b.y > 1.0 ? b : texture(map, a.xy);
      color = a - b;
    }]]
  local NAMES = { "vulkan", "gles3", "d3d11", "metal" }

  local function hashes(source, ...)
    local effect = { fragment = source, more = "Keys = { FOG = false }" }
    local found = {}
    for name, bundle in pairs(platforms.build({ a = effect }, NAMES, ...)) do
      found[name] = bundle:lookup("a", "fragment", { FOG = true }).hash
    end
    return found
  end

  it("stays when only another variant changes", function()
    local other =
      SOURCE:gsub("color = tint;", "ivec2 q = ivec2(b); if (q.x > 7) a = texture(map, q);")
    assert.same(hashes(SOURCE), hashes(other))
    assert.same(hashes(SOURCE, "--no-share"), hashes(other, "--no-share"))
  end)

  it("changes with any edit to its own code", function()
    local before = hashes(SOURCE)
    for _, edit in ipairs({ { "a %- b", "b - a" }, { "2%.0", "3.0" }, { "glow_1", "glow_2" } }) do
      for name, hash in pairs(hashes((SOURCE:gsub(edit[1], edit[2])))) do
        assert.not_equal(before[name], hash, edit[2] .. " on " .. name)
      end
    end
  end)
end)

describe("the descriptor, which has no reflection,", function()
  local function build(vertex, source)
    local project <close> = folder.new(building.files({ vertex = vertex, fragment = source }))
    local result = project:luafx("build", "-p", "descriptor")
    return result,
      project:read("out/descriptor/data/e.vert"),
      project:read("out/descriptor/data/e.frag")
  end

  it("keeps initial values and the bindings that the source gives", function()
    local head =
      "uniform vec2 at = vec2(0.375); layout(binding = 3) uniform sampler2D given; uniform sampler2D free;"
    local _, _, text = build(nil, fragment(head, "color = texture(given, at) + texture(free, at);"))
    assert.matches("uniform vec2 at = vec2(0.375);", text, 1, true)
    assert.matches("420pack.*\nlayout%(binding = 3%) uniform sampler2D given;", text)
    assert.matches("\nuniform sampler2D free;", text, 1, true)
  end)

  it("has varyings that link, whether they meet by location or by name", function()
    local _, vertex, text = build(
      "layout(location = 2) out vec2 a; out vec2 first, b; void main() { gl_Position = vec4(0); }",
      fragment("layout(location = 2) in vec2 other; flat in vec2 b;", "color = vec4(other, b);")
    )
    assert.matches("\nout vec2 lfx_varying2;", vertex)
    assert.matches("\nin vec2 lfx_varying2;", text)
    assert.matches("\nflat out vec2 b;", vertex)
    assert.matches("\nout vec2 first;", vertex)
  end)

  it("refuses a uniform's location, which it cannot keep", function()
    local result = build(nil, fragment("layout(location = 3) uniform vec4 t;", "color = t;"))
    assert.matches("e%.frag:1:35: error: descriptor cannot keep the location of 't'", result.err)
  end)

  it("refuses a uniform that the engine could not find by its name", function()
    local head = "struct M { sampler2D paint; }; uniform M m;"
    local result = build(nil, fragment(head, "color = texture(m.paint, vec2(0));"))
    assert.matches("e%.frag:1:%d+: error: descriptor has no reflection.*'m%.paint'", result.err)
  end)
end)
