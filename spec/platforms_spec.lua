local folder = require("spec.support.folder")
local judges = require("spec.support.judges")
local luafx = require("luafx")
local platforms = require("spec.support.platforms")
local tables = require("luafx.tables")

local EFFECTS = {}

EFFECTS.names = {
  more = 'Version = "100"',
  vertex = [[
    attribute vec2 a_position;
    attribute vec4 sample;
    uniform mat4 matrix;
    varying vec4 linear;
    vec4 average(vec4 in_) { return in_ * 0.5; }
    void main() { linear = matrix * average(sample); gl_Position = vec4(a_position, 0.0, 1.0); }]],
  fragment = [[
    precision mediump float;
    struct Light { float level, float3, distance; };
    uniform sampler2D texture;
    uniform Light kernel;
    uniform float sampler, M_PI, noise;
    varying vec4 linear;
    float saturate(float lerp) { float thread = lerp; return clamp(thread, 0.0, 1.0); }
    float frac(float register) { return fract(register); }
    void main() {
      float sum = kernel.level + kernel.float3 + kernel.distance + sampler + M_PI + noise;
      gl_FragColor = texture2D(texture, linear.xy) * saturate(frac(sum));
    }]],
}

EFFECTS.reserved = {
  fragment = [[
    uniform float input = 0.25, half;
    uniform bool sample = true;
    out vec3 output;
    void main() { output = vec3(input, half, sample); }]],
}

EFFECTS.located = {
  vertex = [[
    in vec2 a_position;
    layout(location = 0) out vec2 first;
    layout(location = 1) out vec2 second;
    void main() { first = vec2(0.2); second = vec2(0.8); gl_Position = vec4(a_position, 0, 1); }]],
  fragment = [[
    layout(location = 1) in vec2 first;
    layout(location = 0) in vec2 other;
    out vec4 color;
    void main() { color = vec4(first, other); }]],
}

EFFECTS.shared = {
  more = 'Version = "310 es"',
  vertex = [[
    struct Fog { vec3 tint; float depth; };
    uniform Fog fog;
    uniform float time;
    uniform Camera { mat4 view; bool is_flat; } camera;
    in vec2 a_position;
    out float v_fade;
    void main() {
      v_fade = time + fog.depth;
      gl_Position = camera.view * vec4(a_position, 0, 1);
    }]],
  fragment = [[
    precision mediump float;
    struct Fog { vec3 tint; float depth; };
    uniform Fog fog;
    uniform float time, own, unused;
    uniform Camera { mat4 view; bool is_flat; } eye;
    in float v_fade;
    out vec4 color;
    void main() { color = vec4(fog.tint * v_fade, eye.is_flat ? time : own); }]],
}

EFFECTS.ignored = {
  more = "Keys = { TILED = false, SHADED = false }",
  vertex = [[
    in vec2 a_position;
    out vec2 v_a;
    #ifdef TILED
    out float v_b;
    #endif
    out mat3 v_c;
    out vec2 v_d;
    void main() {
      v_a = v_d = a_position;
      v_c = mat3(a_position.x);
      gl_Position = vec4(a_position, 0, 1);
      gl_PointSize = 2.0;
    }]],
  fragment = [[
    in vec2 v_a;
    in mat3 v_c;
    in vec2 v_d;
    out vec4 color;
    void main() {
      color = vec4(v_d, gl_FrontFacing, 1);
    #ifdef SHADED
      color.rgb *= v_c * gl_FragCoord.xyz;
    #endif
    }]],
}

EFFECTS.sets = {
  fragment = [[
    layout(set = 0, binding = 0) uniform sampler2D layers[3];
    layout(set = 1, binding = 0) uniform sampler2D mask;
    layout(set = 0, binding = 1) uniform Near { vec4 near; };
    layout(set = 1, binding = 1) uniform Far { vec4 far; };
    out vec4 color;
    void main() { color = texture(layers[2], near.xy) * texture(mask, far.xy); }]],
}

EFFECTS.material = {
  fragment = [[
    struct Material { sampler2D paint; float gloss; };
    uniform Material material;
    out vec4 color;
    vec4 look(Material it) { return texture(it.paint, vec2(0.5)) * it.gloss; }
    void main() { color = look(material); }]],
}

EFFECTS.padded = {
  fragment = [[
    struct Lamp { float power; vec3 tint; float reach; vec2 cone; int kind; mat3 frame; float last[2]; };
    uniform Lamps { float first; Lamp lamps[2]; float after; };
    out vec4 color;
    vec3 shine(Lamp it) { return it.frame * it.tint * it.power * it.reach * it.last[0] * it.kind; }
    void main() { color = vec4(shine(lamps[0]), lamps[1].cone.y + first + after); }]],
}

--- These need more than ES 2 and Cg have.
local MODERN = {}

MODERN.blocks = {
  vertex = [[
    in vec2 a_position;
    in mat4 a_world;
    out Surface { vec2 place; flat int kind; } surface;
    out float v_id;
    invariant out float v_same;
    layout(push_constant) uniform Draw { vec4 shift; } draw;
    void main() {
      surface.place = a_position; surface.kind = gl_VertexID; v_id = v_same = gl_InstanceID;
      gl_Position = a_world * draw.shift;
    }]],
  fragment = [[
    in Surface { vec2 place; flat int kind; };
    flat in float v_id;
    in float v_same;
    uniform texture2D picture;
    uniform sampler smoothly;
    uniform Tints { vec4 tint; };
    out vec4 color;
    void main() { color = texture(sampler2D(picture, smoothly), place) * tint * kind * v_id * v_same; }]],
}

local function is_modern(platform)
  return platform ~= "gles2" and platform ~= "vita"
end

local bundles, modern

local function program_of(platform, effect, keys)
  bundles = bundles or platforms.build(EFFECTS, platforms.ALL)
  modern = modern or platforms.build(MODERN, { "gl330", "gles3", "d3d11", "metal" })
  return platforms.program((MODERN[effect] and modern or bundles)[platform], effect, keys)
end

local function members_of(resource)
  local members = {}
  for _, member in ipairs(resource.field.members) do
    members[member.name] = member
  end
  return members
end

local function all_programs(platform)
  local programs = { (program_of(platform, "ignored", { TILED = true, SHADED = true })) }
  for name in tables.sorted(tables.merged(EFFECTS, is_modern(platform) and MODERN or nil)) do
    table.insert(programs, (program_of(platform, name)))
  end
  return programs
end

describe("the text platforms", function()
  for _, platform in ipairs(platforms.ALL) do
    it("write code that passes the judges of " .. platform, function()
      platforms.expect_valid(judges.of(platform, all_programs(platform)), pending)
    end)
  end

  it("write valid WebGL #heavy", function()
    platforms.expect_valid(judges.webgl("webgl", all_programs("gles2")), pending)
    platforms.expect_valid(judges.webgl("webgl2", all_programs("gles3")), pending)
  end)

  it("keep the source's names and defaults in reflection, beside the names in the code", function()
    for _, platform in ipairs(platforms.ALL) do
      local program, reflection = program_of(platform, "reserved")
      local members = members_of(reflection.fragment.Globals)
      assert.same({ 0.25 }, members.input.default)
      assert.equal("bool", members.sample.type)
      for name, member in pairs(members) do
        assert.matches(" " .. (member.api_name or name) .. "[ ;]", program.fragment)
      end
    end
  end)

  it("rename only what the language reserves", function()
    assert.equal("texture", select(2, program_of("gles2", "names")).fragment.texture.api_name)
    assert.equal("lfx0_texture", select(2, program_of("gles3", "names")).fragment.texture.api_name)
    assert.matches("uniform mat4 matrix;", program_of("gl330", "names").vertex)
  end)

  it("declare only the loose uniforms that are used, each by itself", function()
    for _, platform in ipairs({ "gl330", "gles3", "gles2", "vita" }) do
      local program, reflection = program_of(platform, "shared")
      assert.matches("uniform float own;", program.fragment)
      assert.not_matches("unused", program.fragment)
      assert.equal("", reflection.fragment.Globals.api_name)
    end
  end)

  it("raise to highp only what the stages share", function()
    local fragment = program_of("gles3", "shared").fragment
    assert.matches("uniform highp float time;", fragment)
    assert.matches("in highp float v_fade;", fragment)
    assert.matches("precision mediump float;.*uniform float own;", fragment)
  end)

  it("turn a block into uniforms that ES 2 finds by their names in reflection", function()
    local program, reflection = program_of("gles2", "shared")
    local camera = members_of(reflection.fragment.Camera)
    local picture = judges.picture("gles2", program, {
      camera.view.api_name .. " 1 0 0 0  0 1 0 0  0 0 1 0  0 0 0 1",
      camera.is_flat.api_name .. " 1",
      "time 0.2",
      "fog.depth 0.8",
      "fog.tint 1 0 0.4",
    })
    if not picture then return pending("Mesa cannot draw here") end
    assert.same({ 255, 0, 102, 51 }, { table.unpack(picture, 1, 4) })
  end)

  it("find a struct's sampler by its name in reflection", function()
    local program, reflection = program_of("gles2", "material")
    local uniforms =
      { reflection.fragment["material.paint"].api_name .. " 2", "material.gloss 0.5" }
    local picture = judges.picture("gles2", program, uniforms)
    if not picture then return pending("Mesa cannot draw here") end
    assert.equal(60, picture[1])
  end)

  it("link varyings by location when their names differ", function()
    for _, api in ipairs({ "gl330", "gles3", "gles2" }) do
      local program, reflection = program_of(api, "located")
      assert.equal(reflection.vertex.second.api_name, reflection.fragment.first.api_name)
      local picture = judges.picture(api, program)
      if not picture then return pending("Mesa cannot draw here") end
      assert.same({ 204, 204, 51, 51 }, { table.unpack(picture, 1, 4) })
    end
  end)

  it("give Direct3D's stages one signature in every variant", function()
    local function signature(text, direction)
      local body = text:match("struct SPIRV_Cross_" .. direction .. "\n{\n(.-)};")
      return (body:gsub("[^\n]*: SV_[^\n]*\n", ""):gsub("precise ", ""))
    end
    local expected = signature(program_of("d3d11", "ignored").vertex, "Output")
    assert.equal(6, select(2, expected:gsub("float4 %S+ : TEXCOORD", "")))
    for _, keys in ipairs({ {}, { TILED = true }, { SHADED = true } }) do
      local program = program_of("d3d11", "ignored", keys)
      assert.equal(expected, signature(program.vertex, "Output"))
      assert.equal(expected, signature(program.fragment, "Input"))
    end
    local blocks = program_of("d3d11", "blocks")
    assert.equal(signature(blocks.vertex, "Output"), signature(blocks.fragment, "Input"))
  end)

  it("lay out a cbuffer's structs as reflection says", function()
    local program, reflection = program_of("d3d11", "padded")
    local offsets, block =
      judges.hlsl_offsets(program.fragment), members_of(reflection.fragment.Lamps)
    assert.equal(block.after.offset, offsets.after)
    for _, member in ipairs(block.lamps.members) do
      assert.equal(
        block.lamps.offset + member.offset,
        offsets["lamps." .. member.name],
        member.name
      )
    end
  end)

  it("give the registers and indices that the code has, and none twice", function()
    local SPELLINGS = {
      d3d11 = {
        sampler = "%s[%%[%%d%%]]* : register%%(t%d%%)",
        block = "cbuffer %s : register%%(b%d%%)",
      },
      metal = {
        sampler = "%s %%[%%[texture%%(%d%%)",
        block = "constant %s& %%S+ %%[%%[buffer%%(%d%%)",
      },
      vita = { sampler = "%s[%%[%%d%%]]* : TEXUNIT%d;" },
    }
    for platform, spellings in pairs(SPELLINGS) do
      local program, reflection = program_of(platform, "sets")
      local found = reflection.fragment
      for name, kind in pairs({
        layers = "sampler",
        mask = "sampler",
        Near = "block",
        Far = "block",
      }) do
        local pattern = (spellings[kind] or ""):format(found[name].api_name, found[name].slot)
        assert.matches(pattern, program.fragment)
      end
      assert.not_equal(found.Near.slot, found.Far.slot)
      assert.is_true(
        found.mask.slot < found.layers.slot or found.mask.slot >= found.layers.slot + 3
      )
    end
    local program, reflection = program_of("d3d11", "blocks")
    assert.matches(
      ("cbuffer Draw : register%%(b%d%%)"):format(reflection.vertex.Draw.slot),
      program.vertex
    )
  end)

  it("use only Cg's own semantics", function()
    local known = { "POSITION", "NORMAL", "COLOR", "TEXCOORD", "PSIZE", "WPOS", "FACE", "TEXUNIT" }
    for _, program in ipairs(all_programs("vita")) do
      for semantic in (program.vertex .. program.fragment):gmatch("[%w%]] : (%u[%a_]+)%d*;") do
        assert.truthy(tables.index_of(known, semantic), semantic)
      end
    end
    local program, reflection = program_of("vita", "ignored")
    assert.matches("a_position : " .. reflection.vertex.a_position.api_name, program.vertex)
    assert.matches("gl_PointSize : PSIZE", program.vertex)
  end)

  it("keep Direct3D's writable buffers clear of its render targets", function()
    local fragment = [[
      buffer Counts { uint counts[]; };
      readonly buffer Tints { vec4 tints[]; };
      out vec4 color;
      void main() { color = tints[atomicAdd(counts[0], 1u)]; }]]
    local built = platforms.build({ a = { fragment = fragment } }, { "d3d11" })
    local program, reflection = platforms.program(built.d3d11, "a")
    assert.is_true(reflection.fragment.Counts.slot > 0)
    assert.matches(("register%%(u%d%%)"):format(reflection.fragment.Counts.slot), program.fragment)
    assert.matches(("register%%(t%d%%)"):format(reflection.fragment.Tints.slot), program.fragment)
    assert.equal("", judges.hlsl({ program }))
  end)

  it("report a uniform that has two types, where the stages share it", function()
    local contents = platforms.files({
      a = {
        vertex = "uniform vec4 shift;\nvoid main() { gl_Position = shift; }",
        fragment = "out vec4 color;\nuniform float shift;\nvoid main() { color = vec4(shift); }",
      },
    })
    local message =
      "a.frag:2:%d+: error: on gl330 the stages share 'shift', but it is float here and vec4"
    assert.matches(message, platforms.run(contents, { "gl330" }).err)
    assert.equal(0, platforms.run(contents, { "d3d11" }).status)
  end)

  it("write a function alike whatever else the variant has", function()
    local fragment = [[
      #ifdef MORE
      uniform float level;
      float value(float x) { return x + level; }
      #endif
      uniform float gain;
      float shade(float x) { float level = x * gain, value = level * level; return value; }
      out vec4 color;
      void main() {
      #ifdef MORE
        color = vec4(value(1.0));
      #endif
        color += shade(gl_FragCoord.x);
      }]]
    local names = { "gles3", "gles2", "d3d11", "vita" }
    local effect = { fragment = fragment, more = "Keys = { MORE = false }" }
    for _, bundle in pairs(platforms.build({ a = effect }, names)) do
      local function shade(keys)
        return assert(platforms.program(bundle, "a", keys).fragment:match("shade%(.-\n}"))
      end
      assert.equal(shade({}), shade({ MORE = true }))
    end
  end)

  it("are verified, and a stale bundle is noticed", function()
    local project <close> = folder.new(platforms.files({ a = EFFECTS.ignored }))
    assert.equal(0, project:luafx("build", "-p", "gles2", "-p", "metal").status)
    local result = project:luafx("verify", "-p", "gles2", "-p", "metal")
    assert.equal(0, result.status, result.err)
    project:write("a.frag", (EFFECTS.ignored.fragment:gsub("gl_FrontFacing", "0")))
    assert.matches(
      "fragment code is not what the sources give now",
      project:luafx("verify", "-p", "metal").err
    )
  end)

  it("are verified by OpenGL's rules", function()
    local valid = program_of("gles2", "ignored").fragment
    local texts = { valid, (valid:gsub("void main%(%)\n{", "%0 int n = 5 %% 2;")) }
    local problems = require("luafx.core.cross").check_glsl("fragment", texts, {})
    assert.equal("", problems[1])
    assert.matches("'%%'", problems[2])
  end)

  it("are there for luafx.compile", function()
    local project <close> = folder.new({ ["a.frag"] = EFFECTS.sets.fragment })
    local result = assert(
      luafx.compile({ file = project:path("a.frag"), stage = "fragment", platform = "gles3" })
    )
    assert.equal("", judges.glslang({ { fragment = result.code } }))
    assert.matches("^#version 300 es", result.code)
  end)
end)
