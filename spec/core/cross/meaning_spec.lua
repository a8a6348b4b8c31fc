--- What a source means must reach every platform's code, or the build must say at which line it
--- cannot. `building` also verifies whatever builds.
local building = require("spec.support.building")
local judges = require("spec.support.judges")
local platforms = require("spec.support.platforms")

local function fragment(head, body)
  return ("#version 450\n%s\nout vec4 color;\nvoid main() {\n%s\n}\n"):format(head, body)
end

local function program_for(platform, parts, keys)
  parts.vertex = parts.vertex or platforms.fixture("cover.vert")
  local built = building.ok(parts, { platform = platform })
  return platforms.program(built.bundle, "e", keys)
end

local function first_pixel(platform, parts, uniforms, keys)
  local picture = judges.picture(platform, program_for(platform, parts, keys), uniforms)
  return picture and { table.unpack(picture, 1, 4) }
end

local function expect_pixel(expected, ...)
  local pixel = first_pixel(...)
  if not pixel then return pending(judges.absence) end
  assert.same(expected, pixel)
end

local function refusal(platform, parts)
  local outcome = building.run(parts, { platform = platform })
  assert.is_nil(outcome.bundle)
  return outcome.messages
end

describe("what luafx does not know", function()
  it("is refused at its line, under the source's name", function()
    local head = "#extension GL_EXT_fragment_shader_barycentric : require"
    local said = refusal("gl330", { fragment = fragment(head, "color.xyz = gl_BaryCoordEXT;") })
    assert.matches("e%.frag:5:%d+: error: luafx cannot translate 'gl_BaryCoordEXT' for gl330", said)
  end)

  it("includes gl_PointCoord on Direct3D, and atomics on images on Metal", function()
    local said = refusal("d3d11", { fragment = fragment("", "color.xy = gl_PointCoord;") })
    assert.matches("e%.frag:5:%d+: error: d3d11 has no gl_PointCoord", said)
    local counting = fragment(
      "layout(r32ui) uniform uimage2D counts;",
      "color = vec4(imageAtomicAdd(counts, ivec2(0), 1u));"
    )
    said = refusal("metal", { fragment = counting })
    assert.matches("e%.frag:5:%d+: error: metal has no atomics on images", said)
  end)

  it("shows none of SPIRV-Cross's ids or luafx's marks", function()
    local head = "layout(push_constant) uniform Blur { double weights[4]; } blur;"
    local said =
      refusal("d3d11", { fragment = fragment(head, "color.x = float(blur.weights[1]);") })
    assert.matches(
      "e%.frag:2:%d+: error: this shader cannot be translated for d3d11.*weights",
      said
    )
    assert.not_matches("lfx", said)
    assert.not_matches("ID %d", said)
  end)
end)

describe("gl_FragCoord", function()
  local SHOW = "color = vec4(gl_FragCoord.xy * 20.0 / 255.0, 0, 1);"
  for qualifier, expected in pairs({
    origin_upper_left = { 10, 150, 0, 255 },
    pixel_center_integer = { 0, 0, 0, 255 },
    ["origin_upper_left, pixel_center_integer"] = { 0, 140, 0, 255 },
  }) do
    it("follows " .. qualifier, function()
      local head = ("layout(%s) in vec4 gl_FragCoord;"):format(qualifier)
      expect_pixel(expected, "gl330", { fragment = fragment(head, SHOW) })
    end)
  end

  it("cannot count from the top where the first row is the bottom", function()
    local parts = { fragment = fragment("layout(origin_upper_left) in vec4 gl_FragCoord;", SHOW) }
    assert.matches(
      "e%.frag:2:8: error: on gles3, gl_FragCoord counts from",
      refusal("gles3", parts)
    )
    building.ok(parts, { platform = "d3d11" })
    parts.project = 'clip_space = "opengl"'
    assert.matches("e%.frag:2:8: error: on d3d11", refusal("d3d11", parts))
  end)
end)

describe("a qualifier that is only a promise", function()
  it("is dropped where it would be invalid", function()
    local source = fragment("layout(depth_greater) out float gl_FragDepth;", "gl_FragDepth = 1.0;")
    assert.not_matches("depth_greater", program_for("gl330", { fragment = source }).fragment)
    assert.matches(": SV_Depth;", program_for("d3d11", { fragment = source }).fragment)
    assert.matches("depth%(greater%)", program_for("metal", { fragment = source }).fragment)
  end)
end)

describe("an output that nothing reads", function()
  it("is flat in ESSL if it holds an integer", function()
    local vertex = [[
      struct Pair { float a; int b; };
      out int plain; out Pair pair; out Block { uint member; };
      void main() { plain = 1; pair.b = 2; member = 3u; gl_Position = vec4(0); }]]
    local program = program_for("gles3", { vertex = vertex })
    platforms.expect_valid(judges.of("gles3", { program }), pending)
  end)
end)

describe("a global's initialiser", function()
  it("runs for what a built-in function does to its argument", function()
    local head = "uniform float u; float whole = 0.0; float part = modf(u, whole);"
    local source = fragment(head, "color = vec4(whole / 255.0);")
    expect_pixel({ 7, 7, 7, 7 }, "gl330", { fragment = source }, { "u 7.5" })
  end)
end)

describe("a uniform's initialiser", function()
  local READER = [[
    uniform float tide;
    in vec2 a_position;
    out float seen;
    void main() { seen = tide; gl_Position = vec4(a_position, 0.0, 1.0); }]]

  for what, body in pairs({ reads = "vec4(seen, tide, 0, 1)", ignores = "vec4(seen, 0.2, 0, 1)" }) do
    it("holds for the other stage, if its own " .. what .. " it", function()
      local head = "const float LOW = 0.1; uniform float tide = 2.0 * LOW; in float seen;"
      local parts = { vertex = READER, fragment = fragment(head, "color = " .. body .. ";") }
      assert.is_near(0.2, building.ok(parts):member("vertex", "Globals", "tide").default[1], 1e-6)
      expect_pixel({ 51, 51, 0, 255 }, "gl330", parts)
    end)
  end

  it("stays in GLSL, whatever its type, and in every variant", function()
    local head = [[uniform struct S { bool on; ivec2 n; }
      s = S(true, ivec2(-3, 54)); uniform mat2 m = mat2(0.0, 0.4, 0.0, 0.0);
      uniform float taps[] = float[](0.0, 0.6);]]
    local body = "color = vec4(s.on, float(s.n.x + s.n.y) / 255.0, m[0][1], 1);\n"
      .. "#ifdef A\ncolor.a = taps[taps.length() - 1];\n#endif"
    local parts = { fragment = fragment(head, body), fields = "Keys = { A = false }" }
    expect_pixel({ 255, 51, 102, 153 }, "gl330", parts, nil, { A = true })
  end)

  it(
    "is an error if the stages disagree, or if it follows keys that the other stage lacks",
    function()
      local source =
        fragment("uniform float tide = 0.5; in float seen;", "color = vec4(seen + tide);")
      local said =
        refusal("vulkan", { vertex = READER:gsub("tide;", "tide = 1.0;", 1), fragment = source })
      assert.matches(
        "e%.frag:2:15: error: 'tide' starts as 0.5 here, but as 1.0 in the vertex",
        said
      )
      source = source:gsub("= 0.5;", "=\n#ifdef A\n0.5\n#else\n0.7\n#endif\n;")
      said =
        refusal("vulkan", { vertex = READER, fragment = source, fields = "Keys = { A = false }" })
      assert.matches("e%.vert:1:%d+: error: 'tide' has its initial value in the fragment", said)
    end
  )
end)

describe("gl_InstanceID", function()
  local VERTEX = [[
    #version 460
    void main() {
      gl_Position = vec4(gl_InstanceID);
    #ifdef DRAWS
      gl_Position.y = gl_DrawID;
    #endif
    }]]
  local PARTS = { vertex = VERTEX, fields = "Keys = { DRAWS = false }" }

  it("counts from 0 on Metal, unlike gl_InstanceIndex", function()
    local plain = { vertex = VERTEX:gsub("gl_DrawID", "0.0"), fields = PARTS.fields }
    assert.matches("gl_InstanceIndex%) %- int%(gl_BaseInstance", program_for("metal", plain).vertex)
    plain.vertex = plain.vertex:gsub("gl_InstanceID", "gl_InstanceIndex")
    assert.not_matches("base_instance", program_for("metal", plain).vertex)
  end)

  it("does so in a function that only some variants call", function()
    local vertex = "float f() { return float(gl_InstanceID); }\n"
      .. "void main() { gl_Position = vec4(1);\n#ifdef A\ngl_Position.x = f();\n#endif\n}"
    local program = program_for("metal", { vertex = vertex, fields = "Keys = { A = true }" })
    assert.matches("float f%(.*%- int%(gl_BaseInstance", program.vertex)
    platforms.expect_valid(judges.msl({ program }), pending)
  end)

  it("counts from 0 on Vulkan in the variants that need the feature anyway", function()
    local built = building.ok(PARTS)
    assert.matches(
      "BaseInstance.*OpISub",
      building.disassembly(built:hit("vertex", { DRAWS = true }))
    )
    assert.not_matches("DrawParameters", building.disassembly(built:hit("vertex", {})))
  end)
end)

describe("a vector multiplied by a matrix in place", function()
  it("is a plain assignment on Metal, wherever it stands", function()
    local source = fragment(
      "uniform mat3 m; uniform mat4 n; uniform int i;",
      [[vec4 v = vec4(1), w[3] = vec4[](v, v, v);
      v *= n; v.xyz *= m; w[(i + 1) % 3] *= n;
      for (; v.x < 9.0; v *= n) w[0].y += v.y;
      color = v + w[0] + w[1];]]
    )
    local program = program_for("metal", { fragment = source })
    assert.not_matches("%*=", program.fragment)
    assert.matches("(w[%w_]*%b[]) = %1 %* ", program.fragment)
    platforms.expect_valid(judges.msl({ program }), pending)
  end)
end)

describe("SPIR-V", function()
  it("has a texture joined with its sampler in the block that samples", function()
    local head = "uniform texture2D t; uniform sampler s; uniform int n; uniform vec2 uv;"
    local inner = "texture(sampler2D(t, s), n > 1 ? uv * 2.0 : uv).xy"
    local body = ("color = texture(sampler2D(t, s), n > 0 ? %s : uv);"):format(inner)
    assert.equal("", judges.spirv({ (program_for("vulkan", { fragment = fragment(head, body) })) }))
  end)

  it("that is invalid is refused at its line, under its keys", function()
    local source = fragment(
      "#extension GL_EXT_scalar_block_layout : require\nlayout(scalar) uniform B { float a[2]; };",
      "color = vec4(0);\n#ifdef A\ncolor.x = a[1];\n#endif"
    )
    local said = refusal("vulkan", { fragment = source, fields = "Keys = { A = false }" })
    assert.matches("e%.frag:8:%d+: error: vulkan cannot run this shader: .*layout rules", said)
    assert.matches("when A=true", said)
    assert.not_matches("id %d", said)
  end)
end)

describe("HLSL for FXC", function()
  local function hlsl(head, body)
    local keyed = body .. "\n#ifdef A\ncolor.a = 0.5;\n#endif"
    local program =
      program_for("d3d11", { fragment = fragment(head, keyed), fields = "Keys = { A = false }" })
    assert.equal("", judges.hlsl({ program }))
    return (program.fragment:gsub("%s+", " "))
  end

  it("leaves two switches by flags, and ends each case in break", function()
    local text = hlsl(
      "uniform int n;",
      [[for (int i = 0; i < 4; i++) {
        switch (i) { case 0: switch (n) { case 1: continue; case 2: discard; } break; }
        color += 0.25;
      }]]
    )
    assert.matches("lfx_continues0 = true; break;.*discard; break;", text)
    assert.matches("if %(lfx_continues0%) { lfx_continues1 = true; break; }", text)
    assert.matches("if %(lfx_continues1%) { continue; } color %+=", text)
  end)

  it("stores to a vector's component by a choice, and to an array's element directly", function()
    local text = hlsl("uniform int n;", "vec2 v[2]; v[n][n] = 1.0; color.xy = v[0];")
    assert.matches("v_%d+%[n%]%.y = %(n == 1%) %? 1%.0f : v_%d+%[n%]%.y;", text)
  end)

  it("marks only the loops of unknown length", function()
    local text = hlsl(
      "uniform int n;",
      "for (int i = 0; i < 4; i++) color += 0.1;\nfor (int j = 0; j < n; j++) color += 0.1;\n"
        .. "do color += 0.1; while (color.x < 1.0);"
    )
    assert.not_matches("%[loop%] for %(int i", text)
    assert.matches("%[loop%] for %(int j.*%[loop%] do", text)
  end)

  it("takes the position before the clip distances, and what is generated last", function()
    local text = hlsl(
      "in float gl_ClipDistance[1];",
      "color = vec4(gl_ClipDistance[0], gl_PrimitiveID, 0, 0);"
    )
    assert.matches(
      ": SV_Position; float %S+ : SV_ClipDistance0; uint %S+ : SV_PrimitiveID; };",
      text
    )
  end)

  it("gives textureQueryLod its unclamped level", function()
    local text = hlsl("uniform sampler2D s;", "color.xy = textureQueryLod(s, gl_FragCoord.xy);")
    assert.matches("_tmp, s%.CalculateLevelOfDetailUnclamped%(", text)
  end)
end)

describe("lowered for what a language lacks", function()
  it("half packing gives the bits that Mesa's own does", function()
    local body = [[
      float x = (gl_FragCoord.x - 4.2) * exp2(gl_FragCoord.y * 6.1 - 30.0);
      uint bits = packHalf2x16(vec2(x, -x));
      uint again = floatBitsToUint(unpackHalf2x16(bits).y);
      color = vec4(bits & 255u, bits >> 24, (again >> 13) & 255u, again >> 24) / 255.0;]]
    local parts = { fragment = fragment("", body) }
    local own = judges.picture("gles3", (program_for("gles3", parts)))
    if not own then return pending(judges.absence) end
    assert.same(own, judges.picture("gl330", (program_for("gl330", parts))))
  end)

  it("an element of an array of samplers goes to a function that runs once", function()
    local head = [[uniform sampler2D layers[3]; uniform int n;
      float red(inout float calls, sampler2D s) { calls += 0.2; return texture(s, vec2(0.5)).r; }]]
    local body = "float calls = 0.0; color = vec4(red(calls, layers[n]), 0, 0, 1);\n"
      .. "#ifdef A\ncolor.b = red(calls, layers[n - 1]);\n#endif\ncolor.g = calls;"
    local parts = { fragment = fragment(head, body), fields = "Keys = { A = false }" }
    local uniforms = { "layers[0] 0", "layers[1] 1", "layers[2] 3", "n 2" }
    expect_pixel({ 160, 102, 80, 255 }, "gles3", parts, uniforms, { A = true })
    assert.equal("", judges.hlsl({ (program_for("d3d11", parts)) }))
  end)

  it("textureGather takes one channel of four texels", function()
    local body = "color = textureGather(s, vec2(0.3), 0) * vec4(1, 0.5, 0.25, 0.125);"
    local parts = { fragment = fragment("uniform sampler2D s;", body) }
    expect_pixel({ 160, 80, 40, 20 }, "gles3", parts, { "s 3" })
    assert.matches(
      "vec2%(0%.5, 1%.5%).*vec2%(1%.5%).*vec2%(1%.5, 0%.5%).*vec2%(0%.5%)",
      program_for("gles3", parts).fragment
    )
  end)

  it("a loop that always breaks runs once on ES 2", function()
    local body =
      "color = vec4(0); for (int i = 0; i < 4; i++) { color += 0.2;\n#ifdef A\nbreak;\n#endif\n}"
    local parts = { fragment = fragment("", body), fields = "Keys = { A = false }" }
    expect_pixel({ 51, 51, 51, 51 }, "gles2", parts, nil, { A = true })
  end)

  it("gl_VertexID may pass through a local, unless that is changed", function()
    local vertex = "void main() {\nint id = gl_VertexID;\n%s\ngl_Position = vec4(float(id & 1));\n}"
    local text = program_for("gles2", { vertex = vertex:format("") }).vertex
    assert.matches("gl_Position = vec4%(aQuadCorner%.y%)", text)
    assert.matches(
      "e%.vert:3:1: error: gles2 has no gl_VertexID",
      refusal("gles2", { vertex = vertex:format("id++;") })
    )
  end)

  it("constant gradients ask for a shadow map's level 0, and others are refused", function()
    local head, body =
      "uniform sampler2DShadow s;", "color.x = textureGrad(s, vec3(0), vec2(1), %s);"
    local parts = { fragment = fragment(head, body:format("vec2(1)")) }
    assert.matches("SampleCmpLevelZero", program_for("d3d11", parts).fragment)
    assert.matches("sample_compare%(.*level%(0%.0%)", program_for("metal", parts).fragment)
    parts.fragment = fragment(head, body:format("gl_FragCoord.xy"))
    assert.matches("e%.frag:5:%d+: error: metal has no choice of a shadow", refusal("metal", parts))
  end)
end)
