local building = require("spec.support.building")
local folder = require("spec.support.folder")
local pictures = require("spec.support.pictures")

--- A triangle that is not symmetric, with depths over all of OpenGL's range.
local SCENE = {
  vertex = [[
    in vec3 a_position;
    out float up;
    void main() {
      up = a_position.y;
      gl_Position = vec4(a_position.x, a_position.y * 0.5 + 0.3 * a_position.x, a_position.x * 0.9, 1);
    #ifdef EARLY
      if (up > 0.0) return;
      gl_Position.x *= 0.5;
    #endif
    }]],
  fragment = [[
    in float up;
    out vec4 color;
    void main() { color = vec4(gl_FragCoord.y / 32.0, gl_FragCoord.z, dFdy(up) > 0.0 ? 0.8 : 0.2, 1); }]],
  fields = "Keys = { EARLY = true }",
}

local function vertex_text(space, platform)
  local built = building.ok(
    { project = ("clip_space = %q"):format(space) },
    { platform = platform }
  )
  return built:hit("vertex").code
end

describe("clip_space", function()
  it("gives Vulkan the picture, depths and derivatives of OpenGL #slow #posix", function()
    local files = building.files(SCENE)
    files["luafx.lua"] = 'return { clip_space = "opengl" }'
    local project <close> = folder.new(files)
    local function draw(platform)
      return pictures.preview(project, "e.effect", "-p", platform, "--size", "32", "--mesh", "quad")
    end
    local expected = draw("gl330")
    assert.is_true(expected:count_colors() > 30)
    assert.is_true(draw("vulkan"):part_differing(expected, 2) < 0.01)
    project:write("luafx.lua", 'return { clip_space = "native" }')
    assert.is_true(draw("vulkan"):part_differing(expected, 2) > 0.1)
  end)

  for _, row in ipairs({
    { "opengl", "gl330", false, nil },
    { "opengl", "d3d11", true, "%+ %S+%) %* 0%.5" },
    { "direct3d", "gl330", true, "%* 2%.0%) %- " },
    { "direct3d", "metal", false, nil },
    { "vulkan", "gles3", false, "%* 2%.0%) %- " },
    { "vulkan", "d3d11", true, nil },
    { "native", "d3d11", false, nil },
  }) do
    it(("converts from %s for %s"):format(row[1], row[2]), function()
      local text = vertex_text(row[1], row[2])
      assert.equal(row[3], text:find("gl_Position%.y = %-") ~= nil)
      assert.equal(row[4] ~= nil, text:find("gl_Position%.z = .*" .. (row[4] or "")) ~= nil)
    end)
  end

  it("leaves SPIR-V's variants sharing their code", function()
    local built = building.ok({
      vertex = SCENE.vertex,
      fields = SCENE.fields,
      project = 'clip_space = "direct3d"',
    })
    assert.same({}, built:direct_reasons("vertex"))
    local _, flips = building.disassembly(built:hit("vertex")):gsub("OpFNegate", "")
    assert.equal(2, flips)
  end)

  it("turns gl_PointCoord over where the picture is upside down", function()
    local parts = { fragment = "out vec4 color; void main() { color.x = gl_PointCoord.y; }" }
    parts.project = 'clip_space = "opengl"'
    assert.matches(
      "1%.0 %- gl_PointCoord%.y",
      building.ok(parts, { platform = "metal" }):hit("fragment").code
    )
    assert.not_matches("1%.0 %-", building.ok(parts, { platform = "gl330" }):hit("fragment").code)
  end)

  it("is guessed by init from the shaders' dialect", function()
    for space, layout in pairs({ opengl = "", vulkan = "layout(set = 1, binding = 0)" }) do
      local text = "#version 450\n%s uniform B { vec4 p; };\nvoid main() { gl_Position = p; }\n"
      local project <close> = folder.new({ ["a.vert"] = text:format(layout) })
      assert.equal(0, project:luafx("init", "a.vert").status)
      assert.matches(('clip_space = "%s"'):format(space), project:read("luafx.lua"), 1, true)
    end
  end)

  it("is asked for once, and only where the platforms differ", function()
    local project <close> = folder.new(building.files({}))
    local result = project:luafx("build", "-p", "gl330", "-p", "vulkan", "-p", "metal", "--werror")
    assert.equal(0, result.status)
    assert.equal(1, select(2, result.err:gsub("warning:", "")))
    assert.matches("gl330, vulkan and metal differ in clip depth.*set clip_space to", result.err)
    assert.not_matches("clip", project:luafx("build", "-p", "d3d11", "-p", "metal").err)
    project:write("luafx.lua", 'return { clip_space = "native" }')
    assert.not_matches("clip", project:luafx("build", "-p", "gl330", "-p", "vulkan").err)
  end)
end)
