--- Files as people save and type them, through the whole build and on every platform.
local building = require("spec.support.building")
local folder = require("spec.support.folder")
local judges = require("spec.support.judges")
local platforms = require("spec.support.platforms")
local tables = require("luafx.util.tables")

local EVERY = tables.joined({ "vulkan" }, platforms.ALL)

describe("a project", function()
  local CLEAN = {
    ["luafx.lua"] = '-- @\nreturn { platforms = { "vulkan", "r/small.lua" }, usage = { "game.usage" },\n'
      .. "  domains = { N = { 2 ^ 1, 2 ^ 2 } } }\n",
    ["r/small.lua"] = '-- @\n{ extends = "gles3",\n  defines = { HALF = 0.5 } }\n',
    ["game.usage"] = "# @\nfx/e FOG=true\nfx/e SCALE=0.25\n",
    ["fx/e.effect"] = [==[-- @
{ VertexShader = "Shaders\\e.vert", FragmentShader = "Shaders/e.frag", OnDemand = { "FOG" },
  Keys = { FOG = false, N = 2, SCALE = { 1.0, 0.1, 0.25 } }, Defines = { TWICE = [[2.0 *
  SCALE]] } }
]==],
    ["fx/Shaders/x.h"] = "#pragma once // @\n#define SUM(a, b) \\\n  ((a) + \\\n   (b))\nuniform float u;\n",
    ["fx/Shaders/d/version.h"] = "/* @ */\n#if 1\n#version 330\n#endif\n",
    ["fx/Shaders/e.vert"] = '\n// @\n#version 330\n#include "x.h"\nvoid main() { gl_Position = vec4(u); }\n',
    ["fx/Shaders/e.frag"] = [[#include "d/version.h"
#include "x.h"
#include "./d/../x.h"
out vec4 c; /* @ */
void main() {
  float list[N];
  list[0] = SUM(u, TWICE);
  c = vec4(list[0], __LINE__, 0, 0);
#ifdef FOG
#warning fog
  c.w = 1.0;
#endif
} // @
]],
  }

  --- The bundles, and the places of the diagnostics.
  local function build(change, root, before)
    local at <close> = folder.new()
    for path, text in pairs(CLEAN) do
      at:write((root or "p") .. "/" .. path, (change(text)))
    end
    local command = '%s "$LUAFX" build %s --no-cache -o out'
    local run = at:shell(command:format(before or "", folder.quote(root or "p")))
    assert(run.status == 0, run.err)
    local place = assert(run.err:match("e%.frag:%d+:%d+: warning"), run.err)
    return { assert(at:read("out/vulkan.fxb")), assert(at:read("out/small.fxb")), place }
  end

  local clean
  lazy_setup(function()
    clean = build(tostring)
  end)

  it("builds the same with byte-order marks, CRLF, Latin-1 and no last newlines", function()
    assert.same(
      clean,
      build(function(text)
        return "\u{FEFF}" .. text:gsub("\n$", ""):gsub("\n", "\r\n"):gsub("@", "caf\xE9 \xFF")
      end)
    )
  end)

  it("builds the same with any script, in any folder, in a German locale #slow", function()
    local locales <close> = folder.new()
    if locales:shell("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8").status ~= 0 then
      return pending("the German locale cannot be made")
    end
    local function change(text)
      local is_project_file = text:find("platforms =")
      return (is_project_file and 'assert(os.setlocale(""))' or "")
        .. text:gsub("@", "雾 туман ☁")
    end
    local german = "LC_ALL=de_DE.UTF-8 LOCPATH=" .. folder.quote(locales.root)
    assert.same(clean, build(change, "Mes effets/été [1] 100%", german))
  end)

  it("names UTF-16 in whichever file has it", function()
    for _, path in ipairs({
      "luafx.lua",
      "r/small.lua",
      "game.usage",
      "fx/e.effect",
      "fx/Shaders/x.h",
    }) do
      local at <close> = folder.new(CLEAN)
      at:write(path, "\xFF\xFE" .. CLEAN[path]:gsub(".", "%0\0"))
      local run = at:luafx("build")
      assert.equal(1, run.status)
      assert.matches(path:match("[^/]*$") .. "[^\n]*UTF%-16", run.err)
    end
  end)
end)

describe("on every platform #slow", function()
  local function fragment(globals, value)
    return ("precision highp float;\n%s\nout vec4 c;\nvoid main() { c = %s; }\n"):format(
      globals,
      value
    )
  end
  local VERTEX = "in vec4 p; void main() { gl_Position = p; }"
  local effects = {
    conditions = {
      vertex = VERTEX,
      fragment = fragment(
        "#define JOIN(a, b) a##b\n#if N > 4u && !UNSET\nuniform vec4 JOIN(bi, g);\n#define V big\n"
          .. "#else\nuniform vec4 small;\n#define V small\n#endif",
        "V"
      ),
      more = 'Version = "300 es", Keys = { N = { 4, 5 } }',
    },
    located = {
      vertex = [[layout(location = 1) out vec2 v_uv; layout(location = 0) out vec2 v_other;
        in vec4 p; void main() { v_uv = p.xy; v_other = p.zw; gl_Position = p; }]],
      fragment = fragment(
        "layout(location = 0) in vec2 b; layout(location = 1) in vec2 a;",
        "vec4(a, b)"
      ),
    },
    defaults = {
      vertex = VERTEX,
      fragment = fragment(
        "uniform bool on = true; uniform vec2 size = vec2(2.0, 0.5);\n"
          .. "struct M { sampler2D map; float k; }; uniform M m;",
        "on ? texture(m.map, size) * m.k : vec4(0.0)"
      ),
    },
  }
  local WORDS = { "sample", "sampler", "input", "half", "average" }
  for _, word in ipairs(WORDS) do
    for name, parts in pairs({
      uniform = { "uniform vec4 @;", "@" },
      texture = { "uniform sampler2D @;", "texture(@, vec2(0.5))" },
      member = { "struct S { vec4 @; }; uniform S s;", "s.@" },
      ["function"] = { "vec4 @(float x) { return vec4(x); }", "@(0.5)" },
      parameter = {
        "vec4 f(vec4 @) { return @; } vec4 g() { vec4 @ = f(vec4(1.0)); return @; }",
        "g()",
      },
    }) do
      local text = fragment(table.unpack(parts)):gsub("@", word)
      effects[name .. "_" .. word] = { vertex = VERTEX, fragment = text, more = 'Version = "330"' }
    end
    local vertex = "in vec4 @; void main() { gl_Position = @; }"
    effects["attribute_" .. word] =
      { vertex = vertex:gsub("@", word), fragment = fragment("", "vec4(1.0)") }
    effects["varying_" .. word] = {
      vertex = ("in vec4 p; out vec4 @; void main() { gl_Position = @ = p; }"):gsub("@", word),
      fragment = fragment("in vec4 " .. word .. ";", word),
    }
    effects["attribute_" .. word].more = 'Version = "330"'
    effects["varying_" .. word].more = 'Version = "330"'
  end

  local bundles
  lazy_setup(function()
    bundles = platforms.build(effects, EVERY)
  end)

  for _, platform in ipairs(EVERY) do
    it("conditions, names and defaults mean the same: " .. platform, function()
      local function resources(effect, keys)
        return select(2, platforms.program(bundles[platform], effect, keys))
      end
      local function loose(effect, name, keys)
        for _, member in ipairs(resources(effect, keys).fragment.Globals.field.members) do
          if member.name == name then return member end
        end
      end
      assert.truthy(loose("conditions", "small", { N = 4 }))
      assert.truthy(loose("conditions", "big", { N = 5 }))
      local located = resources("located")
      assert.equal(located.vertex.v_uv.slot, located.fragment.a.slot)
      assert.same({ 2, 0.5 }, loose("defaults", "size").default)
      assert.same(
        { "bool", { 1 } },
        { loose("defaults", "on").type, loose("defaults", "on").default }
      )
      assert.truthy(resources("defaults").fragment["m.map"])
      for _, word in ipairs(WORDS) do
        assert.truthy(loose("uniform_" .. word, word))
        assert.equal(word, loose("member_" .. word, "s").members[1].name)
        assert.truthy(resources("texture_" .. word).fragment[word])
        assert.truthy(resources("attribute_" .. word).vertex[word])
        assert.truthy(resources("varying_" .. word).fragment[word])
      end
    end)

    it("the code is valid: " .. platform, function()
      local programs = {}
      for name in tables.sorted(effects) do
        table.insert(programs, (platforms.program(bundles[platform], name)))
      end
      if platform ~= "vulkan" then
        return platforms.expect_valid(judges.of(platform, programs), pending)
      end
      for _, program in ipairs(programs) do
        building.through("spirv-val", program.vertex)
        building.through("spirv-val", program.fragment)
      end
    end)
  end
end)

describe("a value that is not built", function()
  local function outcome(keys, defines, domains)
    return building.run({
      fragment = "#define EITHER 0 || 1\nout vec4 c; void main() {\n#if ON && X\nc = vec4(1.0);\n#endif\n}",
      fields = ("Keys = { ON = false, %s }, Defines = { %s }"):format(keys, defines),
      project = ("domains = { %s }"):format(domains),
    })
  end
  local function result(built, keys)
    return select(3, built:hit("fragment", keys)) or "hit"
  end

  it("hits behind a skipped operand only if its text is one operand too", function()
    local built = outcome('X = { "0", "2", "PLAIN", "1 || 1", "EITHER" }', "", 'X = { "0" }')
    assert.same({ "hit", "hit" }, { result(built, { X = "2" }), result(built, { X = "PLAIN" }) })
    assert.equal("miss_value", result(built, { X = "1 || 1" }))
    assert.equal("miss_value", result(built, { X = "EITHER" }))
    assert.equal("bad_value", result(built, { X = "2 || 2" }))
  end)

  it("misses there if a function makes text of it", function()
    local text = 'X = function(k) return k.N > 1 and "1 || 1" or "0" end'
    assert.equal("miss_value", result(outcome("N = 1", text, ""), { N = 2 }))
    local number = "X = function(k) return k.N + 1 end"
    assert.equal("hit", result(outcome("N = 1", number, ""), { N = 2 }))
  end)
end)
