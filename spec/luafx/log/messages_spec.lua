local building = require("spec.support.building")
local folder = require("spec.support.folder")
local loading = require("spec.support.loading")

describe("the message for a slip in a shader", function()
  for statement, expected in pairs({
    ["c = tint.rgb;"] = "cannot convert vec3 to vec4",
    ["mat3 m = ivec2(1);"] = "cannot convert ivec2 to mat3",
    ["c = tint.rgb * mat2x4(1.0);"] = "'*' cannot take vec3 and mat2x4",
    ["tint = c;"] = "cannot change a uniform | copy it to a variable first",
    ["c = tnit;"] = "'tnit' is not declared | did you mean 'tint'?",
    ["c.x = lerp(0.0, 1.0, 0.5);"] = "no function 'lerp' takes these arguments"
      .. " | that is HLSL; GLSL has mix",
    ["c.x = GLOSS;"] = "'GLOSS' is not declared"
      .. " | if it is a macro, add it to the effect's Keys or Defines",
    ["c.x = FOG;"] = "'FOG' is not declared"
      .. " | the key is undefined while it is off; put this inside '#ifdef FOG'",
    ["float a[0]; c.x = a[int(c.y)];"] = "array size must be a positive integer",
    ["\n#if FOG\n#error no\n#endif\n"] = "#error no"
      .. " | if these keys never go together, say so in the effect's Requires or Constraints",
  }) do
    it("is plain: " .. expected:match("^[^|]*"), function()
      local outcome = building.run({
        fragment = "uniform vec4 tint; out vec4 c;\nvoid main() { c = tint; " .. statement .. " }",
        fields = 'Keys = { FOG = false }, Silence = { "unread-key" }',
      })
      assert.equal(1, #outcome.items, outcome.messages)
      local d = outcome.items[1]
      assert.equal(expected, d.message .. (d.help and " | " .. d.help or ""))
    end)
  end
end)

describe("the message for a slip in an effect", function()
  it("says how Lua writes it", function()
    loading.refuses(loading.fields("Keys = { LIT: true }"), "write a field as Name = value")
    loading.refuses(loading.fields('Keys = { "LIT" = true }'), "a name has no quotes")
    loading.refuses(loading.fields('Keys = { LIT = "true" }'), "write true without quotes")
    loading.refuses(loading.fields("Budget = 3"), "the fields are Variants and Bytes")
    loading.refuses(loading.project({ ["x.effect"] = "{ Limit = 1," }), "a '}' may be missing")
  end)
end)

describe("the message for a slip on the command line", function()
  it("says what was probably meant", function()
    local at <close> =
      folder.new({ ["a.frag"] = "void main() {}", ["a.effect"] = "{}", ["luafx.lua"] = "{}" })
    assert.matches("a shader, not an effect.*luafx init a.frag", at:luafx("build", "a.frag").err)
    assert.matches("did you mean 'a.effect'?", at:luafx("variants", "a").err, 1, true)
    assert.matches("'luafx.lua' is a project", at:luafx("explain", "luafx.lua").err)
    assert.matches("'luafx --help' lists the commands", at:luafx().err, 1, true)
    assert.matches("^Usage: luafx explain", at:luafx("help", "explain").out)
  end)
end)
