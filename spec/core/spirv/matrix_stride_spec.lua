local folder = require("spec.support.folder")
local luafx = require("luafx")

describe("reflection", function()
  it("gives the distance between a matrix's columns", function()
    local project <close> = folder.new({
      ["a.vert"] = [[
        uniform mat3 loose;
        layout(std140) uniform Block { mat2 padded[2]; };
        layout(std430) readonly buffer Storage { mat2 tight; };
        void main() { gl_Position = vec4(loose[0], padded[1][0].x + tight[0].x); }
      ]],
    })
    local result = assert(luafx.compile({ file = project:path("a.vert"), stage = "vertex" }))
    local strides = {}
    for _, resource in ipairs(result.reflection.resources) do
      strides[resource.field.members[1].name] = resource.field.members[1].matrix_stride
    end
    assert.same({ loose = 16, padded = 16, tight = 8 }, strides)
  end)
end)
