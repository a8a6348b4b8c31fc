local building = require("spec.support.building")

local function sprite(expression, extra)
  local source = "#version 300 es\n%s\nvoid main() {\n  gl_Position = vec4(%s);\n}\n"
  return {
    vertex = source:format(extra or "", expression),
    fragment = "#version 300 es\nout lowp vec4 c; void main() { c = vec4(1.0); }",
  }
end

local function attributes(built, keys)
  local found = {}
  for _, resource in ipairs(built:hit("vertex", keys).reflection.resources) do
    if resource.kind == "input" then found[resource.name] = resource.note or "" end
  end
  return found
end

describe("the vertex-ID rewrite", function()
  local STRIP, BATCH = { aQuadCorner = "quad_strip" }, { aQuadCorner = "quad_batch" }
  local ROWS = {
    { "float(gl_VertexID >> 1)", "1.0 - aQuadCorner.x", STRIP },
    { "float( ((gl_VertexID))/(2) )", "1.0 - aQuadCorner.x", STRIP },
    { "float(gl_VertexID % 2) - 0.5", "aQuadCorner.y - 0.5", STRIP },
    { "float(gl_VertexID&0x1)", "aQuadCorner.y", STRIP },
    { "float(((gl_VertexID + 2) / 3) % 2)", "1.0 - aQuadCorner.x", BATCH },
    { "float((gl_VertexID+1)/3%2)", "1.0 - aQuadCorner.y", BATCH },
    { "float(1 + gl_VertexID / 6 * 2)", "int(aInstanceIndex) * 2", { aInstanceIndex = "" } },
  }
  for _, row in ipairs(ROWS) do
    it("replaces " .. row[1] .. ", and declares only what that uses", function()
      local built = building.ok(sprite(row[1]), { platform = "gles2" })
      assert.matches(row[2], built:hit("vertex").code, 1, true)
      assert.same(row[3], attributes(built))
    end)
  end

  it("matches after macro expansion, and is the same on vita", function()
    local parts = sprite(
      "CORNER(ID), 0.0, float(ID / SIX), 1.0",
      "#define ID gl_VertexID\n#define SIX (6)\n#define CORNER(i) float(((i + 2) / 3) % 2)"
    )
    local built = building.ok(parts, { platform = "vita" })
    assert.same({ aQuadCorner = "quad_batch", aInstanceIndex = "" }, attributes(built))
  end)

  for _, other in ipairs({
    "gl_VertexID / 60",
    "2 * gl_VertexID / 6",
    "-gl_VertexID / 6",
    "gl_VertexID / 6u",
    "gl_VertexID % 2 + 1",
    "gl_VertexID >> 1 + 1",
    "gl_VertexID",
  }) do
    it("refuses float(" .. other .. ") at its line", function()
      local fault = building.run(sprite("float(" .. other .. ")"), { platform = "gles2" }).items[1]
      assert.same({ 4, "error" }, { fault.line, fault.severity })
      assert.matches("^gles2 has no gl_VertexID", fault.message)
    end)
  end

  it("refuses both kinds in one variant, but not in two", function()
    local mixed =
      building.run(sprite("float(gl_VertexID % 2) + float(gl_VertexID / 6)"), { platform = "vita" })
    assert.matches("both for a strip and for a batch, and vita can feed only one", mixed.messages)
    local parts = sprite(
      "\n#ifdef BATCHED\nfloat(((gl_VertexID + 1) / 3) % 2)\n#else\nfloat(gl_VertexID % 2)\n#endif\n"
    )
    parts.fields = "Keys = { BATCHED = false }"
    local built = building.ok(parts, { platform = "gles2" })
    assert.same({ STRIP, BATCH }, { attributes(built), attributes(built, { BATCHED = true }) })
  end)

  it("has corner tables that give what the expressions would", function()
    local runtime = require("luafx.core.runtime")
    for id = 0, 3 do
      local x, y = table.unpack(runtime.quad_strip[id + 1])
      assert.same({ id >> 1, id % 2 }, { 1 - x, y })
    end
    for id = 0, 5 do
      local x, y = table.unpack(runtime.quad_batch[id + 1])
      assert.same({ (id + 2) // 3 % 2, (id + 1) // 3 % 2 }, { 1 - x, 1 - y })
    end
  end)

  it("leaves other platforms alone", function()
    assert.matches(
      "gl_VertexID",
      building.ok(sprite("float(gl_VertexID % 2)"), { platform = "gles3" }):hit("vertex").code
    )
  end)

  it("can be joined by a recipe's own", function()
    local parts = sprite("float(gl_InstanceID)")
    parts.project = 'platforms = { "old.lua" }'
    parts.files = {
      ["old.lua"] = [[return { extends = "gles2", rewrites = { { word = "gl_InstanceID", rows = {
        { pattern = "gl_InstanceID", text = "int(aCopy)", input = "aCopy", declaration = "in float aCopy;" },
      } } } }]],
    }
    assert.same({ aCopy = "" }, attributes(building.ok(parts, { platform = "old" })))
  end)
end)
