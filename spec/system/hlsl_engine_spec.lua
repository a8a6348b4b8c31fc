--- What an engine does with HLSL: fills a cbuffer from one C struct, or by name, and binds textures.
local folder = require("spec.support.folder")
local luafx = require("luafx")
local pictures = require("spec.support.pictures")
local runtime = require("luafx.core.runtime")
local source_of = require("luafx.preview.viewer").source_of

local EFFECT = [[return { RenderStates = { DrawBothTriangleSides = true },
  VertexShader = { File = "a.hlsl", Entry = "VS" }, FragmentShader = { File = "a.hlsl", Entry = "PS" },
  %s }]]
local VS = "float4 VS(float2 p : POSITION) : SV_Position { return float4(p, 0.5, 1); }\n"

local function project_of(source, fields, more)
  local files = { ["a.hlsl"] = VS .. source, ["a.effect"] = EFFECT:format(fields or "") }
  files["luafx.lua"] = 'return { clip_space = "direct3d" }'
  return folder.new(require("luafx.util.tables").merged(files, more))
end

local function build(at, platforms, ...)
  local words = { "build", "--no-cache", ... }
  for _, platform in ipairs(platforms) do
    table.insert(words, "--platform=" .. platform)
  end
  local result = at:luafx(table.unpack(words))
  assert.equal(0, result.status, result.err)
  return result
end

describe("a cbuffer whose members start in the padding of others #slow", function()
  local SOURCE = [[
struct Lamp { float4 color; float2 fall; };
struct Nest { float first; float2 pairs[2]; };
cbuffer C {
  float a; float3 b;
  float2 pairs[2]; float c;
  float3x3 by_columns; float d;
  row_major float2x2 by_rows; float2 e;
  Lamp lamps[2]; float f;
  Lamp only[1]; float g;
  Nest nest; float h;
  float2x3 wide; float i;
  row_major float4x3 tall; float j;
};
float4 PS() : SV_Target {
  bool ok = a == 1 && all(b == float3(2, 3, 4)) && all(pairs[0] == float2(5, 6));
  ok = ok && all(pairs[1] == float2(7, 8)) && c == 9 && d == 19 && all(e == float2(24, 25));
  ok = ok && all(mul(by_columns, float3(0, 0, 1)) == float3(16, 17, 18)) && by_columns[0][1] == 13;
  ok = ok && all(by_rows[0] == float2(20, 22)) && all(mul(float2(0, 1), by_rows) == float2(21, 23));
  ok = ok && all(lamps[0].fall == float2(26, 27)) && all(lamps[1].fall == float2(28, 29)) && f == 30;
  ok = ok && all(only[0].fall == float2(31, 32)) && g == 33;
  ok = ok && all(nest.pairs[1] == float2(36, 37)) && h == 38 && i == 45 && j == 58;
#ifndef LUAFX_PLATFORM_GLES2
  ok = ok && all(wide[1] == float3(40, 42, 44)) && all(tall[3] == float3(49, 53, 57));
#endif
  return ok ? float4(0, 1, 0, 1) : float4(1, 0, 0, 1);
}]]
  --- Each takes the next numbers from 1 on. A matrix goes by columns, whatever its order in memory.
  local MEMBERS = [[a 1, b 3, pairs 4, c 1, by_columns 9, d 1, by_rows 4, e 2, lamps[0].fall 2,
    lamps[1].fall 2, f 1, only[0].fall 2, g 1, nest.pairs 4, h 1, wide 6, i 1, tall 12, j 1]]
  local PROGRAM = [[
#include <stdio.h>
#include "fx.h"
int main(void) {
    static const fx_a_C block = {
        .a = 1, .b = {2, 3, 4}, .pairs = {5, 6, 0, 0, 7, 8}, .c = 9,
        .by_columns = {10, 11, 12, 0, 13, 14, 15, 0, 16, 17, 18}, .d = 19,
        .by_rows = {20, 22, 0, 0, 21, 23}, .e = {24, 25},
        .lamps = {{.fall = {26, 27}}}, .lamps_last = {.fall = {28, 29}}, .f = 30,
        .only_last = {.fall = {31, 32}}, .g = 33, .nest = {.pairs = {34, 35, 0, 0, 36, 37}}, .h = 38,
        .wide = {39, 40, 0, 0, 41, 42, 0, 0, 43, 44}, .i = 45,
        .tall = {46, 50, 54, 0, 47, 51, 55, 0, 48, 52, 56, 0, 49, 53, 57}, .j = 58};
    return fwrite(&block, sizeof block, 1, stdout) != 1;
}]]
  local SCRIPT = [[
local core, feeder = require("viewer.core"), require("viewer.feeder")
local viewer, target, item = core.open(%s), core.texture({ width = 1, height = 1 }), %s
local guesser = feeder.new({ width = 1, height = 1, samples = 1 }, viewer:draw(item)[1], {}, {})
function guesser:uploaded(_, _, bytes) self.bytes = bytes end
function guesser:uniform(_, field) return { string.byte(("\0"):rep(field.rows), 1, -1) } end
viewer:begin(target, { 0, 0, 0, 1 })
assert(viewer:draw(item, guesser))
viewer:finish()
io.write(viewer:read(target), guesser.bytes)
viewer:close()]]

  it("has one C struct, whose bytes are those that the runtime packs and each API reads", function()
    local at <close> = project_of(SOURCE, nil, { ["main.c"] = PROGRAM })
    local all = { "vulkan", "gl330", "gles3", "gles2", "d3d11", "d3d12", "metal", "webgpu" }
    build(at, all, "--header", "fx.h")
    assert.equal(1, select(2, at:read("fx.h"):gsub("typedef struct fx_a_", "")))
    local compile = "cc -std=c99 -Wall -Werror -I %s main.c && ./a.out"
    local runtime_folder = require("luafx.core.files").real_path("core/runtime")
    local struct = at:shell(compile:format(folder.quote(runtime_folder)))
    assert.equal(0, struct.status, struct.err)

    local block, variables, last = { name = "C" }, {}, 0
    for name, count in MEMBERS:gmatch("(%S+) (%d+)") do
      variables[name] = {}
      for index = 1, tonumber(count) do
        last = last + 1
        variables[name][index] = last
      end
      table.insert(block, { name = name, table.unpack(variables[name]) })
    end
    for _, platform in ipairs(pictures.PLATFORMS) do
      for _, item in ipairs({ { blocks = { block } }, { material = variables } }) do
        item.effect = "a"
        local script = SCRIPT:format(pictures.device(platform), source_of(item))
        local drawn = pictures.run_script(at, script)
        assert.equal("\0\255\0\255", drawn.out:sub(1, 4), platform .. drawn.err)
        assert.equal(struct.out, drawn.out:sub(5), platform)
      end
    end
  end)
end)

describe("HLSL's globals", function()
  local SOURCE = [[
#include "more.h"
float4 Tint : register(c0) < string UIName = "Tint"; > = { 1, 1, 1, 1 };
Texture2D<float4> Map; SamplerState Filter;
static float Own = 1;
float Unused;
float4 PS() : SV_Target {
#ifdef LUAFX_PLATFORM_METAL
  return Own * Gain[1] * Bias * Fog.x;
#endif
  return Tint * Map.Sample(Filter, 0);
}]]
  local MORE = { ["more.h"] = "float Gain[2], Bias; uniform float2 Fog : register(c4);" }

  it("may be bound on every platform if any branch reads them", function()
    local at <close> = project_of(SOURCE, nil, MORE)
    build(at, { "gles3" })
    for name, is_taken in pairs({
      Gain = true,
      Bias = true,
      Fog = true,
      Own = false,
      Unused = false,
    }) do
      local item = { effect = "a", blocks = { { name = "Globals", { name = name, 1 } } } }
      local has_drawn, problem = pcall(pictures.draw, at, "gles3", 1, { item })
      assert.equal(is_taken, has_drawn, name)
      if not is_taken then assert.matches("has no member '" .. name, problem) end
    end
  end)

  it("are what the names and the shapes under Variables are held to", function()
    for variables, message in pairs({
      ["Gian = 1"] = "no uniform or variable is named 'Gian', but one is named 'Gain'",
      ['Fitler = "Map"'] = "no uniform or variable is named 'Fitler', but one is named 'Filter'",
      ["Map = 1"] = "the variable 'Map' has 1 number, but the shader declares texture2D Map",
      ["Tint = { 1, 2 }"] = "the variable 'Tint' has 2 numbers, but the shader declares vec4 Tint",
      ['Bias = 1, Map = { Texture = "x" }, Filter = "Map"'] = false,
    }) do
      local at <close> = project_of(SOURCE, ("Variables = { %s }"):format(variables), MORE)
      local _, said = luafx.build({ path = at.root, platforms = { "vulkan" }, cache = false })
      assert.equal(message, said[1] and said[1].message or false)
    end
  end)
end)

describe("separate textures and samplers", function()
  local SOURCE = [[
Texture2D A, B; SamplerState P, Q, R; StructuredBuffer<float4> Data;
float4 PS() : SV_Target {
#if MANY_STATES
  return A.Sample(P, 0) + A.Sample(Q, 0) + A.Sample(R, 0) + Data[0];
#else
  return A.Sample(Q, 0) + B.Sample(Q, 0) + Data[0];
#endif
}]]

  it("share the slots of SDL's sampler bindings, and the buffers follow them all", function()
    local at <close> = project_of(SOURCE, "Keys = { MANY_STATES = false }")
    build(at, { "sdl3_vulkan", "sdl3_d3d12", "sdl3_metal" })
    for platform, expected in pairs({
      sdl3_vulkan = { "Data 2, A 0, B 1, Q 0", "Data 3, A 0, P 0, Q 1, R 2" },
      sdl3_d3d12 = { "Data 2, A 0, B 1, Q 0", "Data 3, A 0, P 0, Q 1, R 2" },
      sdl3_metal = { "Data 0, A 0, B 1, Q 0", "Data 0, A 0, P 0, Q 1, R 2" },
    }) do
      local bundle = assert(runtime.open(at:read("out/" .. platform .. ".fxb")))
      for index, has_many in ipairs({ false, true }) do
        local slots = {}
        local hit = bundle:lookup("a", "fragment", { MANY_STATES = has_many })
        for _, it in ipairs(hit.reflection.resources) do
          slots[#slots + 1] = it.kind ~= "output" and it.name .. " " .. it.slot or nil
        end
        assert.equal(expected[index], table.concat(slots, ", "))
      end
      assert.equal("", at:luafx("verify", "-p", platform).err)
    end
  end)

  it("are joined in Cg, under the texture's name and slot, through functions too", function()
    local at <close> = project_of([[
Texture2D A, B; SamplerState S;
float4 read(Texture2D t, SamplerState s) { return t.Sample(s, 0.5); }
float4 PS() : SV_Target { return A.Sample(S, 0) + read(B, S); }]])
    build(at, { "vita" })
    local hit = assert(runtime.open(at:read("out/vita.fxb"))):lookup("a", "fragment", {})
    assert.matches("uniform sampler2D A : TEXUNIT0;", hit.code, 1, true)
    assert.matches("uniform sampler2D B : TEXUNIT1;", hit.code, 1, true)
    assert.matches("read%S*%(sampler2D (%S+)%)%s*{%s*return tex2D%(%1,", hit.code)
    assert.matches("read%S*%(B%)", hit.code)
  end)
end)
