local cost_cases = require("tools.benchmark.cost_cases")
local folder = require("spec.support.folder")
local luafx = require("luafx")
local searching = require("spec.support.searching")

local function lit_project()
  return folder.new({
    ["luafx.lua"] = "return { domains = { LIGHTS = { 4, 16 } } }",
    ["lit.effect"] = [[return {
      VertexShader = "lit.vert",
      FragmentShader = "lit.frag",
      Keys = { LIT = false, LIGHTS = 4, SPARE = false },
    }]],
    ["lit.vert"] = "void main() {}",
    ["lit.frag"] = [[
      float unused() { return 0.0; }
      void main() {
      #ifdef LIT
        float lights[LIGHTS];
      #endif
      }]],
  })
end

describe("the cost of a search follows the variants:", function()
  for _, case in ipairs(cost_cases.ALL) do
    it(case.name, function()
      local project <close> = folder.new()
      local search, log = searching.file(cost_cases.write(case, project.root))
      assert.equal(2 ^ case.flags, search.combinations)
      if not case.variants then
        assert.matches("more than 4096 variants, and its Limit is 1024", log.items[1].message)
        assert.matches(
          "by estimate, the costliest keys are F1 %(x2%), .* and 52 more$",
          log.items[1].message
        )
        return
      end
      local shader = search.shaders[2]
      assert.equal(case.variants, shader.count)
      for variant = 1, shader.count do
        assert.equal(
          variant,
          search.job:at(shader.diagram, search:variant_positions(shader, variant))
        )
      end
    end)
  end

  it("a number with a wide domain, used often", function()
    local values = {}
    for i = 1, 256 do
      values[i] = i
    end
    local source = "void main() {\n" .. ("x[N];\n#if N > 7\ny;\n#endif\n"):rep(20) .. "}"
    local search = searching.run(source, "Keys = { N = 1 }", { domains = { N = values } })
    assert.equal(256, search.shaders[1].count)
  end)

  it("branches with the same text", function()
    local source = "void main() {\n#ifdef A\nx; y;\n#else\nx;\n#endif\n#ifndef A\ny;\n#endif\n}"
    assert.equal(1, searching.run(source, "Keys = { A = false }").shaders[1].count)
  end)
end)

describe("Limit", function()
  it("counts all stages together", function()
    local project <close> = lit_project()
    assert.is_nil(searching.file(project:path("lit.effect"), { limit = 4 }).failed)
    local search, log = searching.file(project:path("lit.effect"), { limit = 3 })
    assert.matches("^the effect has 4 variants, and its Limit is 3;", log.items[1].message)
    assert.same({ true, {} }, { search.failed, search.shaders })
  end)

  it("names the costliest keys first, and not those that cost nothing", function()
    local keys = "Limit = 5, Keys = { A = false, N = { 1, 2, 3, 4, 5 }, UNREAD = false }"
    local _, diagnostics = searching.run("void main() { A; N; }", keys)
    assert.matches("the costliest keys are N %(x5%), A %(x2%)$", diagnostics[1].message)
  end)
end)

describe("the keys read", function()
  local KEYS = "Keys = { A = false, B = false, N = { 1, 2 } }"

  local function read_at(source, fields, values)
    local search = searching.run(source .. "\nvoid main() {}", fields)
    local names = search:keys_read_at(search.shaders[1], searching.positions(search, values))
    return table.concat(names, " ")
  end

  it("leave out a branch that is not taken", function()
    local source = "#ifdef A\n#ifdef B\n#endif\n#elif N > 1\n#endif"
    assert.equal("A B", read_at(source, KEYS, { A = true }))
    assert.equal("A N", read_at(source, KEYS, { A = false }))
  end)

  it("leave out an operand that is not evaluated", function()
    assert.equal("A", read_at("#if A && N > 1\n#endif", KEYS, { A = false }))
    assert.equal("A N", read_at("#if A && N > 1\n#endif", KEYS, { A = true }))
  end)

  it("include those in dead code, but not those in a macro that is never used", function()
    assert.equal("N", read_at("#define X A\nfloat unused[N];", KEYS, {}))
  end)

  it("include those that a define's function reads, where the define is used", function()
    local fields = KEYS .. ", Defines = { SLOTS = function(k) return k.A and k.N + 1 or 0 end }"
    assert.equal("A", read_at("float x[SLOTS];", fields, { A = false }))
    assert.equal("A N", read_at("float x[SLOTS];", fields, { A = true }))
    assert.equal("", read_at("", fields, { A = true }))
  end)

  it("include those of the render states", function()
    local fields = KEYS .. ", RenderStates = function(k) return { DepthWriting = k.B } end"
    local project <close> = lit_project()
    project:write(
      "lit.effect",
      ('return { VertexShader = "lit.vert", FragmentShader = "lit.vert", %s }'):format(fields)
    )
    assert.same({ "A", "N" }, searching.file(project:path("lit.effect")).unread)
  end)
end)

describe("search:describe", function()
  it("names only the keys that matter", function()
    local search =
      searching.run("void main() {}", 'Keys = { A = false, B = true, M = { "x", "y + z" } }')
    local job = search.job
    local function is(values)
      local set, positions = 1, searching.positions(search, values)
      for number, key in ipairs(search.target.keys) do
        if values[key.name] ~= nil then
          set = job:both(set, job:key_in(number, { positions[number] }))
        end
      end
      return set
    end
    assert.equal("", search:describe(1))
    assert.equal("B=false", search:describe(is({ B = false })))
    assert.equal('A=true M="y + z"', search:describe(is({ A = true, M = "y + z" })))
    assert.equal("B=true", search:describe(job:either(is({ A = true }), is({ B = true }))))
  end)
end)

describe("a number with no domain", function()
  it("is built at its default, and another value misses only where it is read", function()
    local project <close> = lit_project()
    project:write("luafx.lua", "return {}")
    local bundle = searching.bundle(searching.file(project:path("lit.effect")))
    local hit, message = bundle:lookup("lit", "fragment", { LIT = true, LIGHTS = 16 })
    assert.is_nil(hit)
    assert.matches("LIGHTS=16", message)
    assert.matches("lights%[4%]", bundle:lookup("lit", "fragment", { LIT = true }).code)
    assert.not_matches("lights", bundle:lookup("lit", "fragment", { LIGHTS = 16 }).code)
    assert.is_truthy(bundle:lookup("lit", "vertex", { LIT = true, LIGHTS = 16 }))
  end)
end)

describe("luafx variants", function()
  it("prints each stage's count and keys", function()
    local project <close> = lit_project()
    local expected = [[
lit: 8 combinations, 4 variants (limit 1,024)
  vertex: 1 variant of lit.vert
  fragment: 3 variants of lit.frag
    reads LIGHTS LIT
  never read: SPARE
]]
    local result = project:luafx("variants")
    assert.same({ 0, expected }, { result.status, result.out })
  end)

  it("prints JSON", function()
    local project <close> = lit_project()
    local result = project:luafx("variants", "lit.effect", "-p", "vulkan", "--json")
    local effect = require("dkjson").decode(result.out).effects.lit
    assert.same({ variants = 1, keys_read = {} }, effect.stages.vertex)
    assert.same({ variants = 3, keys_read = { "LIGHTS", "LIT" } }, effect.stages.fragment)
    assert.same({ "SPARE" }, effect.unread)
  end)

  it("reports a faulty effect, and still counts the others", function()
    local project <close> = lit_project()
    project:write("bad.effect", 'return { ComputeShader = "bad.comp", Keys = { A = false } }')
    project:write("bad.comp", "void main() {}\n#ifdef A\n#error not yet\n#endif")
    local result = project:luafx("variants")
    assert.equal(1, result.status)
    assert.matches("bad.comp:3:1: error: #error not yet.*when A=true", result.err)
    assert.matches("^lit: ", result.out)
  end)
end)

describe("luafx.expand", function()
  it("gives each variant's keys, the keys read, and its source", function()
    local project <close> = lit_project()
    local stage = assert(luafx.expand(project:path("lit.effect"))).stages.fragment
    assert.same({ "LIGHTS", "LIT" }, stage.keys_read)
    assert.equal(3, #stage.variants)
    local off, last = stage.variants[1], stage.variants[3]
    assert.same({ keys = { LIT = false, LIGHTS = 4, SPARE = false }, keys_read = { "LIT" } }, off)
    assert.same({ LIT = true, LIGHTS = 16, SPARE = false }, last.keys)
    assert.equal("#version 450\nvoid main() {\n    float lights[16];\n}\n", last:source())
  end)

  it("takes domains, compositions and keep_dead_code", function()
    local project <close> = lit_project()
    project:write("lit.vert", "void unused() {}\n#include Body")
    project:write("body.glsl", "void main() { LIGHTS; }")
    local options =
      { domains = { LIGHTS = { 7 } }, compose = { Body = "body.glsl" }, keep_dead_code = true }
    local variants =
      assert(luafx.expand(project:path("lit.effect"), options)).stages.vertex.variants
    assert.equal(1, #variants)
    assert.equal(
      "void unused ( ) { } void main ( ) { 7 ; }",
      searching.tokens(variants[1]:source())
    )
  end)

  it("returns nil and the diagnostics for a fault", function()
    local project <close> = lit_project()
    project:write("base.effect", "return {}")
    local function refusal(path, options)
      local expansion, diagnostics = luafx.expand(project:path(path), options)
      assert.is_nil(expansion)
      return diagnostics[1].message
    end
    assert.matches("Limit is 2", refusal("lit.effect", { limit = 2 }))
    assert.matches("no option 'limt'", refusal("lit.effect", { limt = 2 }))
    assert.matches("names no shader", refusal("base.effect"))
    assert.matches("is a folder", refusal("."))
    assert.is_string(refusal("absent.effect"))
  end)
end)
