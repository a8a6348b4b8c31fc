local folder = require("spec.support.folder")
local judges = require("spec.support.judges")
local luafx = require("luafx")
local platforms = require("spec.support.platforms")
local tables = require("luafx.util.tables")

local fixtures = require("spec.fixtures.platforms.effects")
local EFFECTS, MODERN = fixtures.everywhere, fixtures.modern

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
