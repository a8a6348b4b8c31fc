--- What needs no browser. `building` also verifies whatever builds: bindings, offsets and splices.
local building = require("spec.support.building")
local drawn = require("spec.fixtures.webgpu.drawn")
local platforms = require("spec.support.platforms")
local tables = require("luafx.util.tables")
local wgsl = require("luafx.verify.wgsl")

local WEBGPU = { platform = "webgpu" }

--- The head is on line 2, and the body on line 5.
local function shader(stage, head, body)
  local own = {
    vertex = { "", "gl_Position = r;" },
    fragment = { "out vec4 color;", "color = r;" },
    compute = { "layout(local_size_x = 4) in; buffer Sink { vec4 sink; };", "sink = r;" },
  }
  local text = "#version 450\n%s\n%s\nvoid main() { vec4 r = vec4(0);\n%s\n%s }\n"
  return { [stage] = text:format(head, own[stage][1], body, own[stage][2]) }
end

local function entries_of(built, stage, keys)
  local entries = {}
  for _, it in ipairs(built:hit(stage, keys).reflection.resources) do
    local words = {}
    for _, field in ipairs({ "binding_type", "view_dimension", "texel_format", "sampler_type" }) do
      words[#words + 1] = it[field]
    end
    entries[it.name] = words[1] and table.concat(words, " ") or nil
    assert.equal(it.kind == "sampler" and it.sampler_type and it.slot + 500 or nil, it.sampler_slot)
  end
  return entries
end

describe("webgpu's reflection", function()
  it("has each resource's entry in a bind group layout", function()
    local head = [[uniform sampler2D plain, fetched; uniform samplerCubeArrayShadow shadows;
      uniform usampler3D ids; uniform sampler2DMS samples; uniform texture2D depths, colors;
      uniform samplerShadow comparing; uniform sampler peeking, smoothing;
      layout(rgba8) uniform image2D written; layout(r32i) uniform iimage2DArray both;
      layout(rgba16f) uniform image3D seen; readonly buffer Seen { vec4 a; };
      layout(push_constant) uniform Draw { vec4 b; };
      float peek(texture2D t, sampler s) { return textureLod(sampler2D(t, s), b.xy, 0.0).x; }]]
    local body = [[ivec3 n = ivec3(b);
      r = texture(plain, a.xy) + texelFetch(fetched, n.xy, 0) + texture(shadows, a, 0.5)
        + vec4(texelFetch(ids, n, 0)) + texelFetch(samples, n.xy, 1) + peek(depths, peeking)
        + texture(sampler2DShadow(depths, comparing), a.xyz) + imageLoad(seen, n)
        + texture(sampler2D(colors, smoothing), a.xy);
      imageStore(written, n.xy, r); imageStore(both, n, imageLoad(both, n) + 1);]]
    assert.same({
      plain = "float 2d filtering",
      fetched = "unfilterable-float 2d filtering",
      shadows = "depth cube-array comparison",
      ids = "uint 3d",
      samples = "unfilterable-float 2d",
      depths = "depth 2d",
      colors = "float 2d",
      comparing = "comparison",
      peeking = "non-filtering",
      smoothing = "filtering",
      written = "write-only 2d rgba8unorm",
      both = "read-write 2d-array r32sint",
      seen = "read-only 3d rgba16float",
      Seen = "read-only-storage",
      Draw = "uniform",
    }, entries_of(building.ok(shader("fragment", head, body), WEBGPU), "fragment"))
  end)

  it("says the same of a texture in every variant and both stages", function()
    local head = "uniform sampler2D map;"
    local parts = tables.merged(
      shader("vertex", head, "r = texelFetch(map, ivec2(0), 0);"),
      shader(
        "fragment",
        head
          .. "vec4 get(sampler2D s) {\n#ifdef A\nreturn texture(s, vec2(0));\n#else\n"
          .. "return vec4(textureSize(s, 0), 0, 0);\n#endif\n}",
        "r = get(map);"
      )
    )
    parts.fields = "Keys = { A = false }"
    local built = building.ok(parts, WEBGPU)
    assert.same({ map = "float 2d filtering" }, entries_of(built, "vertex"))
    assert.same({ map = "float 2d filtering" }, entries_of(built, "fragment", { A = false }))
  end)

  it("keeps the source's sets and bindings, and gives no two things one", function()
    local head = [[layout(set = 2, binding = 7) uniform sampler2D far;
      layout(binding = 0) uniform sampler2D maps[2]; layout(binding = 1) uniform Camera { vec4 a; };
      layout(binding = 3) uniform texture2D t; layout(binding = 3) uniform sampler s;]]
    local body = [[r = texture(far, a.xy) + texture(maps[int(a.z)], a.xy)
      + texture(sampler2D(t, s), a.xy);]]
    local built, taken = building.run(shader("fragment", head, body), WEBGPU), {}
    local far = built:resource("fragment", "sampler", "far")
    assert.same({ 2, 7, 507 }, { far.set, far.slot, far.sampler_slot })
    for _, it in ipairs(built:hit("fragment").reflection.resources) do
      for slot = it.slot, it.kind ~= "output" and it.slot + it.slot_count - 1 or -1 do
        assert.is_nil(taken[it.set .. " " .. slot], it.name)
        taken[it.set .. " " .. slot] = true
      end
    end
  end)

  it("has Vulkan's offsets and strides, and none of these fields there", function()
    local bundles = platforms.build(drawn, { "vulkan", "webgpu" })
    local function layout(field)
      local own = { field.name, field.offset, field.array_stride, field.matrix_stride }
      for _, member in ipairs(field.members or {}) do
        table.insert(own, layout(member))
      end
      return own
    end
    for name in pairs(drawn) do
      local theirs = bundles.vulkan:lookup(name, "fragment", {}).reflection.resources
      for index, it in ipairs(bundles.webgpu:lookup(name, "fragment", {}).reflection.resources) do
        assert.same(layout(theirs[index].field), layout(it.field))
        assert.is_nil(theirs[index].binding_type or theirs[index].sampler_slot)
      end
    end
  end)
end)

describe("webgpu refuses at its line", function()
  local ID = "gl_LocalInvocationID.x"
  for what, case in
    tables.sorted({
      ["a barrier under a thread's own condition"] = {
        "compute",
        "",
        ("if (%s > 1u) barrier();"):format(ID),
        "5:.*a barrier must not depend",
      },
      ["a barrier after some threads have returned"] = {
        "compute",
        "void wait() { barrier(); }",
        ("if (%s > 1u) return; wait();"):format(ID),
        "2:.*a barrier must not depend",
      },
      ["a barrier in a loop that threads leave apart"] = {
        "compute",
        "shared int n; void count(out int i) { i = n; }",
        "int k = 0; for (int i = 0; i < 4; i++) { barrier(); if (k > 0) break; count(k); }",
        "5:.*a barrier must not depend",
      },
      ["a memory barrier alone"] = { "compute", "", "memoryBarrier();", "5:.*only together with" },
      ["an image that is read and written"] = {
        "compute",
        "layout(rgba8) uniform image2D both;",
        "imageStore(both, ivec2(0), imageLoad(both, ivec2(1)));",
        "2:.*both read and written.*'both'",
      },
      ["writable storage in a vertex shader"] = {
        "vertex",
        "buffer Bones { vec4 a; };",
        "r = a;",
        "2:.*no writable storage in vertex shaders.*declare it readonly",
      },
      ["one sampler for two jobs"] = {
        "fragment",
        "uniform texture2D t, u; uniform samplerShadow s;",
        "r = texture(sampler2DShadow(t, s), r.xyz) + texture(sampler2D(u, s), r.xy);",
        "5:.*both compare depths and sample",
      },
      ["a far offset"] = {
        "fragment",
        "uniform sampler2D s;",
        "r = textureGatherOffset(s, r.xy, ivec2(20, 0));",
        "5:.*offsets outside %-8 to 7",
      },
      ["an array that the pipeline sizes"] = {
        "fragment",
        "layout(constant_id = 0) const int N = 2; vec4 list[N];",
        "list[1] = r; r = list[int(gl_FragCoord.x)];",
        "5:.*length is a specialisation constant",
      },
      ["an atomic on a component"] = {
        "compute",
        "shared uvec2 pair;",
        "atomicAdd(pair.x, 1u);",
        "5:.*atomics on a vector's component",
      },
      ["a copy of atomics"] = {
        "compute",
        "struct S { int n; }; shared S s;",
        "atomicAdd(s.n, 1); S copy = s; r.x = float(copy.n);",
        "5:.*copies of a struct",
      },
      ["gl_PointCoord"] = { "fragment", "", "r.xy = gl_PointCoord;", "5:.*no gl_PointCoord" },
    })
  do
    it(what, function()
      local outcome = building.run(shader(table.unpack(case)), WEBGPU)
      assert.is_nil(outcome.bundle)
      assert.matches("e%.%l+:" .. case[4], outcome.messages)
    end)
  end
end)

describe("WGSL", function()
  it("counts gl_FrontFacing as a varying", function()
    local function run(count)
      local head = ("%%s vec4 all[%d];"):format(count)
      local body = "r = all[1] * float(gl_FrontFacing);"
      local vertex = shader("vertex", head:format("out"), "all[1] = r;")
      return building.run(
        tables.merged(vertex, shader("fragment", head:format("in"), body)),
        WEBGPU
      )
    end
    assert.is_truthy(run(15).bundle)
    assert.matches("e%.frag:5:.*no slot left for this", run(16).messages)
  end)

  it("has each number in the fewest digits that give it back", function()
    local body = "r = vec4(0.1, -250.0, 1e-7, 16777216.0) * gl_FragCoord"
      .. " + vec4(3.4028234e38, 1.0 / 3.0, 0.00125, 1.5e12);"
    local code = building.ok(shader("fragment", "", body), WEBGPU):hit("fragment").code
    assert.matches("vec4f(0.1, -250.0, 1.0e-7, 16777216.0)", code, 1, true)
    assert.matches("vec4f(0x1.fffffep+127, 0.33333334, 0.00125, 1.5e12)", code, 1, true)
  end)

  it("is spliced where structs and blocks have members under keys", function()
    local parts = { fragment = drawn.flexible.fragment, fields = drawn.flexible.more }
    parts.vertex = platforms.fixture("cover.vert")
    local stages = building.ok(parts, WEBGPU).summary.platforms.webgpu.effects.e.stages
    assert.same({ 4, 4 }, { stages.fragment.variants, stages.fragment.spliced })
  end)

  it("is found out by verify where it differs from its reflection or its vertex shader", function()
    local bundle = platforms.build(drawn, { "webgpu" }).webgpu
    for _, case in ipairs({
      { "layouts", "@size%(16%) item: vec2f", "item: vec2f", "'any_pairs' at another place" },
      { "layouts", "any_m: mat2x4f", "any_m: mat2x2f", "'any_m' at another place" },
      { "layouts", "any_far: f32", "@size(64) any_far: f32", "longer than" },
      { "layouts", "<uniform>", "<storage, read>", "declares 'Block' otherwise" },
      { "textures", "sampler_comparison", "sampler", "otherwise than reflection" },
      { "textures", "binding%(500%)", "binding(499)", "at binding 499" },
    }) do
      local hit = bundle:lookup(case[1], "fragment", {})
      assert.is_nil(wgsl.problem(hit))
      local changed = { code = hit.code:gsub(case[2], case[3]), reflection = hit.reflection }
      assert.matches(case[4], wgsl.problem(changed))
    end
    local program = platforms.program(bundle, "varyings")
    assert.is_nil(wgsl.link_problem(program.vertex, program.fragment))
    local vertex = program.vertex:gsub("perspective, centroid", "perspective")
    assert.matches("takes location %d+", wgsl.link_problem(vertex, program.fragment))
  end)
end)
