local building = require("spec.support.building")
local folder = require("spec.support.folder")
local judges = require("spec.support.judges")
local platforms = require("spec.support.platforms")
local tables = require("luafx.util.tables")

local VERTEX = [[
#version 120
void main() {
  gl_Position = ftransform();
  gl_ClipVertex = gl_ModelViewMatrix * gl_Vertex;
  gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0;
  gl_FrontColor = gl_BackColor = gl_Color;
#ifdef LIT
  for (int i = 0; i < gl_MaxLights; i++) {
    gl_LightSourceParameters light = gl_LightSource[i];
    gl_FrontColor += light.diffuse * dot(gl_NormalMatrix * gl_Normal, light.position.xyz);
  }
#endif
}]]

local FRAGMENT = [[
#version 120
uniform sampler2D paint;
void main() {
  gl_FragColor = gl_Color * texture2D(paint, gl_TexCoord[0].st);
#ifdef FOG
  gl_FragColor += gl_Fog.color * gl_DepthRange.diff;
#endif
}]]

local KEYS = "Keys = { LIT = false, FOG = false }"

--- The sorted names of a stage's resources of one kind, or of its loose uniforms.
local function names(reflection, kind)
  local found = {}
  for name, resource in pairs(reflection) do
    found[name] = resource.kind == kind or nil
  end
  for _, member in ipairs(not kind and reflection.Globals.field.members or {}) do
    found[member.name] = true
  end
  return table.concat(tables.sorted_keys(found), " ")
end

describe("the fixed-function built-ins", function()
  for _, platform in ipairs({ "vulkan", "gl330", "gles3", "webgl1", "d3d11", "metal" }) do
    it("become attributes, varyings and uniforms on " .. platform, function()
      local effect = { vertex = VERTEX, fragment = FRAGMENT, more = KEYS }
      local bundle = platforms.build({ e = effect }, { platform })[platform]
      local plain, few = platforms.program(bundle, "e")
      local full, all = platforms.program(bundle, "e", { LIT = true, FOG = true })
      assert.equal("gl_Color gl_MultiTexCoord0 gl_Vertex", names(few.vertex, "input"))
      assert.equal("gl_Color gl_MultiTexCoord0 gl_Normal gl_Vertex", names(all.vertex, "input"))
      assert.equal("gl_FrontColor gl_TexCoord", names(all.vertex, "output"))
      assert.equal("gl_FrontColor gl_TexCoord", names(all.fragment, "input"))
      assert.equal("gl_DepthRange gl_Fog", names(all.fragment))
      assert.equal(
        "gl_LightSource gl_ModelViewMatrix gl_ModelViewProjectionMatrix gl_NormalMatrix "
          .. "gl_TextureMatrix",
        names(all.vertex)
      )
      local judged_as = platform == "webgl1" and "gles2" or platform
      platforms.expect_valid(judges.of(judged_as, { plain, full }), pending)
    end)
  end

  it("are linked as a direct compile would give them", function()
    local effect = { vertex = VERTEX, fragment = FRAGMENT, more = KEYS }
    local at <close> = folder.new(platforms.files({ e = effect }))
    assert.matches("4 linked, 0 compiled directly", at:luafx("build", "-p", "gl330").out)
    assert.matches("no difference", at:luafx("verify", "-p", "gl330").out)
  end)

  it("have colours clamped before they are interpolated, wherever main returns", function()
    local head = "#version 120\nattribute vec2 a_position;\n"
    local start = "void main() { gl_Position = vec4(a_position, 0.0, 1.0);\n"
    local value = "vec4(a_position * 3.0, 0.5, 1.0)"
    local bundle = platforms.build({
      fixed = {
        vertex = ("%s%s gl_FrontColor = %s; if (a_position.x > 0.0) return; }"):format(
          head,
          start,
          value
        ),
        fragment = "#version 120\nvoid main() { gl_FragColor = gl_Color; }",
      },
      own = {
        vertex = ("%svarying vec4 c;\n%s c = clamp(%s, 0.0, 1.0); }"):format(head, start, value),
        fragment = "#version 120\nvarying vec4 c;\nvoid main() { gl_FragColor = c; }",
      },
    }, { "gl330" }).gl330
    local expected = judges.picture("gl330", (platforms.program(bundle, "own")))
    if not expected then return pending(judges.absence) end
    assert.same(expected, judges.picture("gl330", (platforms.program(bundle, "fixed"))))
  end)

  it("give way to the source's own declarations", function()
    local sized = "#version 120\nvarying vec4 gl_TexCoord[2];\n"
    local built = building.ok({
      vertex = sized
        .. "vec4 ftransform() { return vec4(1.0); }\n"
        .. "void main() { gl_TexCoord[1] = gl_Position = ftransform(); }",
      fragment = sized
        .. "void main() { float ftransform = 1.0; gl_FragColor = gl_TexCoord[1] * ftransform; }",
    })
    assert.equal(2, built:resource("fragment", "input", "gl_TexCoord").slot_count)
    assert.is_nil(built:resource("vertex", "input", "gl_Vertex"))
  end)

  it("include gl_DepthRange in ESSL, before any precision is set", function()
    local built = building.ok({
      fragment = "#version 100\nprecision mediump float;\n"
        .. "void main() { gl_FragColor = vec4(gl_DepthRange.far); }",
    })
    assert.truthy(built:member("fragment", "Globals", "gl_DepthRange"))
  end)

  it("are named as the artist wrote them, at their line", function()
    local function fault(body)
      return building.run({ fragment = "#version 120\nvoid main() {\n" .. body .. "\n}" }).messages
    end
    assert.matches(":3:16: error: 'gl_Vertex' is not declared", fault("gl_FragColor = gl_Vertex;"))
    assert.matches(
      ":3:16: error: the fragment shader reads 'gl_TexCoord'",
      fault("gl_FragColor = gl_TexCoord[0];")
    )
    for _, body in ipairs({
      "gl_Fog.density = 1.0;",
      "gl_FragColor = gl_Fog.colour;",
      "float f = gl_Fog;",
    }) do
      assert.matches(":3:%d+: error", fault(body))
      assert.not_matches("lfx0_", fault(body))
    end
  end)
end)
