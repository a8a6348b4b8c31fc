local building = require("spec.support.building")
local dialect = require("luafx.cross.dialect")
local logs = require("luafx.log")
local platforms = require("spec.support.platforms")
local projects = require("luafx.project")
local recipes = require("luafx.project.recipe")
local tables = require("luafx.util.tables")
local texts = require("luafx.verify.texts")

local EFFECT = {
  vertex = [[
    in vec4 a_position;
    flat out int id;
    out vec2 uv;
    void main() { id = 1; uv = a_position.xy; gl_Position = a_position; }]],
  fragment = [[
    #version 450
    flat in int id;
    in vec2 uv;
    out vec4 color;
    uniform float gain = 0.5;
    uniform sampler2D map;
    uniform samplerBuffer table;
    layout(push_constant) uniform Draw { vec4 tint; float taps[2]; };
    void main() {
      vec4 sum = texelFetch(table, id) * gl_FragCoord.z + float(gl_PrimitiveID);
      sum[id] = gain + taps[1];
      while (sum.x < 1.0) {
        switch (id) { case 0: continue; case 1: discard; }
        sum += texture(map, uv);
      }
      color = sum * tint;
    }]],
}

local bundles

local function hits(platform)
  if not bundles then
    local contents = platforms.files({ a = EFFECT })
    contents["msl22.lua"] = 'return { extends = "metal", options = { version = 20200 } }'
    local result = platforms.run(contents, { "gl330", "d3d11", "msl22.lua" })
    assert(result.status == 0, result.err)
    bundles = tables.merged(result.bundles, { metal = result.bundles["msl22.lua"] })
  end
  return bundles[platform]:lookup("a", "vertex", {}), bundles[platform]:lookup("a", "fragment", {})
end

local function problem(platform, vertex, fragment)
  local recipe = assert(recipes.load(projects.empty("."), platform, logs.new()))
  return texts.problem(recipe, "fragment", fragment)
    or texts.link_problem(recipe, vertex.code, fragment.code)
end

describe("luafx verify", function()
  for _, platform in ipairs({ "gl330", "d3d11", "metal" }) do
    it("finds nothing wrong with sound text for " .. platform, function()
      assert.is_nil(problem(platform, hits(platform)))
    end)
  end

  for _, row in ipairs({
    { "d3d11", "register%(b1%)", "register(b7)", "something at b 7 that reflection does not list" },
    { "metal", "%[%[buffer%(1%)%]%]", "[[buffer(0)]]", "something at buffer 0 that reflection" },
    { "metal", "texture_buffer<", "texture2d<", "does not take 'table' as a buffer texture" },
    { "d3d11", "lfx_words_", "", "other strides in 'Draw' than reflection" },
    { "d3d11", "lfx_continues0 = true;", "continue;", "a continue inside a switch" },
    { "d3d11", "(discard;)%s*break;", "%1", "a case that ends in neither break nor return" },
    { "d3d11", " *%[loop%]\n", "", "to unroll a loop of unknown length" },
    { "d3d11", "(sum_%d+)%.x = ", "%1[id] = ", "by a variable index" },
    { "d3d11", "(: SV_Position;)(.-)(: SV_PrimitiveID;)", "%3%2%1", "does not take SV_Position" },
    { "gl330", "in vec2 uv;", "in vec2 in_uv;", "takes 'in_uv' as smooth vec2" },
    { "gl330", "\nin vec2 uv;", "\nflat in vec2 uv;", "takes 'uv' as flat vec2" },
    { "gl330", "gain = 0.5;", "gain;", "has lost the initial value of 'gain'" },
  }) do
    it(("finds that text for %s %s"):format(row[1], row[4]), function()
      local vertex, fragment = hits(row[1])
      local planted, count = fragment.code:gsub(row[2], row[3])
      assert(count > 0, fragment.code)
      local found = problem(row[1], vertex, tables.merged(fragment, { code = planted }))
      assert.matches(row[4], found or "", 1, true)
    end)
  end

  it("finds a slot past the last, and a block that reflection cuts short", function()
    local _, fragment = hits("d3d11")
    local recipe = assert(recipes.load(projects.empty("."), "d3d11", logs.new()))
    local small = tables.merged(recipe, { limits = { blocks = 1 } })
    assert.equal("uses b 1, which is past the last", texts.problem(small, "fragment", fragment))
    local resources = {}
    for index, it in ipairs(fragment.reflection.resources) do
      local field = it.name == "Draw" and tables.merged(it.field, { size = 24 }) or it.field
      resources[index] = tables.merged(it, { field = field })
    end
    local short = { code = fragment.code, reflection = { resources = resources } }
    assert.matches("'Draw' longer than the 24 bytes", texts.problem(recipe, "fragment", short))
  end)

  it("is not alarmed by helpers that only other variants call", function()
    local fragment = [[
      uniform mat3 a; uniform mat4 b; out vec4 color;
      void main() {
        color = vec4(inverse(a)[0], 1);
      #ifdef WIDE
        color *= inverse(b);
      #endif
      }]]
    local built = building.ok(
      { fragment = fragment, fields = "Keys = { WIDE = false }" },
      { platform = "d3d11" }
    )
    assert.matches("spvInverse%(a%)", built:hit("fragment").code)
  end)

  it("finds a spliced text whole where a declaration has = before its name", function()
    local fragment = [[
      uniform Block { vec4 member; }; uniform int n; out vec4 color;
      void main() {
        color = member;
      #ifdef SIGNED
        color.x = sign(n);
      #endif
      }]]
    local parts = { fragment = fragment, fields = "Keys = { SIGNED = true }" }
    assert.matches(
      "inline T sign%(",
      building.ok(parts, { platform = "metal" }):hit("fragment").code
    )
    parts.files = { ["gl420.lua"] = 'return { extends = "gl330", options = { version = 420 } }' }
    parts.project = 'platforms = { "gl420.lua" }'
    assert.matches("uniform Block", building.ok(parts, { platform = "gl420" }):hit("fragment").code)
  end)

  it("catches a fault that a fresh build would have too", function()
    local describe = dialect.describe
    finally(function()
      dialect.describe = describe
    end)
    dialect.describe = function(recipe, stage)
      return tables.merged(describe(recipe, stage), { no_component_stores = false })
    end
    assert.error_matches(function()
      building.run(EFFECT, { platform = "d3d11" })
    end, "the fragment code stores to 'sum_%d+' by a variable index")
  end)
end)
