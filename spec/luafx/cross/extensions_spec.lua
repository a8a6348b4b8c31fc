local building = require("spec.support.building")

--- Whether the built code took the branch for the extension.
local function is_defined(name, version, platform)
  local fragment = "#version %s\nprecision highp float;\nvoid main() {\n#ifdef %s\n"
    .. "gl_FragColor = vec4(7.0);\n#else\ngl_FragColor = vec4(3.0);\n#endif\n}\n"
  local parts = { fragment = fragment:format(version, name) }
  parts.vertex = ("#version %s\n%s"):format(version, building.VERTEX)
  local hit = building.ok(parts, { platform = platform }):hit("fragment")
  return (platform == "vulkan" and building.disassembly(hit) or hit.code):find("[ (]7[.\n]") ~= nil
end

describe("an extension's macro", function()
  for _, case in ipairs({
    { "GL_EXT_frag_depth", "100", has = "gles3", lacks = "gles2" },
    { "GL_EXT_shader_texture_lod", "100", has = "gl330", lacks = "gles2" },
    { "GL_ARB_gpu_shader_fp64", "330", has = "vulkan", lacks = "metal" },
    { "GL_ARB_texture_query_lod", "330", has = "d3d11", lacks = "gl330" },
  }) do
    it(("%s is defined on %s, and not on %s"):format(case[1], case.has, case.lacks), function()
      assert.is_true(is_defined(case[1], case[2], case.has))
      assert.is_false(is_defined(case[1], case[2], case.lacks))
    end)
  end

  it("is defined where the recipe allows the extension", function()
    assert.is_true(is_defined("GL_OES_standard_derivatives", "100", "gles2"))
  end)
end)
