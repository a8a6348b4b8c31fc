local building = require("spec.support.building")

local series = building.series

--- The Location of a variable, as spirv-dis reads it from the module.
local function location(built, stage, name, keys)
  local text = building.disassembly(built:hit(stage, keys))
  return tonumber(text:match("OpDecorate %%" .. name .. " Location (%d+)"))
end

describe("slots", function()
  it("match varyings by name, whatever the order of declaration", function()
    local built = building.ok({
      vertex = "out vec3 b; out mat2 m; out vec3 a; void main() { a = b = vec3(0.0); m = mat2(1.0); }",
      fragment = "in vec3 a; in vec3 b; out vec4 c; void main() { c = vec4(a + b, 1.0); }",
    })
    for _, name in ipairs({ "a", "b" }) do
      assert.equal(location(built, "vertex", name), location(built, "fragment", name))
      assert.equal(location(built, "vertex", name), built:resource("fragment", "input", name).slot)
    end
    assert.not_equal(location(built, "vertex", "a"), location(built, "vertex", "b"))
    assert.equal(2, built:resource("vertex", "output", "m").slot_count)
  end)

  it("are the same for a name in every variant and both stages", function()
    local built = building.ok({
      vertex = "uniform Camera { mat4 view; }; uniform float s; void main() { gl_Position = view[0] * s; }",
      fragment = [[
uniform Camera { mat4 view; };
uniform sampler2D a, b;
uniform float first, second;
out vec4 c;
void main() {
  c = texture(b, vec2(second)) * view;
#ifdef A
  c += texture(a, vec2(first));
#endif
}
]],
      fields = "Keys = { A = false }",
    })
    local function slot(stage, kind, name, keys)
      return built:resource(stage, kind, name, keys).slot
    end
    assert.equal(slot("fragment", "sampler", "b"), slot("fragment", "sampler", "b", { A = true }))
    assert.is_nil(built:resource("fragment", "sampler", "a"))
    assert.equal(
      slot("vertex", "uniform_block", "Camera"),
      slot("fragment", "uniform_block", "Camera")
    )
    assert.not_equal(
      slot("vertex", "uniform_block", "Globals"),
      slot("fragment", "uniform_block", "Globals")
    )
    assert.same(
      built:member("fragment", "Globals", "second"),
      built:member("fragment", "Globals", "second", { A = true })
    )
  end)

  it("put loose uniforms whose size varies last, so that the others stay still", function()
    local built = building.ok({
      fragment = "uniform vec4 a[N]; uniform float z; out vec4 c; void main() { c = a[0] * z; }",
      fields = "Keys = { N = { 4, 64 } }",
    })
    for count, size in pairs({ [4] = 80, [64] = 1040 }) do
      assert.equal(0, built:member("fragment", "Globals", "z", { N = count }).offset)
      assert.equal(
        size,
        built:resource("fragment", "uniform_block", "Globals", { N = count }).field.size
      )
    end
  end)

  it("respect the source and the project, and keep the project's free", function()
    local built = building.ok({
      vertex = [[
layout(location = 0) in vec4 given; in vec4 pinned, other;
layout(location = 5) out vec4 named_one_way; out vec4 one_sided;
void main() { named_one_way = one_sided = gl_Position = given + pinned + other; }
]],
      fragment = [[
layout(location = 5) in vec4 named_another; layout(location = 3) in vec4 one_sided;
layout(set = 2, binding = 7) uniform sampler2D s;
uniform Camera { vec4 eye; };
out vec4 c;
void main() { c = named_another + one_sided + texture(s, eye.xy); }
]],
      project = "slots = { attributes = { pinned = 4, elsewhere = 1 }, blocks = { Camera = 3 } }",
    })
    assert.same({ 0, 4, 2 }, {
      location(built, "vertex", "given"),
      location(built, "vertex", "pinned"),
      location(built, "vertex", "other"),
    })
    assert.equal(3, location(built, "vertex", "one_sided"))
    local sampler = built:resource("fragment", "sampler", "s")
    assert.same({ 2, 7 }, { sampler.set, sampler.slot })
    assert.equal(3, built:resource("fragment", "uniform_block", "Camera").slot)
  end)

  it("keep clear of a block whose members have locations", function()
    local block = "B { layout(location = 1) vec4 p; layout(location = 4) vec4 q; };"
    local built = building.ok({
      vertex = "out " .. block .. " out vec4 r[2]; void main() { p = q = r[0] = vec4(0.0); }",
      fragment = "in " .. block .. " in vec4 r[2]; out vec4 c; void main() { c = p + r[1]; }",
    })
    assert.equal(5, location(built, "fragment", "r"))
  end)

  it("refuse a source and a project that disagree", function()
    local outcome = building.run({
      vertex = "layout(location = 2) in vec4 p; void main() { gl_Position = p; }",
      project = "slots = { attributes = { p = 0 } }",
    })
    assert.matches(
      "e.vert:1:30: error: 'p' has one slot here, and another",
      outcome.messages,
      1,
      true
    )
  end)

  it("move a binding that GL would keep apart and Vulkan cannot, and say so", function()
    local built = building.run({
      fragment = [[
layout(binding = 0) uniform Block { vec2 uv; };
layout(binding = 0) uniform sampler2D s;
out vec4 c; void main() { c = texture(s, uv); }
]],
    })
    assert.matches("warning: 's' moves to binding 1", built.messages)
    assert.equal(1, built:resource("fragment", "sampler", "s").slot)
  end)

  it("are shared by names that never meet, when the effect has too many", function()
    local built = building.ok({
      vertex = ("#ifdef A\n%s#else\n%s#endif\nvoid main() { gl_Position = vec4(0.0)\n#ifdef A\n%s\n#else\n%s\n#endif\n; }"):format(
        series("in vec4 a@;\n", 12),
        series("in vec4 b@;\n", 12),
        series(" + a@", 12),
        series(" + b@", 12)
      ),
      fields = "Keys = { A = false }",
    })
    assert.equal(2, built.summary.platforms.vulkan.effects.e.stages.vertex.variants)
    assert.is_true(
      location(built, "vertex", "b9") < 16 and location(built, "vertex", "a9", { A = true }) < 16
    )
  end)

  describe("when any two of some varyings meet but not all at once", function()
    local function parts(constraint)
      local declare = series("#ifdef K@\nDIRECTION vec4 v@[6];\n#endif\n", 3)
      return {
        vertex = "#define DIRECTION out\n" .. declare .. building.VERTEX,
        fragment = ("#define DIRECTION in\n%sout vec4 c; void main() { c = vec4(0.0);\n%s}"):format(
          declare,
          series("#if defined(K@) && @ > 1\nc += v@[0];\n#endif\n", 3)
        ),
        fields = "Keys = { K1 = false, K2 = false, K3 = false }, " .. constraint,
      }
    end

    it("are packed for each variant, alike in both stages", function()
      local built =
        building.ok(parts("Constraints = { function(k) return not (k.K1 and k.K2 and k.K3) end }"))
      for mask = 0, 6 do
        local keys, taken = { K1 = mask & 1 > 0, K2 = mask & 2 > 0, K3 = mask & 4 > 0 }, {}
        for i = 1, 3 do
          local slot = keys["K" .. i] and location(built, "vertex", "v" .. i, keys)
          if slot then
            assert.is_true((slot == 0 or slot == 6) and not taken[slot])
            assert.equal(i > 1 and slot or nil, location(built, "fragment", "v" .. i, keys))
            taken[slot] = true
          end
        end
      end
    end)

    it("are an error only for the variant that itself needs too many", function()
      local outcome = building.run(parts(""))
      assert.matches("there is no slot for 'v3': vulkan has 16 for varyings", outcome.messages)
      assert.same({ 1, "K1=true K2=true K3=true" }, { #outcome.items, outcome.items[1].when })
    end)
  end)
end)
