local folder = require("spec.support.folder")
local pictures = require("spec.support.pictures")

local assert_color = pictures.assert_color
local BACKGROUND = { 41, 41, 46 }
local FLAT =
  "in vec2 p; out vec2 uv; void main() { gl_Position = vec4(p, 0, 1); uv = 0.5 + 0.5 * p; }"
local RED = "void main() { result = vec4(1, 0, 0, 1); }"

local function project_of(vertex, fragment, more)
  return folder.new({
    ["a.vert"] = vertex,
    ["a.frag"] = "out vec4 result;\n" .. fragment,
    ["a.effect"] = ("{ VertexShader = 'a.vert', FragmentShader = 'a.frag',\n%s }"):format(
      more or ""
    ),
  })
end

local function preview(project, ...)
  return pictures.preview(project, "a.effect", "--size", "32", ...)
end

local function refusal(project, status, ...)
  local result = project:luafx("preview", "a.effect", "-o", "a.png", ...)
  assert.equal(status, result.status, result.err)
  assert.is_nil(project:read("a.png"))
  return result.err
end

describe("luafx preview #slow", function()
  it("draws a sphere for a position and a matrix of any names, and says what it guessed", function()
    local project <close> = project_of(
      "in vec4 xyzzy; uniform mat4 plugh; void main() { gl_Position = plugh * xyzzy; }",
      RED
    )
    local picture, result = preview(project)
    assert_color({ 255, 0, 0 }, picture:at(16, 16))
    assert_color({ 255, 0, 0 }, picture:at(16, 5))
    assert_color(BACKGROUND, picture:at(5, 5))
    assert.matches("^picture.png: a for vulkan, drawn by llvmpipe", result.out)
    assert.matches("plugh +the model%-view%-projection matrix\n", result.out)
    assert.matches("xyzzy +the positions\n", result.out)
    assert.equal("a.effect\na.frag\na.vert\npicture.png\n", project:shell("ls -A").out)
  end)

  it("draws one cube however the matrices are split and spelled", function()
    local project <close> = project_of(
      [[
      in vec3 inVertexPosition;
      uniform mat4 uMVP, u_ModelMatrix, u_ViewProjectionMatrix, modelViewMatrix, projectionMatrix;
      uniform mat4 M, V, P, object_to_world, world_to_clip, mWorldViewProj;
      uniform mat4 invView, uMVMatrix, uPMatrix;
      void main() { gl_Position = MATRIX * vec4(inVertexPosition, 1); }
    ]],
      "void main() { result = vec4(1, 0, 0, 1); }",
      [[Keys = { MATRIX = { "uMVP", "u_ViewProjectionMatrix * u_ModelMatrix",
        "projectionMatrix * modelViewMatrix",
        "P * V * M", "world_to_clip * object_to_world", "mWorldViewProj", "uPMatrix * uMVMatrix",
        "P * V * invView * V * M" } }]]
    )
    local sheet, result =
      preview(project, "--sheet", "--columns", "8", "--mesh", "cube", "-p", "gles2")
    assert.matches("8 variants", result.out)
    assert_color({ 255, 0, 0 }, sheet:at(16, 16))
    assert_color(BACKGROUND, sheet:at(1, 1))
    for cell = 1, 7 do
      for at = 0, 32 * 32 - 1 do
        assert.same(
          sheet:at(at % 32, at // 32),
          sheet:at(32 * cell + at % 32, at // 32),
          "cell " .. cell
        )
      end
    end
  end)

  it("lights an effect whose uniforms have luafx's names by chance, and other types", function()
    local project <close> = project_of(
      [[
      in vec3 pos;
      uniform mat4 mvp;
      out vec3 n;
      void main() { n = pos; gl_Position = mvp * vec4(pos, 1); }
    ]],
      [[
      in vec3 n;
      uniform vec3 light_position;
      uniform vec4 light_color;
      void main() { result = light_color * max(dot(n, normalize(light_position)), 0.0) + 0.2; }
    ]]
    )
    local picture = preview(project)
    assert.is_true(picture:at(11, 10)[1] > 230)
    assert_color({ 51, 51, 51 }, picture:at(22, 25)) -- the ambient light, added once
    local green = preview(project, "--variable", "light_color=0,1,0,1"):at(11, 10)
    assert_color({ 51, 255, 51 }, green)
  end)

  it("has a stand-in for each shape of texture", function()
    local project <close> = project_of(
      FLAT,
      [[
      uniform sampler2D normalMap[2];
      uniform samplerCube sky;
      uniform sampler2DArray emissiveLayers;
      uniform sampler3D occlusion;
      uniform sampler2DShadow shade;
      void main() {
        float white = texture(occlusion, vec3(0.5)).r * texture(shade, vec3(0.5));
        float is_up = float(texture(sky, vec3(0, 1, 0)).b > texture(sky, vec3(0, -1, 0)).b + 0.3);
        float half_way = textureLod(normalMap[1], vec2(0), 0.0).r;
        result = vec4(white * is_up, texture(emissiveLayers, vec3(0)).g, half_way, 1);
      }
    ]]
    )
    for _, platform in ipairs({ "vulkan", "gles3" }) do
      assert_color({ 255, 0, 128 }, preview(project, "-p", platform):at(8, 8))
    end
  end)

  it("feeds integer and matrix attributes, push constants and storage blocks", function()
    local project <close> = project_of(
      [[
      in vec2 position;
      in ivec4 joints;
      in mat4 instance_matrix;
      layout(push_constant) uniform Push { float scale; } push;
      layout(std430) readonly buffer Offsets { vec4 offsets[]; };
      void main() {
        vec2 scaled = position * push.scale * float(joints.y);
        gl_Position = instance_matrix * vec4(scaled, 0, 1) + offsets[3];
      }
    ]],
      RED
    )
    local picture = preview(project, "--mesh", "quad", "--variable", "scale=0.5")
    assert_color({ 255, 0, 0 }, picture:at(9, 9))
    assert_color(BACKGROUND, picture:at(6, 6))
  end)

  it("sets keys, uniforms, textures, the size and the background", function()
    local project <close> = project_of(
      FLAT,
      [[
      in vec2 uv;
      uniform sampler2D image;
      uniform vec3 mystery;
      uniform float enigma;
      void main() {
        if (uv.x > 0.5) discard;
        result = vec4(texture(image, uv).rgb * mystery + vec3(0, float(LEVEL) / 255.0, enigma), 1);
      }
    ]],
      "Keys = { LEVEL = 4 }"
    )
    project:shell("printf 'P3 1 2 255 255 0 0 0 0 255 ' | pnmtopng >'two rows.png'")
    local picture, result = pictures.preview(
      project,
      "a.effect",
      "LEVEL=77",
      "--size",
      "4x2",
      "--variable",
      "mystery=vec3(1.0, 0, 0.4)",
      "--texture",
      "image=two rows.png",
      "--background",
      "0,1,0"
    )
    assert.same({ 4, 2 }, { picture.width, picture.height })
    assert_color({ 255, 77, 0 }, picture:at(0, 0))
    assert_color({ 0, 77, 102 }, picture:at(0, 1))
    assert_color({ 0, 255, 0 }, picture:at(3, 0))
    assert.matches("could not guess:\n  enigma  zero\n$", result.out)
  end)

  it("averages --samples", function()
    local project <close> =
      project_of(FLAT, "void main() { result = vec4(int(gl_FragCoord.x) % 2, 0, 1, 1); }")
    assert_color({ 128, 0, 255 }, preview(project, "--samples", "2"):at(3, 3))
  end)

  it("draws a recipe that flips y as its base draws, shadow maps included #slow", function()
    local project <close> = folder.new()
    project:shell(
      "cp -r " .. folder.quote(require("luafx.core.files").real_path("effects/setups")) .. "/. ."
    )
    for _, base in ipairs({ "vulkan", "gles3" }) do
      project:write("turned.lua", ("return { extends = %q, flip_y = true }"):format(base))
      local function drawn(platform)
        return pictures.preview(
          project,
          "lighting+shadowmap.layers",
          "--size",
          "80x60",
          "-p",
          platform
        )
      end
      assert.is_true(drawn("turned.lua"):part_differing(drawn(base), 8) < 0.01, base)
    end
  end)

  it("draws a project with Direct3D's clip space the right way up #slow", function()
    local project <close> = folder.new()
    project:shell(
      "cp -r " .. folder.quote(require("luafx.core.files").real_path("effects/setups")) .. "/. ."
    )
    local upright = pictures.preview(project, "lighting.layers", "--size", "80x60")
    project:write("luafx.lua", 'return { clip_space = "direct3d" }')
    for _, platform in ipairs({ "vulkan", "gles3", "sdl3_vulkan" }) do
      local picture =
        pictures.preview(project, "lighting.layers", "--size", "80x60", "-p", platform)
      assert.is_true(picture:part_differing(upright, 8) < 0.01, platform)
    end
  end)

  it("shows the image that a compute shader writes", function()
    local project <close> = folder.new({
      ["a.effect"] = "{ ComputeShader = 'a.comp' }",
      ["a.comp"] = [[
        layout(local_size_x = 5, local_size_y = 5) in;
        layout(rgba16f) uniform writeonly image2D result;
        void main() {
          ivec2 at = ivec2(gl_GlobalInvocationID.xy);
          imageStore(result, at, vec4(vec2(at) / 31.0, 0, 1));
        }
      ]],
    })
    local picture = preview(project)
    assert_color({ 255, 255, 0 }, picture:at(31, 0))
    assert_color({ 0, 0, 0 }, picture:at(0, 31))
  end)

  it("fails when the validation layer complains", function()
    local project <close> = project_of(
      FLAT,
      [[
      #extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
      void main() { result = vec4(float(int8_t(gl_FragCoord.x))); }
    ]]
    )
    local message = refusal(project, 1, "--validate", "--no-gpu", "--size", "4")
    assert.matches("error: Vulkan's validation layer has %d+ complaints?\nvalidation: ", message)
  end)

  describe("--sheet", function()
    local SHADER = [[
      void main() {
        result = vec4(0, 0, 0.2, 1);
      #ifdef RED
        result.r = 1.0;
      #ifdef DARK
        result.r = 0.4;
      #endif
      #endif
      #ifdef GREEN
        result.g = 1.0;
      #endif
      }
    ]]
    local KEYS =
      "Keys = { RED = false, DARK = false, GREEN = false }, Exclusive = { { 'DARK', 'GREEN' } }"

    it("draws each variant once, above a label", function()
      local project <close> = project_of(FLAT, SHADER, KEYS)
      local sheet, result =
        pictures.preview(project, "a.effect", "--sheet", "--size", "80x8", "--columns", "9")
      assert.matches("\n5 variants\n", result.out)
      assert.equal(400, sheet.width)
      local colors, ink = {}, 0
      for cell = 1, 5 do
        colors[cell] = table.concat(sheet:at(80 * cell - 40, 4), " ")
      end
      table.sort(colors)
      assert.same({ "0 0 51", "0 255 51", "102 0 51", "255 0 51", "255 255 51" }, colors)
      for at = 0, 80 * 20 do
        ink = ink + (sheet:at(at % 80, 8 + at // 80)[1] > 200 and 1 or 0)
      end
      assert.is_true(ink > 50)
    end)

    it("keeps given keys fixed, and varies only those that --vary names", function()
      local project <close> = project_of(FLAT, SHADER, KEYS)
      local sheet = preview(project, "RED=true", "--vary", "DARK")
      assert.equal(64, sheet.width)
      assert.same({ { 255, 0, 51 }, { 102, 0, 51 } }, { sheet:at(4, 4), sheet:at(36, 4) })
    end)

    local function labels(count, identify)
      local keys, list = {}, {}
      for i = 1, count do
        keys[i] = { name = string.char(64 + i), values = { false, true }, built = 2, default = 1 }
      end
      local cells, is_complete = require("luafx.preview.sheet").cells(keys, identify)
      for i, cell in ipairs(cells) do
        list[i] = cell.label:gsub("\n", " ")
      end
      return list, is_complete
    end

    it("labels by the keys that differ", function()
      local list, is_complete = labels(3, function(keys)
        return (keys.A or "") .. "," .. (keys.C or "")
      end)
      assert.same({ "A=false C=false", "A=true C=false", "A=false C=true", "A=true C=true" }, list)
      assert.is_true(is_complete)
    end)

    it("shows each value once where there are too many, with the keys that it needs", function()
      local list, is_complete = labels(7, function(keys)
        local names = require("luafx.util.tables").sorted_keys(keys)
        return (table.concat(names):gsub("A", keys.G and "A" or ""))
      end)
      assert.same(
        { "defaults", "B=true", "C=true", "D=true", "E=true", "F=true", "G=true", "A=true G=true" },
        list
      )
      assert.is_false(is_complete)
    end)
  end)

  it("names the cause of each mistake", function()
    local project <close> = project_of(
      FLAT,
      [[
      uniform vec3 tint;
      uniform sampler2D image;
      void main() { result = texture(image, tint.xy); }
    ]],
      "Keys = { FOG = false, THICK = false, N = 1 },\nRequires = { THICK = 'FOG' }"
    )
    for _, case in ipairs({
      { 1, "has no key 'FOGG'.*did you mean 'FOG'", "FOGG=true" },
      { 1, "FOG cannot be 'yes'.*use false or true", "FOG=yes" },
      { 1, "N cannot be '1.5'.*use a whole number", "N=1.5" },
      { 1, "a.effect:3:.*this rule forbids FOG=false with THICK=true", "THICK=true" },
      { 1, "FOG is given a value, so it cannot vary too", "FOG=true", "--vary", "FOG" },
      { 1, "the viewer cannot draw for metal", "-p", "metal" },
      { 1, "there is no file 'wood.png'", "--texture", "image=wood.png" },
      { 1, "cannot read 'a.vert' as a PNG", "--texture", "image=a.vert" },
      { 1, "'tint' .* takes 3 floats, but the variable 'tint' has 2", "--variable", "tint=1,2" },
      { 1, "no technique needs the capability 'wings'", "--lacks", "wings" },
      { 2, "%-%-variable takes a name and numbers", "--variable", "tint=red" },
      { 2, "%-%-size takes 256 or 640x360", "--size", "0" },
      { 2, "N is given twice", "N=1", "N=2" },
    }) do
      assert.matches(case[2], refusal(project, case[1], table.unpack(case, 3)))
    end
    local _, result = preview(project, "--variable", "tnit=1,2,3")
    assert.matches(
      "warning: nothing that was drawn is named 'tnit'.*did you mean 'tint'",
      result.err
    )
  end)

  it("says so if the viewer is not beside it", function()
    local project <close> = project_of(FLAT, RED)
    local result = project:shell('cp "$LUAFX" alone && ./alone preview a.effect -o a.png')
    assert.equal(1, result.status)
    assert.matches("the viewer is missing: there is no '.*/luafx%-viewer'", result.err)
  end)

  it("leaves graphics APIs out of luafx itself", function()
    local project <close> = folder.new()
    assert.matches("vulkan", project:shell('readelf -d "$LUAFX-viewer"').out)
    local needed = project:shell('readelf -d "$LUAFX"').out
    assert.matches("libc%.so", needed)
    assert.is_nil(needed:find("vulkan") or needed:find("epoxy") or needed:find("libE?GL"))
  end)
end)
