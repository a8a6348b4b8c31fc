local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local runtime = require("luafx.core.runtime")
local studio = require("spec.support.studio")
local tables = require("luafx.util.tables")

describe("a usage list, with every flag on demand,", function()
  it("builds 200 materials of the glTF shader #workloads #slow", function()
    local root, flags = os.getenv("LUAFX_WORKLOADS"), {}
    for _, name in ipairs(files.list(root .. "/gltf")) do
      for condition in files.read_text(root .. "/gltf/" .. name):gmatch("#%s*[el]*if([^\n]*)") do
        for flag in condition:gmatch("%u[%u%d_]+") do
          local family = flag:match("^%u+")
          if tables.index_of({ "HAS", "MATERIAL", "USE", "TONEMAP" }, family) then
            flags[flag] = false
          end
        end
      end
    end
    assert.is_true(#tables.sorted_keys(flags) >= 80)
    -- The shader compiles only with what the viewer would define together.
    local ALWAYS = {
      "HAS_NORMAL_VEC3",
      "HAS_TEXCOORD_0_VEC2",
      "MATERIAL_METALLICROUGHNESS",
      "HAS_BASE_COLOR_MAP",
    }
    local NEVER = {
      "MORPH",
      "GLOSSINESS",
      "^HAS_DIFFUSE_MAP",
      "^HAS_DIFFUSE_UV",
      "COLOR_0_VEC3",
      "UNLIT",
      "TRANSMISSION",
      "VOLUME",
    }
    math.randomseed(200)
    local materials, text, keys = {}, "", ""
    for index = 1, 200 do
      local material = {}
      for flag in tables.sorted(flags) do
        local is_on = math.random(4) == 1
        for _, pattern in ipairs(NEVER) do
          is_on = is_on and not flag:find(pattern)
        end
        material[flag] = (is_on or tables.index_of(ALWAYS, flag)) and true or nil
      end
      materials[index] = material
      text = ("%spbr %s=true\n"):format(text, table.concat(tables.sorted_keys(material), "=true "))
    end
    for flag in tables.sorted(flags) do
      keys = ("%s %s = %s,"):format(keys, flag, tables.index_of(ALWAYS, flag) ~= nil)
    end
    local at <close> = folder.new({
      ["luafx.lua"] = ('return { usage = { "all.usage" }, include_dirs = { %q } }'):format(root),
      ["all.usage"] = text,
      ["pbr.effect"] = ([[{ Extends = "gltf_base.effect", OnDemand = true,
        VertexShader = "gltf/primitive.vert", FragmentShader = "gltf/pbr.frag",
        Defines = { ALPHAMODE = 0 }, Keys = { LIGHT_COUNT = 4, %s },
        Silence = { "unread-key" } }]]):format(keys),
    })
    local summary = studio.build(at)
    local bundle = assert(runtime.open(at:read("out/vulkan.fxb")))
    for _, stage in ipairs({ "vertex", "fragment" }) do
      assert.is_true(summary.platforms.vulkan.effects.pbr.stages[stage].variants <= 201)
      for index, material in ipairs(materials) do
        local hit = assert(bundle:lookup("pbr", stage, material))
        if index % 20 == 0 then
          at:write("hit.spv", hit.code)
          assert.equal(0, at:shell("spirv-val hit.spv").status)
        end
      end
    end
    local verified = at:luafx("verify")
    assert.equal(0, verified.status, verified.err)
  end)
end)
