local folder = require("spec.support.folder")
local judges = require("spec.support.judges")
local platforms = require("spec.support.platforms")

local PLAIN = { fragment = "out vec4 color; void main() { color = gl_FragCoord; }" }

local function build_with(recipe, effect)
  local contents = platforms.files({ a = effect or PLAIN })
  contents["own.lua"] = "return " .. recipe
  local result = platforms.run(contents, { "own.lua" })
  return result, result.status == 0 and platforms.program(result.bundles["own.lua"], "a")
end

describe("a recipe's clip space", function()
  local SLOPE = {
    vertex = [[
      in vec2 a_position;
      out float v_up;
      void main() {
        v_up = a_position.y * 0.5 + 0.5;
        gl_Position = vec4(a_position, 0.2, 1.0) * 2.0;
        if (a_position.x < 0.0) return;
      }]],
    fragment = [[
      in float v_up;
      out vec4 color;
      void main() { color = vec4(v_up, gl_FragCoord.z, 0, 1); }]],
  }

  -- The window's depth is (z / w + 1) / 2.
  for fields, expected in pairs({
    [""] = { 16, 153 },
    ["flip_y = true"] = { 239, 153 },
    ['depth_range = "zero_to_one"'] = { 16, 204 },
    ['depth_range = "minus_one_to_one"'] = { 16, 51 },
  }) do
    it(("moves the picture as { %s } says"):format(fields), function()
      local _, program = build_with(('{ extends = "gles3", %s }'):format(fields), SLOPE)
      local picture = judges.picture("gles3", program)
      if not picture then return pending("Mesa cannot draw here") end
      assert.same(expected, { picture[1], picture[2] })
    end)
  end

  it("applies to SPIR-V too", function()
    local _, program =
      build_with('{ extends = "vulkan", flip_y = true, depth_range = "zero_to_one" }', SLOPE)
    local scratch <close> = folder.new({ ["a.spv"] = program.vertex })
    local result = scratch:shell("spirv-val --target-env vulkan1.0 a.spv && spirv-dis a.spv")
    assert.equal(0, result.status, result.err)
    assert.matches("OpFNegate.*OpFAdd.*OpFMul", result.out)
  end)
end)

describe("a recipe's options", function()
  it("choose the version", function()
    local compute =
      "layout(local_size_x = 4) in; buffer Data { float x; }; void main() { x = 1.0; }"
    local _, program =
      build_with('{ extends = "gles3", options = { version = 310 } }', { compute = compute })
    assert.matches("^#version 310 es", program.compute)
    assert.equal("", judges.glslang({ program }))
  end)

  it("are checked", function()
    local result =
      build_with('{ extends = "gles3",\n options = { version = 330, extensions = "x" } }')
    assert.matches("own.lua:2:%d+: error: luafx does not write version 330 of essl", result.err)
    assert.matches("set options.version to 100, 300, 310 or 320", result.err)
    assert.matches("extensions must be a list of names", result.err)
  end)
end)

describe("a vendor's compiler", function()
  --- A stand-in that writes its arguments and its input's first line to the output.
  local COMPILER = [[#!/bin/sh
    for word; do
      case $previous in -Fo | -o) output=$word ;; esac
      case $word in *.hlsl | *.metal) input=$word ;; esac
      previous=$word
    done
    { printf '[%s]' "$@"; grep main "$input"; } >"$output"]]

  local function with_compiler(script, recipe)
    local name = "it's a $(compiler)"
    local tools <close> = folder.new({ [name] = script })
    tools:shell("chmod +x " .. folder.quote(name))
    return build_with(recipe:format(tools:path(name)))
  end

  it("gets Direct3D's code and profile, whatever its path holds", function()
    local _, program = with_compiler(
      COMPILER,
      '{ extends = "d3d11", finish = require("luafx.vendor").direct3d(%q) }'
    )
    assert.matches("^%[%-nologo%]%[%-T%]%[vs_5_0%]%[%-E%]%[main%].*vert_main", program.vertex)
    assert.matches("%[ps_5_0%].*frag_main", program.fragment)
  end)

  it("gets Metal's code, after the words that name it", function()
    local recipe = '{ extends = "metal", finish = require("luafx.vendor").metal({ %q, "a; b" }) }'
    local _, program = with_compiler(COMPILER, recipe)
    assert.matches(
      "^%[a; b%]%[%-fpreserve%-invariance%]%[.-%.metal%]%[%-o%].*fragment main0_out main0",
      program.fragment
    )
  end)

  it("fails the build with its own words", function()
    local recipe = '{ extends = "d3d11", finish = require("luafx.vendor").direct3d(%q) }'
    local result = with_compiler("#!/bin/sh\necho X3004: no >&2; exit 3", recipe)
    assert.equal(1, result.status)
    assert.matches("ended with status 3:%s+X3004: no", result.err)
    assert.matches("wrote no output", with_compiler("#!/bin/sh\n", recipe).err)
    assert.matches(
      "'no%-such%-compiler' was not found",
      build_with(recipe:format("no-such-compiler")).err
    )
  end)
end)

describe("the manual's recipe for an engine's own format", function()
  it("writes a file from which the engine's lookup gets the bundle's code", function()
    local manual = assert(require("luafx.core.files").read_text("docs/recipes.md"))
    local fragment =
      "out vec4 color; void main() { color = vec4(LEVEL);\n#ifdef DIM\ncolor *= 0.5;\n#endif\n}"
    local contents = platforms.files({
      a = { fragment = fragment, more = "Keys = { DIM = false, LEVEL = { 1, 2, 3 } }" },
    })
    contents["pak.lua"] = assert(manual:match("```lua\n(%-%- recipes/pak%.lua.-)```"))
    local project <close> = folder.new(contents)
    local result = project:luafx("build", "-p", "pak.lua", "-p", "gles3")
    assert.equal(0, result.status, result.err)

    local bytes = assert(project:read("out/pak/a.fragment.pak"))
    local magic, node_count, root, at = ("<c4I4i4"):unpack(bytes)
    local nodes, codes = {}, {}
    for index = 1, node_count do
      local key, width, children = ("<zI4"):unpack(bytes, at)
      local node = { key = key }
      at = children
      for position = 1, width do
        node[position], at = ("<i4"):unpack(bytes, at)
      end
      nodes[index] = node
    end
    while at <= #bytes do
      codes[#codes + 1], at = ("<s4"):unpack(bytes, at)
    end
    assert.same({ "PAK1", 6 }, { magic, #codes })

    local bundle = assert(require("luafx.core.runtime").open(project:read("out/gles3.fxb")))
    local keys = bundle:keys("a")
    for dim = 1, 2 do
      for level = 1, 3 do
        local step = root
        while step < 0 do
          step = nodes[-step][nodes[-step].key == "DIM" and dim or level]
        end
        local values = { DIM = keys[1].values[dim], LEVEL = keys[2].values[level] }
        assert.equal(bundle:lookup("a", "fragment", values).code, codes[step])
      end
    end
  end)
end)
