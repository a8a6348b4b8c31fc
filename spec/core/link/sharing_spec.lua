local building = require("spec.support.building")
local folder = require("spec.support.folder")
local logs = require("luafx.log")
local random_program = require("spec.support.random_program")

-- building.run also verifies: it compares every variant with a direct compile.

local function flags(count, statement)
  local keys, lines = {}, {}
  for i = 1, count do
    keys[i] = ("F%d = false"):format(i)
    lines[i] = ("#ifdef F%d\n%s\n#endif\n"):format(i, (statement:gsub("@", i)))
  end
  return ("Keys = { %s }"):format(table.concat(keys, ", ")), table.concat(lines)
end

local function stage_of(built, stage)
  return built.summary.platforms[built.platform].effects.e.stages[stage or "fragment"]
end

describe("sharing", function()
  local KEYS, STATEMENTS = flags(5, "c.x += c.y > @.0 && c.z > 0.0 ? u : @.5;")
  local HEAD = "out vec4 c; uniform float u;\n"
  local IN_MAIN =
    { fragment = HEAD .. "void main() { c = vec4(u);\n" .. STATEMENTS .. "}", fields = KEYS }

  local PLACES = {
    ["main"] = IN_MAIN.fragment,
    ["another function"] = HEAD .. "void f() {\n" .. STATEMENTS .. "}\nvoid main() { f(); }",
    ["a loop"] = HEAD
      .. "void main() { for (int i = 0; i < 4; i++) { if (c.w > i) break;\n"
      .. STATEMENTS
      .. "} }",
  }
  for place, source in require("luafx.util.tables").sorted(PLACES) do
    it("compiles a few variants for all, with the conditions in " .. place, function()
      local built = building.ok({ fragment = source, fields = KEYS })
      assert.same({ 32, 32 }, { stage_of(built).variants, stage_of(built).linked })
      assert.is_true(built.summary.compilations <= 3)
    end)
  end

  it("is off on request, and says why, but stays on with the optimiser", function()
    local direct = building.ok(IN_MAIN, { share = false })
    assert.same({ ["sharing is turned off"] = 32 }, direct:direct_reasons("fragment"))
    assert.equal(33, direct.summary.compilations)
    local optimized = building.ok({
      fragment = HEAD
        .. "void main() { float a = u * 1.0; c = vec4(a);\n#ifdef A\nc.x = 0.0;\n#endif\n}",
      fields = "Keys = { A = false }",
    }, { optimize = true })
    assert.same({}, optimized:direct_reasons("fragment"))
    assert.not_matches("_ptr_Function", building.disassembly(optimized:hit("fragment")))
  end)

  it("leaves to a direct compile only the variants that need one", function()
    local built = building.ok({
      vertex = "void main() { gl_Position = vec4(0.0);\n#ifdef CLIP\ngl_ClipDistance[N] = 1.0;\n#endif\ngl_PointSize = N; }",
      fields = "Keys = { CLIP = false, N = { 0, 2 } }",
    })
    assert.same({ ["it uses gl_ClipDistance"] = 2 }, built:direct_reasons("vertex"))
    assert.equal(2, stage_of(built, "vertex").linked)
  end)

  it("gives each variant only the capabilities and modes that it needs", function()
    local built = building.ok({
      fragment = [[
out vec4 c; uniform sampler2D s;
void write_depth() { gl_FragDepth = 0.5; }
void main() {
  c = vec4(1.0);
#ifdef DEPTH
  write_depth();
#endif
#ifdef SIZE
  c.xy = textureSize(s, 0);
#endif
#ifdef WIDE
  c.z = float(c.x * 2.0lf);
#endif
}
]],
      fields = "Keys = { DEPTH = false, SIZE = false, WIDE = false }",
    })
    for key, word in pairs({
      DEPTH = "DepthReplacing",
      SIZE = "Capability ImageQuery",
      WIDE = "Float64",
    }) do
      local others = { DEPTH = true, SIZE = true, WIDE = true }
      others[key] = false
      assert.matches(word, building.disassembly(built:hit("fragment", { [key] = true })))
      assert.not_matches(word, building.disassembly(built:hit("fragment", others)))
    end
  end)

  it("handles specialisation constants, blocks between stages and buffer references", function()
    local built = building.ok({
      vertex = [[
#extension GL_EXT_buffer_reference : require
layout(constant_id = 3) const int COUNT = 2;
out Passed { vec2 uv; flat int id; } passed;
#ifdef A
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; vec4 value; };
layout(push_constant) uniform Push { Node first; };
#endif
void main() {
  float sums[COUNT + 1];
  passed.id = COUNT * N;
#ifdef A
  gl_Position = first.next.value;
#endif
}
]],
      fragment = "in Passed { vec2 uv; flat int id; }; out vec4 c; void main() { c = vec4(uv, id, N); }",
      fields = "Keys = { A = false, N = { 1, 2 } }",
    })
    assert.equal(2, stage_of(built, "vertex").linked)
  end)

  it("gives the same bytes on any number of threads", function()
    local parts = random_program.effect(4)
    for _, platform in ipairs({ "vulkan", "d3d11" }) do
      local function bytes(jobs)
        return assert(
          building.run(parts, { jobs = jobs, platform = platform, verify = false }).bytes
        )
      end
      assert.is_true(bytes(1) == bytes(2) and bytes(1) == bytes(7))
    end
  end)

  it("gives the same bytes when only comments and dead code change", function()
    local noisy = "// a comment\nfloat idle() {\n#if 1\n return 1.0;\n#endif\n}\n"
      .. IN_MAIN.fragment:gsub(";", "; /* */\n")
    assert.is_true(
      building.ok(IN_MAIN).bytes == building.ok({ fragment = noisy, fields = KEYS }).bytes
    )
  end)

  it("agrees with a direct compile on random shaders", function()
    random_program.check(1, 4, "vulkan")
  end)

  it("agrees with a direct compile on more random shaders #slow", function()
    random_program.check(5, 50, "vulkan")
  end)
end)

describe("verify", function()
  local PARTS = {
    fragment = "out vec4 c; uniform float u; void main() { c = vec4(u);\n#ifdef A\nc.x = c.y + u;\n#else\nc.x = c.y * u;\n#endif\n}",
    fields = "Keys = { A = false }",
  }

  --- Builds with a recipe that lets `spoil` change the fragment stage before the bundle is made.
  local function verify_spoiled(platform, spoil)
    local project <close> = folder.new(building.files(PARTS))
    local bundle = require("luafx.bundle")
    local encode = bundle.encode
    finally(function()
      bundle.encode = encode
    end)
    function bundle.encode(builts, about)
      spoil(builts[1].techniques[1].passes[1].stages.fragment)
      return encode(builts, about)
    end
    assert(
      require("luafx.pipeline").run(
        { path = project.root, platforms = { platform }, cache = false },
        logs.new()
      )
    )
    return project:luafx("verify", "-p", platform)
  end

  local function replace_in_pieces(find, replacement)
    return function(stage)
      local count = 0
      for i, piece in ipairs(stage.pieces) do
        local at = piece:find(find, 1, true)
        if at then
          stage.pieces[i], count =
            piece:sub(1, at - 1) .. replacement .. piece:sub(at + #find), count + 1
        end
      end
      assert.equal(1, count)
    end
  end

  it("catches a planted piece that is valid but wrong", function()
    local add, subtract = string.pack("<I2I2", 129, 5), string.pack("<I2I2", 131, 5)
    local result = verify_spoiled("vulkan", replace_in_pieces(add, subtract))
    assert.equal(1, result.status)
    assert.matches(
      "the fragment code is not that of a direct compile: function 'main' differs",
      result.err
    )
    assert.matches("when A=true (1 of 2 variants)", result.err, 1, true)
  end)

  it("catches a planted piece of text", function()
    local result = verify_spoiled("gles3", replace_in_pieces(" + u", " - u"))
    assert.equal(1, result.status)
    assert.matches("when A=true", result.err)
  end)

  it("catches a lookup table that leads to the other variant", function()
    local result = verify_spoiled("vulkan", function(stage)
      stage.variants[1], stage.variants[2] = stage.variants[2], stage.variants[1]
    end)
    assert.matches("(2 of 2 variants)", result.err, 1, true)
  end)

  it("passes a good bundle, and reports one that is stale, damaged or absent", function()
    local project <close> = folder.new(building.files(PARTS))
    assert.matches("run luafx build first", project:luafx("verify").err)
    project:luafx("build")
    assert.equal(
      "out/vulkan.fxb: checked 3 variants of 1 effect; no difference\n",
      project:luafx("verify").out:gsub("^%./", "")
    )
    project:write("e.frag", (PARTS.fragment:gsub("c%.y %+ u", "c.z + u")))
    assert.equal(1, project:luafx("verify").status)
    project:write("out/vulkan.fxb", project:read("out/vulkan.fxb"):sub(1, -2))
    assert.matches("cut short", project:luafx("verify").err)
  end)
end)
