--- What the build makes of Variables, Ties, Techniques, Fallback, Lights and .layers files.
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local luafx = require("luafx")
local reference = require("luafx.schema.reference")
local runtime = require("luafx.core.runtime")
local tables = require("luafx.util.tables")

local SHADERS = {
  ["a.vert"] = "void main() { gl_Position = vec4(0.0); }",
  ["flat.frag"] = "uniform vec4 tint; out vec4 color; void main() { color = tint; }",
  ["lit.frag"] = [[
    #ifndef ROOM
    #define ROOM N
    #endif
    uniform vec4 light_color[ROOM];
    out vec4 color;
    void main() { color = light_color[0]; }
  ]],
  -- Tells what the build learnt, and saves no bundle.
  ["probe.lua"] = [[return { extends = "vulkan", write = function(builts, info)
    local lines = {}
    for _, built in ipairs(builts) do
      local line = ("%s promises %d:"):format(built.name, built.lights)
      for _, technique in ipairs(built.techniques) do
        for _, pass in ipairs(technique.passes) do
          line = ("%s %s=%d"):format(line, technique.name, pass.most_lights or 0)
        end
      end
      table.insert(lines, line)
    end
    info.save(info.platform .. ".txt", table.concat(lines, "\n"))
  end }]],
  ["small.lua"] = [[return { extends = "probe.lua", domains = { N = { 2 } },
    capabilities = { fast = false, cheap = true } }]],
  ["luafx.lua"] = [[return { platforms = { "probe.lua", "small.lua" }, clip_space = "native",
    silence = { "unused-domain", "unread-key" } }]],
}

local LIT = [[VertexShader = "a.vert", FragmentShader = "lit.frag",
  Keys = { N = { 2, 4, 16 }, SKIN = false }, Ties = { N = "light count" },]]
local FLAT = [[VertexShader = "a.vert", FragmentShader = "flat.frag",]]

local function project_of(fields, more)
  local contents = tables.merged(SHADERS, more)
  contents["e.effect"] = "return { " .. fields .. " }"
  return folder.new(contents)
end

local function build(project, options)
  return luafx.build(tables.merged({ path = project.root, cache = false }, options))
end

--- What the probe says of one platform.
local function learnt(fields, platform, more)
  local project <close> = project_of(fields, more)
  local _, diagnostics = build(project, { platforms = { platform or "probe" } })
  assert.same({}, diagnostics)
  return project:read("out/" .. (platform or "probe") .. ".txt")
end

--- The one fault, as "file:line: message".
local function fault(fields, more, options)
  local project <close> = project_of(fields, more)
  local summary, diagnostics = build(project, options)
  assert.is_nil(summary)
  assert.equal(1, #diagnostics, diagnostics[2] and diagnostics[2].message)
  local d = diagnostics[1]
  return ("%s:%s: %s"):format(d.file:match("[^/]*$"), d.line, d.message)
end

describe("techniques", function()
  it("are ordered by priority, and not built where a need of the platform fails", function()
    local fields = FLAT
      .. [[Techniques = {
        { Name = "last", Priority = -1, Needs = { Capability = { "cheap", "unknown" } } },
        { Name = "fast", Needs = { Capability = "fast" } },
        { Name = "family", Needs = { Platform = "vulkan" } },
        { Name = "broken", Needs = { Platform = "metal" }, FragmentShader = "bad.frag" },
        { Name = "best", Priority = 3, Needs = { NotPlatform = { "small" } } },
      }]]
    local more = { ["bad.frag"] = "#error not for this platform" }
    assert.equal("e promises 0: best=0 fast=0 family=0 last=0", learnt(fields, "probe", more))
    assert.equal("e promises 0: family=0 last=0", learnt(fields, "small", more))
  end)

  it("build only the variants that their need of the keys allows", function()
    local project <close> = project_of(
      FLAT
        .. [[Keys = { A = false, B = false }, Requires = { B = "A" }, Techniques = {
          { Needs = { Keys = { A = false } }, FragmentShader = "picky.frag" },
          { Needs = { Keys = { A = false, B = true } }, FragmentShader = "picky.frag" },
          { Passes = { {}, { FragmentShader = { Entry = "main" },
                             RenderStates = { Cull = "None" } } },
            RenderStates = { DepthWriting = false } },
        }]],
      { ["picky.frag"] = "#ifdef A\n#error cannot do A\n#endif\n" .. SHADERS["flat.frag"] }
    )
    assert.same({}, select(2, build(project, { platforms = { "vulkan" } })))
    local bundle = assert(runtime.open(project:read("out/vulkan.fxb")))
    assert.truthy(bundle:lookup("e", "fragment", {}))
    assert.equal("miss_variant", select(3, bundle:lookup("e", "vertex", { A = true })))
    local states = assert(bundle:lookup("e", "fragment", { A = true }, 2, 2)).states
    assert.same({ false, 0 }, { states.depth_write, states.cull })
    assert.equal("no_such_pass", select(3, bundle:lookup("e", "fragment", {}, 3)))
    assert.equal(0, project:luafx("verify", "-p", "vulkan").status)
  end)

  it("leave an effect out of a platform where it has none and no fallback", function()
    local fields = FLAT .. [[Techniques = { { Needs = { Capability = "fast" } } }]]
    assert.equal(
      "f promises 0: 1=0",
      learnt(fields, "small", { ["f.effect"] = "{" .. FLAT .. "}" })
    )
  end)

  it("bring their fallback along when one effect is built", function()
    local project <close> = project_of(FLAT .. [[Fallback = "more/f.effect"]], {
      ["more/f.effect"] = [[{ Extends = "../e.effect" }]],
    })
    assert.truthy(build(project, { path = project:path("e.effect"), platforms = { "vulkan" } }))
    assert.same({ "e", "more/f" }, runtime.open(project:read("out/e/vulkan.fxb")):effects())
  end)
end)

describe("the light promise", function()
  it("counts what the variants hold, not what the key says", function()
    assert.equal("e promises 16: 1=16", learnt(LIT))
    assert.equal("e promises 3: 1=3", learnt(LIT .. "Defines = { ROOM = 3 }"))
    assert.equal("e promises 16: 1=16", learnt(LIT .. "Defines = { ROOM = 40 }"))
    local costly = "Defines = { ROOM = function(k) return k.SKIN and 1 or k.N end }"
    assert.equal("e promises 1: 1=1", learnt(LIT .. costly))
    local ruled = "Constraints = { function(k) return not k.SKIN or k.N <= 4 end }"
    assert.equal("e promises 4: 1=4", learnt(LIT .. ruled))
    assert.equal(
      "e promises 5: 1=0 1=5",
      learnt(LIT .. "Passes = { { Lights = 0 }, { Lights = 5 } }")
    )
  end)

  it("finds lights under other names, or takes the key's word", function()
    local more = { ["lit.frag"] = SHADERS["lit.frag"]:gsub("light_color", "u_lamps") }
    assert.equal("e promises 16: 1=16", learnt(LIT .. "Defines = { ROOM = '(N / 2)' }", nil, more))
    local named = [[Defines = { ROOM = "(N / 2)" }, Variables = { u_lamps = "light color" }]]
    assert.equal("e promises 8: 1=8", learnt(LIT .. named, nil, more))
  end)

  it("is not lowered by a uniform that only has a light's name", function()
    local more = {
      ["lit.frag"] = [[uniform vec4 LAMPS[8]; uniform float light_wrap, light_weights[2];
        uniform sampler2D light_map; out vec4 color;
        void main() { color = LAMPS[7] * texture(light_map, vec2(light_wrap, light_weights[1])); }]],
    }
    for _, fields in ipairs({
      "Defines = { LAMPS = 'light_color' }",
      "Defines = { LAMPS = 'light_tint' }, Variables = { light_weights = { 1, 2 } }",
      "Variables = { LAMPS = 'light tint' }",
    }) do
      local shaders = 'VertexShader = "a.vert", FragmentShader = "lit.frag",'
      assert.equal("e promises 8: 1=8", learnt(shaders .. fields, nil, more), fields)
    end
  end)

  it("is one number, whichever platforms are built together", function()
    assert.equal("e promises 16: 1=2", learnt(LIT, "small"))
    local project <close> = project_of(LIT)
    assert.equal(16, build(project, { platforms = { "small" } }).platforms.small.effects.e.lights)
    local capped = LIT .. "Techniques = { { MaxPasses = 3 } }"
    assert.equal("e promises 6: 1=16", learnt(capped, "probe"))
    assert.equal("e promises 6: 1=2", learnt(capped, "small"))
  end)

  it("compiles no other platform for an effect that asks for none, or has no lights", function()
    local lamps = [[VertexShader = "a.vert", FragmentShader = "lit.frag", Defines = { N = 3 }]]
    for fields, lights in pairs({ [lamps] = 3, [FLAT .. "Techniques = { {}, {} }"] = 0 }) do
      local project <close> = project_of(fields)
      local among_others = build(project, { platforms = { "vulkan" } })
      project:write("luafx.lua", 'return { platforms = { "vulkan" } }')
      assert.equal(build(project).compilations, among_others.compilations)
      assert.equal(lights, among_others.platforms.vulkan.effects.e.lights or 0)
    end
  end)

  it("refuses a technique or a fallback that cannot keep it on some platform", function()
    assert.equal(
      "e.effect:3: 'e' promises 9 lights, but on small technique 'slow' cannot keep that:"
        .. " it handles 2 at once, so it needs 5 passes, and its MaxPasses is 4",
      fault(LIT .. "Lights = 9,\nTechniques = { { Name = 'slow', MaxPasses = 4 } }")
    )
    assert.equal(
      "e.effect:3: 'e' promises 4 lights, but on small it cannot keep that:"
        .. " pass 1 handles 2 at once, and more draws cannot be added to its blending",
      fault(LIT .. "RenderStates = { Blend = 'Multiply' },\nLights = 4")
    )
    assert.equal(
      "e.effect:3: 'e' promises 16 lights, but on probe its fallback 'f' cannot keep that:"
        .. " it handles no lights",
      fault(
        LIT .. "\nFallback = 'f.effect'",
        { ["f.effect"] = "{" .. FLAT .. "}" },
        { platforms = { "probe" } }
      )
    )
  end)
end)

describe("a fault in these fields", function()
  local other = "{" .. FLAT .. "Fallback = 'e.effect' }"
  -- stylua: ignore
  local cases = {
    ["there is no platform 'vulcan'"] = "Techniques = { { Needs = { Platform = 'vulcan' } } }",
    ["there are two techniques named 'a'"] = "Techniques = { { Name = 'a' }, { Name = 'a' } }",
    ["Passes[1] has no shader"] =
      "Passes = { { VertexShader = false, FragmentShader = false }, {} }",
    ["a technique can have at most 8 passes"] = "Passes = { " .. ("{},"):rep(9) .. " }",
    ["MaxPasses is 1, but the technique has 2 passes"] =
      "Techniques = { { MaxPasses = 1, Passes = { {}, {} } } }",
    ["cannot find the effect 'g.effect'"] = "Fallback = 'g.effect'",
    ["effects fall back in a circle: e -> e"] = "Fallback = 'e.effect'",
    ["'a' leads round in a circle"] = "Variables = { a = 'b', b = 'a' }",
    ["'a b' and 'a_b' are the same variable"] = "Variables = { ['a b'] = 1, a_b = 2 }",
    ["the runtime sets 'light count' for each pass"] = "Variables = { ['light count'] = 1 }",
    ["Variables.a has no numbers"] = "Variables = { a = {} }",
    ["Variables.a[1] must be a number, not a table"] = "Variables = { a = { { 1 } } }",
    ["unknown field 'Textur' in Variables.a"] = "Variables = { a = { Textur = 'x' } }",
    ["the variable 'tint' has 3 numbers, but the shader declares vec4 tint"] =
      "Variables = { tint = { 1, 1, 1 } }",
    ["no key"] = "Ties = { FOG = 'fog' }",
    ["F is a flag, so it cannot count lights"] =
      "Keys = { F = true }, Ties = { F = 'light_count' }",
  }
  for message, case in tables.sorted(cases) do
    it("is named at its line: " .. message, function()
      local said = fault(FLAT .. "\n" .. case, nil, { platforms = { "probe" } })
      assert.matches("^e.effect:2: ", said)
      assert.matches(message, said, 1, true)
    end)
  end

  it("is named for a circle of two fallbacks", function()
    local said = fault(FLAT .. "Fallback = 'f.effect'", { ["f.effect"] = other })
    assert.equal("f.effect:1: effects fall back in a circle: e -> f -> e", said)
  end)

  it("is named in a .layers file", function()
    -- stylua: ignore
    local messages = {
      ["{ Lights = 1 }"] = "s.layers:nil: a .layers file must give a list of layers",
      ["{ {},\n{ Effect = 'g.effect' } }"] = "s.layers:2: cannot find the effect 'g.effect'",
      ["{ { Keys = { FOG = true } } }"] = "s.layers:1: no effect has the key FOG",
      ["{ { MaxPass = 1 } }"] = "s.layers:1: unknown field 'MaxPass' in [1]",
      ["{ { RenderStates = { Cull = 'Back', DrawBothTriangleSides = true } } }"] =
        "s.layers:1: Cull contradicts DrawBothTriangleSides",
    }
    for text, message in tables.sorted(messages) do
      assert.equal(message, fault(FLAT, { ["s.layers"] = text }))
    end
  end)
end)

describe("a misspelt variable", function()
  local function warnings(fields, more)
    local project <close> = project_of(fields, more)
    local said = {}
    for index, d in ipairs(select(2, build(project, { platforms = { "gl330", "gles3" } }))) do
      said[index] = ("%s %s:%d %s"):format(d.name, d.file:match("[^/]*$"), d.line, d.help)
    end
    return table.concat(said, "\n")
  end

  it("gets one warning with the nearest name, in entries, other names, ties and layers", function()
    local at = "misspelt-variable e.effect:2 did you mean "
    assert.equal(at .. "'tint'?", warnings(FLAT .. "\nVariables = { tnit = { 1, 1, 1, 1 } }"))
    assert.equal(
      at .. "'light color'?",
      warnings(FLAT .. "\nVariables = { tint = 'light colour' }")
    )
    local tie = "Keys = { N = 1 },\nTies = { N = 'light cuont' }"
    assert.equal(at .. "'light count'?", warnings(FLAT .. tie))
    assert.equal(
      "misspelt-variable s.layers:1 did you mean 'for each light'?",
      warnings(FLAT, { ["s.layers"] = "{ { Variables = { ['for each ligth'] = true } } }" })
    )
  end)

  it("is not seen in a game's own names, or in those of code that is not built", function()
    local more = { ["flat.frag"] = "#if 0\nfloat f = tints;\n#endif\n" .. SHADERS["flat.frag"] }
    local fields = "Variables = { tints = 1, sound = 2, tint = 'paint' }, Keys = { N = 1 },"
    assert.equal("", warnings(FLAT .. fields .. "Ties = { N = 'weather' }", more))
  end)
end)

describe("a cached build", function()
  it("follows edits to variables and layers without compiling, and restores its header", function()
    local project <close> = project_of(LIT, { ["s.layers"] = "{ {} }" })
    local options = { platforms = { "vulkan" }, cache = project:path("cache") }
    options.header = project:path("fx.h")
    assert.truthy(build(project, options))
    local header, bundles = project:read("fx.h"), { [project:read("out/vulkan.fxb")] = true }
    os.remove(options.header)
    assert.equal(0, build(project, options).compilations)
    assert.equal(header, project:read("fx.h"))
    for _, edit in ipairs({
      { "e.effect", "{" .. LIT .. "Variables = { a = 1 } }" },
      { "s.layers", "{ { Lights = 1 } }" },
      { "new.layers", "{ {} }" },
    }) do
      project:write(edit[1], edit[2])
      assert.equal(0, build(project, options).compilations)
      local cached = project:read("out/vulkan.fxb")
      assert.is_nil(bundles[cached])
      bundles[cached] = true
      assert.truthy(build(project, { platforms = { "vulkan" } }))
      assert.is_true(cached == project:read("out/vulkan.fxb"))
    end
  end)
end)

describe("a generated header", function()
  it("refuses two effects that need one name", function()
    local more = { ["a/b.effect"] = "{" .. FLAT .. "}", ["a_b.effect"] = "{" .. FLAT .. "}" }
    local said = fault(FLAT, more, { header = "fx.h", platforms = { "vulkan" } })
    assert.equal("fx.h:nil: 'a/b' and 'a_b' both need the name FX_A_B in this header", said)
  end)
end)

describe("the manual's page on techniques", function()
  local page = assert(files.read_text("docs/techniques.md"))

  it("names every field, or leaves it to the page on stages", function()
    local pages = page .. assert(files.read_text("docs/stages.md"))
    for _, record in ipairs({ "TECHNIQUE", "PASS", "NEEDS", "LAYER" }) do
      local rows = reference.table(require("luafx.schema.techniques")[record])
      for name in rows:gmatch("\n| `(%w+)") do
        assert.matches("`" .. name .. "[` ]", pages)
      end
    end
  end)

  it("has an effect and a set-up that build", function()
    local effect, setup = page:match("```lua(.-)```.-```lua(.-)```")
    local shader = "#define N LIGHT_COUNT\n" .. SHADERS["lit.frag"]
    local project <close> = folder.new({
      ["lit.effect"] = effect,
      ["scene.layers"] = setup,
      ["simple.effect"] = [[{ Extends = "lit.effect", Techniques = {} }]],
      ["shadow_volume.effect"] = [[{ VertexShader = "lit.vert", Keys = { SHADOWS = true } }]],
      ["lit.vert"] = SHADERS["a.vert"],
      ["lit.frag"] = shader,
      ["lit_cheap.frag"] = shader,
    })
    local summary, diagnostics = build(project)
    assert(summary, diagnostics[1] and diagnostics[1].message)
  end)
end)
