--- The platform d3d12: its registers, and its DXIL and root signatures before Microsoft's compiler.
local dkjson = require("dkjson")
local dxc = require("spec.support.dxc")
local files = require("luafx.core.files")
local fixtures = require("spec.fixtures.platforms.effects")
local folder = require("spec.support.folder")
local platforms = require("spec.support.platforms")
local runtime = require("luafx.core.runtime")
local tables = require("luafx.util.tables")
local variants = require("spec.support.variants")

local EVERY = assert(files.real_path("spec/fixtures/registers/every.effect"))
local STARTER = assert(files.real_path("effects"))
local HLSL = assert(files.real_path("tools/benchmark/workloads/hlsl_uber.effect"))

local function build(at, path, platform)
  local result = at:luafx("build", path, "-p", platform, "-o", "out", "--no-cache")
  assert(result.status == 0, result.err)
  return assert(runtime.open(at:read(("out/%s.fxb"):format(platform:gsub("%.lua$", "")))))
end

local function ranges_of(bundle, effect, keys)
  local indices = {}
  for _, stage in ipairs({ "vertex", "fragment", "compute" }) do
    indices[stage] = (bundle:lookup(effect, stage, keys or {}) or {}).index
  end
  return bundle:registers(indices)
end

local function in_words(ranges)
  local words = {}
  for index, it in ipairs(ranges) do
    local form = "%s: %s%d space%d x%d %s"
    words[index] = form:format(it.name, it.kind, it.number, it.space, it.count, it.visibility)
  end
  return words
end

local RANGES = {
  "sky: t0 space0 x1 pixel",
  "maps: t4 space1 x3 pixel",
  "plain: t0 space2 x1 pixel",
  "Lights: t2 space2 x1 pixel",
  "everything: t0 space4 x-1 pixel",
  "Counts: u5 space2 x1 pixel",
  "picture: u1 space3 x1 pixel",
  "Globals: b0 space0 x1 pixel",
  "Globals: b1 space0 x1 vertex",
  "Camera: b3 space1 x1 all",
  "sky: s0 space0 x1 pixel",
  "maps: s4 space1 x3 pixel",
  "state: s1 space2 x1 pixel",
  "Push: root_constants4 space0 x8 all",
}

describe("d3d12", function()
  it("keeps each set and binding as a register's space and number", function()
    local at <close> = folder.new()
    local bundle = build(at, EVERY, "d3d12")
    assert.same(RANGES, in_words(ranges_of(bundle, "every")))
    assert.equal(#RANGES - 2, #ranges_of(bundle, "every", { WRITES = false }))
    local code = bundle:lookup("every", "fragment", {}).code
    assert.matches("\nByteAddressBuffer Lights_block : register(t2, space2)", code, 1, true)
    assert.matches("picture : register(u1, space3)", code, 1, true)
  end)

  it("gives the registers through show and export", function()
    local at <close> = folder.new()
    build(at, EVERY, "d3d12")
    local shown = dkjson.decode(at:luafx("show", "out/d3d12.fxb", "every", "vertex", "--json").out)
    assert.same(RANGES, in_words(shown.registers))
    assert.equal(0, at:luafx("export", "out/d3d12.fxb", "-o", "x").status)
    local pass = dkjson.decode(at:read("x/index.json")).effects.every.techniques[1].passes[1]
    assert.same({
      "Globals: b1 space0 x1 vertex",
      "Camera: b3 space1 x1 vertex",
      "Push: root_constants4 space0 x8 vertex",
    }, in_words(dkjson.decode(at:read("x/" .. pass.stages.vertex.variants[1].registers))))
  end)

  local function fragment_with(declarations, expression)
    local opening = "#version 450\n#extension GL_EXT_nonuniform_qualifier : require\n"
    local main = "\nflat in int n; out vec4 color; void main() { color = %s; }"
    local vertex = "#version 450\nflat out int n; void main() { n = 1; gl_Position = vec4(0); }"
    local effect =
      { vertex = vertex, fragment = opening .. declarations .. main:format(expression) }
    return platforms.run(platforms.files({ a = effect }), { "d3d12" })
  end

  it("numbers each letter apart, and an array with no size last", function()
    local result = fragment_with(
      [[uniform texture2D all[]; uniform texture2D one; uniform sampler state;
      readonly buffer Read { vec4 a; }; buffer Written { vec4 b; };]],
      "texture(sampler2D(all[n], state), a.xy) + texture(sampler2D(one, state), b.xy)"
    )
    assert.same({
      "one: t0 space0 x1 pixel",
      "Read: t1 space0 x1 pixel",
      "all: t2 space0 x-1 pixel",
      "Written: u0 space0 x1 pixel",
      "state: s0 space0 x1 pixel",
    }, in_words(ranges_of(assert(result.bundles.d3d12, result.err), "a")))
  end)

  it("refuses what lies inside an array with no size", function()
    local result = fragment_with(
      "layout(binding = 0) uniform sampler2D all[]; layout(binding = 1) uniform sampler2D one;",
      "texture(all[n], vec2(0)) + texture(one, vec2(0))"
    )
    local message = "a.frag:3:%d+: error: 'all' has no size, so it takes all registers from 0 on"
    assert.matches(message .. ", and 'one' has 1", result.err)
  end)

  it("takes more textures than d3d11, and no more push constants than a root signature", function()
    assert.equal("", fragment_with("uniform sampler2D t[200];", "texture(t[n], vec2(0))").err)
    local result = fragment_with("layout(push_constant) uniform P { vec4 p[17]; };", "p[n]")
    assert.matches("needs 272 bytes of push constants, and d3d12 has 256", result.err)
  end)
end)

describe("d3d12 before DXC #heavy #slow", function()
  local RECIPE = 'return { extends = "d3d12", finish = require("luafx.vendor").direct3d(%q) }'

  it("puts DXIL in the bundle, with the registers and offsets of reflection", function()
    local at <close> = folder.new({ ["dxil.lua"] = RECIPE:format(dxc.PATH) })
    local programs = {}
    for _, path in ipairs({ EVERY, STARTER .. "/water.effect", STARTER .. "/fractal.effect" }) do
      local bundle = build(at, path, "dxil.lua")
      table.insert(programs, (platforms.program(bundle, bundle:effects()[1])))
    end
    for _, program in ipairs(programs) do
      assert.matches("^DXBC.*DXIL", program.fragment or program.compute)
    end
    platforms.expect_valid(dxc.judge(programs))
  end)

  it("reports DXC's own error at the artist's line", function()
    local contents = platforms.files({
      a = {
        fragment = [[
        uniform sampler2D map; in vec2 v_place; out vec4 color;
        void main() {
          color = vec4(1.0);
          color += textureOffset(map, v_place, ivec2(1, 2)) * smoothstep(0.0, 1.0, v_place.x);
          color *= 0.5;
        }]],
      },
    })
    local recipe =
      'return { extends = "d3d12", finish = require("luafx.vendor").direct3d({ %q, %q }) }'
    contents["dxil.lua"] = recipe:format("./dxc", dxc.PATH)
    contents.dxc = '#!/bin/sh\nreal=$1; shift 2; exec "$real" -Dsmoothstep=absent "$@"'
    local at <close> = folder.new(contents)
    at:shell("chmod +x dxc")
    local result = at:luafx("build", "-p", "dxil.lua")
    assert.matches("^a.frag:4:%d+: error: .*undeclared identifier 'absent'", result.err)
  end)

  it("takes a root signature from reflection, and none that differs from it in anything", function()
    local at <close> = folder.new()
    local bundle = build(at, EVERY, "d3d12")
    local program, ranges = platforms.program(bundle, "every"), ranges_of(bundle, "every")
    local jobs, changes = {}, {}
    local function add(change, list)
      table.insert(changes, change)
      table.insert(jobs, dxc.against_root_signature("vertex", program.vertex, list))
      table.insert(jobs, dxc.against_root_signature("fragment", program.fragment, list))
    end
    add("nothing", ranges)
    for index, range in ipairs(ranges) do
      for field, value in
        tables.sorted({
          number = range.number + 50,
          space = range.space + 50,
          count = range.kind ~= "root_constants" and range.count > 1 and range.count - 1 or nil,
          visibility = range.visibility == "pixel" and "geometry" or "pixel",
        })
      do
        local changed = tables.joined(ranges)
        changed[index] = tables.merged(range, { [field] = value })
        add(("the %s of %s"):format(field, in_words(ranges)[index]), changed)
      end
    end
    local results = dxc.compile(jobs)
    for index, change in ipairs(changes) do
      local complaint = results[index * 2 - 1].complaint or results[index * 2].complaint
      if index == 1 then
        assert.is_nil(complaint)
      else
        assert.matches("not fully bound in root signature", complaint or "", change)
      end
    end
  end)

  it("accepts effects in GLSL and in HLSL, with their root signatures", function()
    local at <close> =
      folder.new(platforms.files(tables.merged(fixtures.everywhere, fixtures.modern)))
    local programs, jobs = {}, {}
    for _, path in ipairs({ at.root, STARTER, HLSL }) do
      local bundle = build(at, path, "d3d12")
      local requests = variants.requests(path, "d3d12")
      for _, request in ipairs(variants.sample(requests, path == HLSL and 8 or 60)) do
        local program = platforms.program(bundle, request.effect, request.keys)
        local ranges = ranges_of(bundle, request.effect, request.keys)
        table.insert(programs, program)
        for stage, text in tables.sorted(program) do
          table.insert(jobs, dxc.against_root_signature(stage, text, ranges))
        end
      end
    end
    for _, complaint in ipairs(dxc.complaints(programs, "-HV 2021")) do
      assert.equal("", complaint)
    end
    for index, result in ipairs(dxc.compile(jobs)) do
      assert(result.output, (result.complaint or "") .. jobs[index].text)
    end
  end)
end)
