local building = require("spec.support.building")
local folder = require("spec.support.folder")
local luafx = require("luafx")

local function names(hit, kind)
  local found = {}
  for _, resource in ipairs(hit.reflection.resources) do
    found[#found + 1] = resource.kind == kind and resource.name or nil
  end
  return found
end

local function is_valid(hit)
  return building.through("spirv-val --target-env vulkan1.0", hit.code) == ""
end

describe("a source", function()
  local OLD_VERTEX = [[
attribute vec4 position; attribute vec2 uv;
uniform mat4 transform;
varying vec2 v_uv;
invariant varying vec3 v_fixed;
void main() { v_uv = uv; v_fixed = position.xyz; gl_Position = transform * position; }
]]
  local OLD_FRAGMENT = [[
#ifdef GL_ES
#extension GL_OES_standard_derivatives : enable
precision mediump float;
#endif
uniform sampler2D texture;
uniform samplerCube sky;
varying vec2 v_uv;
invariant varying vec3 v_fixed;
void main() { gl_FragColor = texture2D(texture, dFdx(v_uv)) + textureCube(sky, v_fixed); }
]]
  for _, version in ipairs({ "100", "110", "120" }) do
    it("of version " .. version .. " builds with the old forms, and keeps its names", function()
      local head = "#version " .. version .. "\n"
      local built = building.ok({ vertex = head .. OLD_VERTEX, fragment = head .. OLD_FRAGMENT })
      local hit = built:hit("fragment")
      assert.is_true(is_valid(hit) and is_valid(built:hit("vertex")))
      assert.same({ "sky", "texture" }, names(hit, "sampler"))
      assert.same({ "gl_FragColor" }, names(hit, "output"))
      assert.same({ "position", "uv" }, names(built:hit("vertex"), "input"))
    end)
  end

  it("builds in every later version", function()
    local versions = { "130", "140", "150", "330 core", "400", "410", "420", "430", "440", "450" }
    for _, version in ipairs({ "460", "300 es", "310 es", "320 es", table.unpack(versions) }) do
      local head = ("#version %s\nprecision highp float;\n"):format(version)
      building.ok({
        vertex = head
          .. "out float v; void main() { v = float(gl_VertexID); gl_Position = vec4(v); }",
        fragment = head
          .. "in float v; out vec4 c; uniform float u; void main() { c = vec4(u * v); }",
      })
    end
  end)

  it("may use words that later versions reserve, and write functions that they add", function()
    local built = building.ok({
      fragment = [[
#version 120
struct buffer { float shared; };
uniform buffer patch;
uniform float input, half;
float sample(float sampler) { return sampler * half; }
mat2 inverse(mat2 m) { return m; }
float round(float flat) { return floor(flat + 0.5); }
void main() { gl_FragColor = vec4(sample(input), inverse(mat2(patch.shared))[0], round(half)); }
]],
    })
    assert.equal("shared", built:member("fragment", "Globals", "patch").members[1].name)
    assert.equal("float", built:member("fragment", "Globals", "input").type)
    assert.not_matches("MatrixInverse", building.disassembly(built:hit("fragment")))
  end)

  it("may call a variable mat4x2 in version 110", function()
    local built = building.ok({
      fragment = "#version 110\nuniform float mat4x2;\nvoid main() { gl_FragColor = vec4(mat4x2); }",
    })
    assert.equal("float", built:member("fragment", "Globals", "mat4x2").type)
  end)

  it("gets one output for each gl_FragData that it writes", function()
    local built = building.ok({
      fragment = "#version 120\nvoid main() { gl_FragData[0] = vec4(0.0); gl_FragData[2] = vec4(1.0); }",
    })
    assert.equal(2, built:resource("fragment", "output", "gl_FragData2").slot)
    assert.equal(2, #names(built:hit("fragment"), "output"))
  end)

  it("may have its own transpose in version 120", function()
    local fragment = [[
#version 120
mat2 transpose(mat2 m) { return mat2(m[0][0], m[1][0], m[0][1], m[1][1]); }
void main() { gl_FragColor = vec4(transpose(mat2(gl_FragCoord))); }
]]
    assert.not_matches(
      "OpTranspose",
      building.disassembly(building.ok({ fragment = fragment }):hit("fragment"))
    )
  end)

  it("may index gl_FragData in a loop, and sample a shadow map the old way", function()
    local built = building.ok({
      fragment = [[
#version 120
uniform sampler2DShadow map;
void main() { for (int i = 0; i < 2; i++) gl_FragData[i] = shadow2D(map, vec3(0.5)).rgba; }
]],
      project = 'silence = { "device-limit" }',
    })
    assert.equal(8, built:resource("fragment", "output", "gl_FragData").slot_count)
    assert.equal("sampler2DShadow", built:resource("fragment", "sampler", "map").field.type)
  end)

  it("starts at its Entry, and what that cannot reach is never compiled", function()
    local built = building.ok({
      fragment = [[
out vec4 color;
uniform float only_in_main, used;
void broken() { this is not GLSL; }
void main() { color = vec4(only_in_main); broken(); }
void PS() { color = vec4(used); }
]],
      files = {
        ["e.effect"] = '{ VertexShader = "e.vert", FragmentShader = { File = "e.frag", Entry = "PS" } }',
      },
    })
    assert.is_nil(built:member("fragment", "Globals", "only_in_main"))
    assert.is_not_nil(built:member("fragment", "Globals", "used"))
  end)

  it("may choose between structs and arrays that are in blocks", function()
    local built = building.ok({
      fragment = [[
struct S { vec3 v; bool is_on; float list[2]; };
uniform S s, t;
uniform Block { S inner; float a[2], b[2]; };
out vec4 color;
void main() {
  S chosen = gl_FrontFacing ? s : gl_FragCoord.x > 1.0 ? t : inner;
  float list[2] = chosen.is_on ? a : b;
  color = vec4(chosen.v, list[1]);
}
]],
    })
    assert.is_true(is_valid(built:hit("fragment")))
  end)

  it("may keep samplers in structs, in arrays of them and through calls", function()
    local built = building.ok({
      fragment = [[
struct Layer { sampler2D map; };
struct Material { Layer base; float shine; sampler2D details[2]; };
struct Lamp { vec3 tint; sampler2D cookie; };
uniform Material material;
uniform Lamp lamps[3];
out vec4 color;
vec4 read(Layer layer, vec2 uv) { return texture(layer.map, uv); }
vec4 shade(Material m) { return read(m.base, vec2(m.shine)) + texture(m.details[1], vec2(0.0)); }
void main() {
  color = shade(material) + texture(lamps[2].cookie, lamps[1].tint.xy);
#ifdef MORE
  { float material = 2.0; color *= material; }
#endif
}
]],
      fields = "Keys = { MORE = false }",
    })
    local hit = built:hit("fragment", { MORE = true })
    assert.is_true(is_valid(hit))
    assert.same({ "lamps.cookie", "material.base.map", "material.details" }, names(hit, "sampler"))
    assert.equal(3, built:resource("fragment", "sampler", "lamps.cookie").slot_count)
  end)
end)

describe("reflection", function()
  local SOURCE = [[
struct Light { vec3 direction; bool is_on; };
layout(std140) uniform Scene { vec2 p[3]; mat3 m; float f; Light lights[2]; float grid[2][3]; };
layout(std430) buffer Particles { uint count; vec4 positions[]; } particles;
layout(push_constant) uniform Push { ivec2 offset; } push;
uniform bool is_lit = true;
uniform vec3 tint = vec3(1.0, 0.5, 0.25) * 2.0, plain;
uniform usampler2DArray ids;
layout(rgba8) uniform image2D target;
out vec4 color;
void main() {
  color = vec4(tint + plain, f) + particles.positions[push.offset.x] + imageLoad(target, ivec2(0));
  if (is_lit) color += vec4(texture(ids, vec3(0.0)));
}
]]
  local built
  lazy_setup(function()
    built = building.ok({ fragment = SOURCE })
  end)

  it("gives a block's std140 layout", function()
    local function member(name)
      return built:member("fragment", "Scene", name)
    end
    assert.same({ 0, 48, 96 }, { member("p").offset, member("m").offset, member("f").offset })
    assert.same({ 16, 3 }, { member("p").array_stride, member("p").array_length })
    assert.same({ "mat3", 16 }, { member("m").type, member("m").matrix_stride })
    assert.same(
      { "bool", 12 },
      { member("lights").members[2].type, member("lights").members[2].offset }
    )
    assert.same({ 2, 3 }, { member("grid").array_length, member("grid").members[1].array_length })
  end)

  it("keeps the types and initialisers of loose uniforms", function()
    assert.equal("bool", built:member("fragment", "Globals", "is_lit").type)
    assert.same({ 1 }, built:member("fragment", "Globals", "is_lit").default)
    assert.same({ 2, 1, 0.5 }, built:member("fragment", "Globals", "tint").default)
    assert.is_nil(built:member("fragment", "Globals", "plain").default)
  end)

  it("agrees with spirv-cross on every slot and offset", function()
    local theirs = require("dkjson").decode(
      building.through([[sh -c 'spirv-cross "$0" --reflect']], built:hit("fragment").code)
    )
    local kinds =
      { ubos = "uniform_block", ssbos = "storage_block", textures = "sampler", images = "image" }
    local count = 0
    for list, kind in pairs(kinds) do
      for _, entry in ipairs(theirs[list]) do
        local ours = built:resource("fragment", kind, entry.name)
        assert.same({ entry.set, entry.binding }, { ours.set, ours.slot })
        for i, member in ipairs(entry.block_size and theirs.types[entry.type].members or {}) do
          assert.same(
            { member.name, member.offset },
            { ours.field.members[i].name, ours.field.members[i].offset }
          )
        end
        count = count + 1
      end
    end
    assert.equal(5, count)
    assert.equal("usampler2DArray", built:resource("fragment", "sampler", "ids").field.type)
    assert.is_nil(built:resource("fragment", "push_constants", "Push").slot)
  end)

  it("gives a compute shader's workgroup, by key", function()
    local compute = building.ok({
      compute = "layout(local_size_x = N, local_size_y = 2) in; buffer B { uint n; }; void main() { n = 1u; }",
      fields = "Keys = { N = { 8, 64 } }",
    })
    assert.same({ 64, 2, 1 }, compute:hit("compute", { N = 64 }).reflection.workgroup)
    assert.same({ 8, 2, 1 }, compute:hit("compute").reflection.workgroup)
  end)
end)

describe("luafx.compile", function()
  local SOURCE = [[
out vec4 color;
#ifdef SHADOWS
#ifdef SOFT
uniform float radius;
#endif
#endif
uniform vec4 lights[N];
void main() { color = lights[0]; }
]]
  it("gives code, reflection and the keys that were read", function()
    local project <close> = folder.new({ ["a.frag"] = SOURCE })
    local call = { file = project:path("a.frag"), stage = "fragment" }
    call.keys = { SHADOWS = false, SOFT = true, N = 4, OTHER = 1 }
    local compiled = assert(luafx.compile(call))
    assert.same({ "N", "SHADOWS" }, compiled.keys_read)
    assert.is_true(is_valid(compiled))
    assert.equal(4, compiled.reflection.resources[2].field.members[1].array_length)
    call.keys.SHADOWS, call.platform = true, "gles3"
    compiled = assert(luafx.compile(call))
    assert.same({ "N", "SHADOWS", "SOFT" }, compiled.keys_read)
    assert.matches("^#version 300 es", compiled.code)
  end)

  it("returns nil and the diagnostics for a fault", function()
    local project <close> = folder.new({ ["a.frag"] = SOURCE })
    local compiled, problems = luafx.compile({ file = project:path("a.frag"), stage = "fragment" })
    assert.is_nil(compiled)
    assert.same({ 7, "'N' is not declared" }, { problems[1].line, problems[1].message })
  end)
end)
