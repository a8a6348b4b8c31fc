local judges = require("spec.support.judges")
local platforms = require("spec.support.platforms")
local tables = require("luafx.util.tables")

--- Each fixture with its uniforms, and the platforms that must refuse it.
local CASES = {
  integers = {},
  switches = {},
  functions = {},
  matrices = { uniforms = { "skew 2 .3 .1 0  .5 3 .2 .4  0 .6 2.5 .1  .7 0 .3 2" } },
  arrays = {
    uniforms = {
      "lamps[0].place .5 .1",
      "lamps[0].power .2",
      "lamps[1].place .7 .3",
      "lamps[1].power .4",
      "steps[0] .25",
      "steps[1] .75",
      "layers[0] 2",
    },
  },
  bools = {
    uniforms = {
      "lit 1",
      "channels 1 0 0",
      "rows[1] 1",
      "switches.on 1",
      "switches.axes 0 1",
      "switches.gain .6",
    },
  },
  packing = { refused = { gles2 = true, vita = true } },
}

local function effects_for(platform)
  local effects = {}
  for name, case in pairs(CASES) do
    if not (case.refused or {})[platform] then
      effects[name] = { fragment = platforms.fixture(name .. ".frag") }
    end
  end
  return effects
end

local bundles = setmetatable({}, {
  __index = function(known, platform)
    known[platform] = platforms.build(effects_for(platform), { platform })[platform]
    return known[platform]
  end,
})

local function programs_of(bundle)
  local programs = {}
  for index, name in ipairs(bundle:effects()) do
    programs[index] = platforms.program(bundle, name)
  end
  return programs
end

local function expect_same_picture(expected, api, program, uniforms)
  local actual = judges.picture(api, program, uniforms)
  if not (expected and actual) then return pending("Mesa cannot draw here") end
  local shades = {}
  for index, byte in ipairs(expected) do
    shades[byte] = true
    assert.is_near(
      byte,
      actual[index],
      1,
      ("%s, byte %d:\n%s"):format(api, index, program.fragment)
    )
  end
  assert.is_true(#tables.sorted_keys(shades) > 3, "the picture is too plain to tell much")
end

describe("lowered code #slow", function()
  for _, platform in ipairs(platforms.ALL) do
    it("passes the judges of " .. platform, function()
      platforms.expect_valid(judges.of(platform, programs_of(bundles[platform])), pending)
    end)
  end

  for name, case in tables.sorted(CASES) do
    it("draws what Mesa draws from the source: " .. name, function()
      local source = { vertex = platforms.fixture("cover.vert") }
      source.fragment = platforms.fixture(name .. ".frag")
      local expected = judges.picture("gles3", source, case.uniforms)
      for _, api in ipairs({ "gl330", "gles3", "gles2" }) do
        if not (case.refused or {})[api] then
          expect_same_picture(expected, api, platforms.program(bundles[api], name), case.uniforms)
        end
      end
    end)
  end

  it("stays valid with -O, which leaves ESSL 100 alone", function()
    local optimized = platforms.build(effects_for("gles2"), { "gles3", "gles2", "d3d11" }, "-O")
    assert.same(programs_of(bundles.gles2), programs_of(optimized.gles2))
    local program = platforms.program(optimized.gles3, "bools")
    assert.not_equal(platforms.program(bundles.gles3, "bools").fragment, program.fragment)
    local expected =
      judges.picture("gles3", platforms.program(bundles.gles3, "bools"), CASES.bools.uniforms)
    expect_same_picture(expected, "gles3", program, CASES.bools.uniforms)
    platforms.expect_valid(judges.of("d3d11", programs_of(optimized.d3d11)), pending)
    platforms.expect_valid(judges.of("gles3", programs_of(optimized.gles3)), pending)
  end)

  it("is judged by a browser that does refuse an uncounted loop #heavy", function()
    local complaint = judges.webgl("webgl", {
      {
        vertex = "uniform int n; void main() { for (int i = 0; i < n; i++) gl_Position.x += 1.; }",
        fragment = "void main() {}",
      },
    })
    if not complaint then return pending(judges.absence) end
    assert.matches("[Ll]oop", complaint)
  end)

  it("is valid WebGL #heavy", function()
    platforms.expect_valid(judges.webgl("webgl", programs_of(bundles.gles2)), pending)
    platforms.expect_valid(judges.webgl("webgl2", programs_of(bundles.gles3)), pending)
  end)
end)

describe("a continue inside two switches", function()
  -- Mesa 22 gets the source wrong, so the sums are worked out here.
  it("continues the loop around both", function()
    local fragment = [[
      out vec4 color;
      void main() {
        color = vec4(0);
        for (int i = 0; i < 4; i++) {
          switch (i / 2) {
            case 0: switch (i) { case 1: continue; default: color.r += 0.2; } color.g += 0.4; break;
            case 1: color.b += 0.4;
          }
          color.a += 0.2;
        }
      }]]
    local program =
      platforms.program(platforms.build({ a = { fragment = fragment } }, { "gles2" }).gles2, "a")
    local picture = judges.picture("gles2", program)
    if not picture then return pending("Mesa cannot draw here") end
    assert.same({ 51, 102, 204, 153 }, { table.unpack(picture, 1, 4) })
  end)
end)

describe("an array of samplers that a loop indexes", function()
  it("draws the same where the index must be constant", function()
    local source = {
      vertex = "attribute vec2 a_position; void main() { gl_Position = vec4(a_position, 0, 1); }",
      fragment = [[
        precision highp float;
        uniform sampler2D layers[3];
        void main() {
          gl_FragColor = vec4(gl_FragCoord.xy / 8.0, 0.0, 1.0);
          for (int i = 0; i < 3; i++)
            gl_FragColor.b += texture2D(layers[i], vec2(0.5)).r / float(i + 1);
        }]],
    }
    local built =
      platforms.build({ a = tables.merged(source, { more = 'Version = "100"' }) }, platforms.ALL)
    local uniforms = { "layers[0] 1", "layers[1] 3", "layers[2] 0" }
    local expected = judges.picture("gles2", source, uniforms)
    for _, api in ipairs({ "gl330", "gles3", "gles2" }) do
      expect_same_picture(expected, api, platforms.program(built[api], "a"), uniforms)
    end
    for _, platform in ipairs(platforms.ALL) do
      platforms.expect_valid(
        judges.of(platform, { (platforms.program(built[platform], "a")) }),
        pending
      )
    end
  end)
end)

describe("what cannot be lowered", function()
  local HEAD = "#version 450\nuniform sampler2D map;\nuniform int count;\nout vec4 color;\n"
  -- Statements on line 7, after the declarations on line 5.
  local REFUSALS = {
    gles2 = {
      { "color = texelFetch(map, ivec2(0), 0);", "gles2 has no texelFetch" },
      { "color = vec4(uint(count));", "gles2 has no unsigned integers" },
      { "for (int i = 0; i < count; i++) color += 1.0;", "gles2 has no loops but 'for (int i" },
      { "for (int i = 0; i < 4; i++) { color += 1.0; i += count; }", "gles2 has no loops but" },
      { "while (color.x < 1.0) color += 0.1;", "gles2 has no loops but" },
      { "gl_FragDepth = 0.5;", "gles2 has no gl_FragDepth" },
      { "color = textureLod(map, vec2(0), 2.0);", "gles2 has no textureLod in fragment shaders" },
      {
        "color.xy = oblong * vec3(1);",
        "gles2 has no matrices that are not square",
        "uniform mat3x2 oblong;",
      },
      {
        "color = texture(fog, vec3(0));",
        "gles2 has no 3D textures, which 'fog' needs",
        "uniform sampler3D fog;",
      },
      {
        "color = far[count];",
        "gles2 needs a constant or a loop's index here",
        "uniform vec4 far[300];",
      },
    },
    vita = {
      { "color = vec4(textureSize(map, 0).x);", "vita has no textureSize" },
    },
    gles3 = {
      {
        "color = textureGather(sky, vec3(0));",
        "gles3 has no textureGather",
        "uniform samplerCube sky;",
      },
      {
        "color = data;",
        "gles3 has no storage blocks, which 'Data' needs",
        "buffer Data { vec4 data; };",
      },
      {
        "color = texture(sampler2D(maps[count], filters[count]), vec2(0));",
        "gles3 has no arrays of separate samplers",
        "uniform texture2D maps[2]; uniform sampler filters[2];",
      },
    },
    gl330 = { { "color = vec4(bitCount(count));", "gl330 has no bitCount" } },
    d3d11 = {
      {
        "color = texture(ids, vec2(0));",
        "d3d11 has no filtered integer textures",
        "uniform isampler2D ids;",
      },
    },
    metal = { { "color = vec4(double(count) / 3.0lf);", "metal has no doubles" } },
  }

  for platform, rows in tables.sorted(REFUSALS) do
    it("is reported at its line for " .. platform, function()
      local effects = {}
      for index, row in ipairs(rows) do
        effects["case" .. index] =
          { fragment = ("%s%s\nvoid main() {\n%s\n}\n"):format(HEAD, row[3] or "", row[1]) }
      end
      local result = platforms.run(platforms.files(effects), { platform })
      assert.equal(1, result.status)
      assert.is_nil(result.bundles[platform])
      for index, row in ipairs(rows) do
        local said = result.err:match("case" .. index .. "%.frag:7:%d+: error: ([^\n]*)")
        assert.equal(row[2], said and said:sub(1, #row[2]), result.err)
      end
    end)
  end

  it("names the keys under which it happens, and spares the other platforms' guards", function()
    local fragment = HEAD
      .. [[
      void main() {
        color = vec4(count);
      #if defined(EXACT) && !defined(LUAFX_PLATFORM_VITA)
        color = texelFetch(map, ivec2(0), 0);
      #endif
      }]]
    local contents =
      platforms.files({ a = { fragment = fragment, more = "Keys = { EXACT = false }" } })
    local result = platforms.run(contents, { "gles2", "vita" })
    assert.matches("a%.frag:8:%d+: error: gles2 has no texelFetch", result.err)
    assert.matches("EXACT=true", result.err)
    assert.not_matches("vita has no", result.err)
  end)

  it("is found beside a rewritten gl_VertexID", function()
    local vertex = [[
      void main() {
        gl_Position = vec4(float(gl_VertexID % 2));
        gl_Position.y = gl_InstanceID;
      }]]
    local effect =
      { vertex = vertex, fragment = "out vec4 color; void main() { color = vec4(1); }" }
    local result = platforms.run(platforms.files({ a = effect }), { "vita" })
    assert.matches("a%.vert:3:%d+: error: vita has no gl_InstanceID", result.err)
    assert.not_matches("has no gl_VertexID", result.err)
  end)

  it("builds once a recipe lists the extension", function()
    local fragment = HEAD
      .. "void main() { color = vec4(dFdx(gl_FragCoord.x)); gl_FragDepth = 0.5; }"
    local contents = platforms.files({ a = { fragment = fragment } })
    contents["deep.lua"] = [[return { extends = "gles2",
      options = { extensions = { "GL_EXT_frag_depth", "GL_OES_standard_derivatives" } } }]]
    local result = platforms.run(contents, { "deep.lua" })
    assert.equal(0, result.status, result.err)
    local program = platforms.program(result.bundles["deep.lua"], "a")
    platforms.expect_valid(judges.of("gles2", { program }), pending)
  end)

  it("includes compute shaders, before GL 4.3 and ES 3.1", function()
    local compute =
      "layout(local_size_x = 1) in;\nbuffer Data { float x; };\nvoid main() { x = 1.0; }"
    local result = platforms.run(platforms.files({ a = { compute = compute } }), { "gles3" })
    assert.matches("a%.comp[:%d]* error: gles3 has no compute shaders", result.err)
  end)
end)
