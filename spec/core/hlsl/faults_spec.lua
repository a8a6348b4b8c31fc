local building = require("spec.support.building")

local WAY_OUT = 'if DXC takes this, give the recipe front_end = require("luafx.vendor").hlsl("dxc")'

local function first_fault(source, fields, platform)
  local outcome = building.run({ hlsl = source, fields = fields }, { platform = platform })
  assert.is_nil(outcome.bundle)
  local fault = outcome.items[1]
  return ("%s:%s: %s"):format(fault.line, fault.column, fault.message), fault.help, outcome
end

local function pixel(body, declarations)
  return ("%s\nfloat4 PS(float2 uv : UV) : SV_Target {\n%s\n}"):format(declarations or "", body)
end

describe("a fault in HLSL", function()
  -- stylua: ignore
  local CASES = {
    { pixel("return colour;", "float4 color;"), "3:8: 'colour' is not declared", "did you mean 'color'?" },
    { pixel("float x = 1\nreturn x;"), "4:1: 'return' cannot come here", "a ';' may be missing before it" },
    { pixel("return fract(1.5);"), "3:8: no function 'fract' takes these arguments", "that is GLSL; HLSL has frac" },
    { pixel("return uv.z;"), "3:11: 'z': vector swizzle selection out of range", WAY_OUT },
    { pixel("float3 v = uv;\nreturn 1;"), "3:8: cannot convert float2 to float3", WAY_OUT },
    { pixel("return same(1);", "template <typename T> T same(T x) { return x; }"), "1:1: 'template': Reserved word.", WAY_OUT },
    { "float4 PS(float2 uv) : SV_Target { return uv.x; }", "1:18: 'uv' has no semantic", "give it one, as in ': TEXCOORD0'" },
    { "float4 PS(Input i) : SV_Target { return i.x; }", "1:11: 'Input' is no type that can pass between stages", WAY_OUT },
    { "float4 PS() : NORMAL { return 1; }", "1:15: this stage has no output 'NORMAL'", WAY_OUT },
    { "float4 PS(uint i : SV_VertexID) : SV_Target { return i; }", "1:20: this stage has no input 'SV_VertexID'", WAY_OUT },
    { "float4 PS(out float4 a : COLOR0) : SV_Target { a = 1; return 1; }", "1:36: another output has the semantic 'SV_Target'", WAY_OUT },
    { "struct S { float x : X; };\nfloat4 PS(S s[2]) : SV_Target { return s[0].x; }",
      "2:13: 's' is an array of structs, which cannot pass between stages", "give each element a name and semantics of its own" },
    { pixel("return b;", "float a; float b = a;"), "1:16: 'b' is a uniform, so its first value must be a constant",
      "write 'static' before it to have it worked out in the shader" },
    { pixel("Texture2D t = a;\nif (uv.x > 0) t = b;\nreturn t.Load(0);", "Texture2D a, b;"),
      "3:11: 't' chooses or returns a texture or a sampler, which glslang cannot compile", WAY_OUT },
  }

  for _, case in ipairs(CASES) do
    it("is told at its place: " .. case[2], function()
      local message, help = first_fault(case[1])
      assert.same({ case[2], case[3] }, { message, help })
    end)
  end

  it("that only the validator sees is an error at its line on a text platform too", function()
    local source = pixel("float f = uv.x;\nbump(f);\nreturn f;", "void bump(inout int n) { n++; }")
    local message, help = first_fault(source, nil, "gles3")
    assert.matches("^4:%d+: glslang cannot compile this", message)
    assert.equal(WAY_OUT, help)
  end)

  it("names the keys under which a semantic is missing, or is a macro", function()
    local source = "struct S { float a\n#ifndef A\n: FOG\n#endif\n; };\n"
      .. "float4 PS(S s) : SV_Target { return s.a; }"
    local _, _, outcome = first_fault(source, "Keys = { A = false, FOG = false }")
    assert.matches("'a' has no semantic.-when A=true", outcome.messages)
    assert.matches("'1' is no semantic.-FOG=true.-a key or a macro may have", outcome.messages)
  end)

  it("between the stages goes by semantic", function()
    local function between(output, input)
      local vertex = "float4 VS(out %s) : SV_Position { v = 0; return 0; }\n"
      return (
        first_fault((vertex .. "float4 PS(%s) : SV_Target { return v.x; }"):format(output, input))
      )
    end
    assert.equal(
      "2:22: the fragment shader reads 'TEXCOORD1', which the vertex shader does not supply",
      between("float2 v : TEXCOORD0", "float2 v : TEXCOORD1")
    )
    assert.equal(
      "2:22: 'UV0' is float3 here, but float2 in the vertex shader",
      between("float2 v : UV", "float3 v : UV")
    )
    assert.equal(
      "2:19: 'UV0' is int here, but float in the vertex shader",
      between("float v : UV", "int v : UV")
    )
  end)

  it("is to have a stage that only GLSL can", function()
    local message, help = first_fault(pixel("return 1;"), "GeometryShader = 'e.hlsl'")
    assert.matches(
      "luafx takes vertex, fragment and compute shaders in HLSL, but no geometry",
      message
    )
    assert.equal("write this pass in GLSL", help)
  end)
end)
