--- What real shaders do with their conditions must not cost a compilation for each variant.
local building = require("spec.support.building")
local folder = require("spec.support.folder")
local tables = require("luafx.util.tables")

-- building.run also verifies: it compares every variant with a direct compile.

local COUNT = 5
local KEYS = "Keys = { " .. building.series("F@ = false, ", COUNT) .. "}"

--- Repeats each `<<...>>` under the flags, with "@" standing for the flag's number.
local function expanded(source)
  return (
    source:gsub("<<(.-)>>", function(template)
      return building.series("\n#ifdef F@\n" .. template .. "\n#endif\n", COUNT)
    end)
  )
end

local function build(source, options)
  return building.ok({ fragment = "out vec4 c;\n" .. expanded(source), fields = KEYS }, options)
end

local function counts_of(built)
  return built.summary.platforms[built.platform].effects.e.stages.fragment
end

local MATERIAL = "struct Material { vec3 base; <<float layer@;>> vec2 last; };\n"
local LIGHT = "struct Light { <<vec3 tint@;>> float power; };\n"

local SHADERS = {
  ["a pragma in a function"] = "void main() { c = gl_FragCoord;\n#pragma unroll_loop_start\n<<c.x += @.0;>> }",
  ["pragmas under conditions"] = "<<#pragma feature_@>> void main() { c = gl_FragCoord; <<c.x += @.0;>> }",
  ["members of a local struct"] = MATERIAL
    .. "float shade(Material m) { float sum = m.last.x; <<sum += m.layer@;>> return sum; }\n"
    .. "void main() { Material m; m.last = gl_FragCoord.xy; <<m.layer@ = @.0;>> c.x = shade(m); }",
  ["members of a const parameter and of a result"] = MATERIAL
    .. "Material make() { Material m; m.last = gl_FragCoord.xy; <<m.layer@ = @.0;>> return m; }\n"
    .. "float shade(const in Material m) { float sum = m.last.x; <<sum += m.layer@;>> return sum; }\n"
    .. "void main() { c.x = shade(make()) + make().last.y; }",
  ["members of a block without a name"] = "layout(std140) uniform B { vec3 base; <<float layer@;>> mat3 last; };\n"
    .. "void main() { c.xyz = last * base; <<c.x += layer@;>> }",
  ["members of a block with a name"] = "uniform B { <<vec3 layer@;>> bool is_on; float last[2]; } b;\n"
    .. "void main() { if (b.is_on) c.x = b.last[1]; <<c.xyz += b.layer@;>> }",
  ["members of a loose uniform"] = MATERIAL
    .. "uniform Material material; uniform float after;\n"
    .. "void main() { c = vec4(material.base, after); c.xy += material.last; <<c.x += material.layer@;>> }",
  ["members of an array of structs in a struct in a block"] = LIGHT
    .. "struct Rig { float count; Light lights[3]; };\nuniform B { Rig rig; float last; };\n"
    .. "void main() { c = vec4(last); for (int i = 0; i < 3; i++) { c.w += rig.lights[i].power;\n"
    .. "<<c.xyz += rig.lights[i].tint@;>> } }",
  ["parameters"] = "float f(float a <<, float p@>>) { float sum = a; <<sum += p@;>> return sum; }\n"
    .. "void main() { c.x = f(1.0 <<, @.0>>); }",
  ["initialisers of globals"] = "uniform float u; <<float g@ = u > @.0 && u < 9.0 ? u : 1.0;>>\n"
    .. "void main() { c = vec4(0.0); <<c.x += g@;>> }",
  ["statements beside initialisers that cannot be told apart"] = "float count = 0.0; float first = count++;\n"
    .. "void main() { c = vec4(first); for (int i = 0; i < 2; i++) { <<c.x += count * @.0;>> c.y += 1.0; } }",
  ["a block that ends in a jump"] = "void main() { c = gl_FragCoord; if (c.x > 1.0) { <<c.x += @.0;>> return; } c.y = 1.0; }",
}
-- Each list of parameters is another head and another call, so only the statements are shared.
local MOST = { parameters = 33 }

describe("sharing goes on with", function()
  for name, source in tables.sorted(SHADERS) do
    it(name, function()
      local built = build(source)
      assert.same({ 32, 32 }, { counts_of(built).variants, counts_of(built).linked })
      assert.is_true(built.summary.compilations <= (MOST[name] or 6), built.summary.compilations)
    end)

    it(name .. ", in text #slow", function()
      for _, platform in ipairs({ "gles3", "d3d11", "metal" }) do
        assert.equal(32, counts_of(build(source, { platform = platform })).spliced, platform)
      end
    end)
  end
end)

describe("a struct whose members vary", function()
  local function assert_linked(source)
    assert.equal(32, counts_of(build(source)).linked)
  end

  it("has the reflection of a direct compile", function()
    local source = MATERIAL
      .. LIGHT
      .. "uniform Light loose[2];\nuniform B { bool first; Material m; <<bvec2 b@;>> Light lights[2]; mat2 last; };\n"
      .. "void main() { c = vec4(m.last, last[0].x, loose[1].power); }"
    local shared, direct = build(source), build(source, { share = false, verify = false })
    for _, keys in ipairs({ {}, { F1 = true }, { F2 = true, F4 = true, F5 = true } }) do
      assert.same(direct:hit("fragment", keys).reflection, shared:hit("fragment", keys).reflection)
    end
  end)

  it("is compared and copied by all the members that each variant has", function()
    assert_linked(MATERIAL .. [[
uniform Material first;
Material other;
void main() { Material own = first; other.base = gl_FragCoord.xyz; c.x = float(own == other && own.last.x > 0.0); }
]])
  end)

  it("is copied member by member in the variants that have a bool, for Vulkan 1.2 too", function()
    local fragment = "struct S { float x;\n#ifdef A\nbool b;\n#else\nfloat y, z;\n#endif\n};\n"
      .. "uniform S s; out vec4 c;\nvoid main() {\n#ifdef B\nS own = s; c.x = own.x;\n#endif\nc.y = s.x; }"
    local built = building.ok({
      fragment = fragment,
      fields = "Keys = { A = false, B = false }",
      files = { ["newer.lua"] = 'return { extends = "vulkan", options = { vulkan = "1.2" } }' },
      project = 'platforms = { "newer.lua" }',
    }, { platform = "newer" })
    assert.matches("OpCopyLogical", building.disassembly(built:hit("fragment", { B = true })))
    assert.not_matches(
      "OpCopyLogical",
      building.disassembly(built:hit("fragment", { A = true, B = true }))
    )
  end)

  it("is constructed in the order of each variant's members", function()
    assert_linked([[
struct S {
#ifdef F1
  float a; float b;
#else
  float b; float a;
#endif
};
const S K = S(1.0, 2.0);
void main() { S s = S(gl_FragCoord.x, 2.0); S t = { 3.0, 4.0 }; c = vec4(s.a, K.a, t.a, 0.0); <<c.w += @.0;>> }
]])
  end)

  it("keeps other layouts than std140", function()
    for _, block in ipairs({
      "layout(std430) buffer",
      "layout(push_constant) uniform",
      "layout(row_major) uniform",
    }) do
      local inner = "struct S { <<float a@;>> float pair[2]; mat2x3 m; };\n"
      assert_linked(
        inner .. block .. " B { S s[1]; float last; };\nvoid main() { c.x = s[0].pair[1] + last; }"
      )
    end
  end)

  it("gives an error in the variants that lack a member", function()
    local source = expanded(MATERIAL) .. "out vec4 c; void main() { Material m; c.x = m.layer2; }"
    local built = building.run({ fragment = source, fields = KEYS })
    assert.matches("layer2.*when F2=false %(16 of 32 variants%)", built.messages)
  end)
end)

describe("a pragma that glslang heeds", function()
  it("still takes effect", function()
    local built = building.ok({
      vertex = "#ifdef A\n#pragma STDGL invariant(all)\n#endif\nvoid main() { gl_Position = vec4(0.0); }",
      fields = "Keys = { A = false }",
    })
    assert.matches("Invariant", building.disassembly(built:hit("vertex", { A = true })))
    assert.not_matches("Invariant", building.disassembly(built:hit("vertex")))
  end)
end)

describe("poor sharing is blamed on", function()
  --- The line to blame ends with "//".
  local function blame_of(source)
    local text = "out vec4 c;\n" .. expanded(source)
    local blame = assert(counts_of(building.run({ fragment = text, fields = KEYS })).blame)
    local lines = {}
    for line in text:gmatch("[^\n]*") do
      table.insert(lines, line)
    end
    assert.matches("e%.frag$", blame.file)
    assert.matches("//$", lines[blame.line])
    return blame.message
  end

  local SUM = "void main() {\nc.y = 1.0;\nc.x = 0.0 //\n<<+ @.0>>;\nc.z = 1.0; }"

  it("a statement with many conditions inside it", function()
    assert.equal("the code that starts here comes in 32 versions", blame_of(SUM))
  end)

  it("the declaration whose versions the statements inherit", function()
    local source =
      "buffer B { //\n<<float a@;>> float last; };\nvoid main() { c.x = last; c.y = last; }"
    assert.equal("this declaration comes in 32 versions", blame_of(source))
  end)

  it("a statement that copies a whole struct out of a uniform", function()
    local source = MATERIAL
      .. "uniform Material m;\nvoid main() {\nMaterial own = m; //\nc.xy = own.last; }"
    assert.matches("copies or compares a struct that comes in 32 versions", blame_of(source))
  end)

  it("a setting that only some variants have", function()
    local source = "<<#extension GL_FEATURE_@ : disable //>> void main() { c.x = 1.0; }"
    assert.matches("applies to all the code", blame_of(source))
  end)

  it("a word that rules sharing out", function()
    local source = "void main() {\nprecise float x = gl_FragCoord.x; //\n<<x += @.0;>> c.x = x; }"
    assert.equal(
      "32 variants are compiled one by one, each because it uses precise",
      blame_of(source)
    )
  end)

  it("nothing where variants share well, or were told not to", function()
    assert.is_nil(counts_of(build(SHADERS["a pragma in a function"])).blame)
    assert.is_nil(counts_of(build(SUM, { share = false, verify = false })).blame)
  end)

  it("its line in the summary and by explain", function()
    local parts = { fragment = "out vec4 c;\n" .. expanded(SUM), fields = KEYS }
    local project <close> = folder.new(building.files(parts))
    local line = "e.frag:4: 32 variants took 32 compilations: the code that starts here"
    assert.matches(line, project:luafx("build").out, 1, true)
    assert.matches(line, project:luafx("explain", "e.effect").out, 1, true)
  end)
end)
