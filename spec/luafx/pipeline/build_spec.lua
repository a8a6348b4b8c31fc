local building = require("spec.support.building")
local folder = require("spec.support.folder")
local json = require("dkjson")

local LIT = {
  fragment = [[
out vec4 c;
#ifdef LIGHTING
uniform vec4 lights[LIGHT_COUNT];
#endif
void main() {
  c = vec4(1.0);
#ifdef LIGHTING
  for (int i = 0; i < LIGHT_COUNT; i++) c += lights[i];
#endif
}
]],
  fields = "Keys = { LIGHTING = true, LIGHT_COUNT = 4 }",
}

describe("luafx build", function()
  it("ends with a summary, and has the same facts as JSON", function()
    local project <close> = folder.new(building.files(LIT))
    local result = project:luafx("build", "--no-cache")
    assert.same({ 0, "" }, { result.status, result.err })
    assert.matches(
      "^vulkan: 1 effect, 2 combinations, 3 variants %(2 linked, 1 compiled directly%)\n",
      result.out
    )
    assert.matches(
      "\n  [%d,]+ bytes in [./]*out/vulkan.fxb\n%d compilations in %d+%.%d%d s\n$",
      result.out
    )
    local data = json.decode(project:luafx("build", "--no-cache", "--json").out)
    assert.same({ 3, #project:read("out/vulkan.fxb") }, { data.variants, data.bytes })
    assert.is_true(data.compilations > 0)
    assert.is_false(data.platforms.vulkan.outputs[1].changed)
  end)

  it("builds only a number's default without a domain, and misses only where it is read", function()
    local built = building.ok(LIT)
    local hit, message = built:hit("fragment", { LIGHT_COUNT = 16 })
    assert.is_nil(hit)
    assert.matches("^e LIGHT_COUNT=16", message)
    assert.equal(
      built:hit("fragment", { LIGHTING = false }).hash,
      built:hit("fragment", { LIGHTING = false, LIGHT_COUNT = 16 }).hash
    )
    assert.is_not_nil(built:hit("vertex", { LIGHT_COUNT = 16 }))
  end)

  it("leaves the last good bundle alone when it fails", function()
    local project <close> = folder.new(building.files(LIT))
    project:luafx("build")
    local good = project:read("out/vulkan.fxb")
    project:write("e.frag", "void main() { oops; }")
    local result = project:luafx("build")
    assert.same({ 1, "" }, { result.status, result.out })
    assert.is_true(good == project:read("out/vulkan.fxb"))
  end)

  it(
    "writes one effect to a folder of its name, and gives the same bytes from any folder",
    function()
      local project <close> = folder.new(building.files(LIT))
      local elsewhere <close> = folder.new({})
      assert.equal(0, project:luafx("build", "e.effect", "--no-cache").status)
      assert.equal(
        0,
        elsewhere:luafx("build", project.root, "-o", "my fx", "-j", "1", "--no-cache").status
      )
      assert.is_true(assert(project:read("out/e/vulkan.fxb")) == elsewhere:read("my fx/vulkan.fxb"))
      assert.not_matches("e.frag", project:read("out/e/vulkan.fxb"), 1, true)
    end
  )

  it("calls a bad job count wrong usage", function()
    local project <close> = folder.new({})
    local result = project:luafx("build", "-j", "0")
    assert.equal(2, result.status)
    assert.matches("-j takes a whole number from 1, not '0'", result.err, 1, true)
  end)

  it("shows progress on a terminal, and wipes it #posix", function()
    local project <close> = folder.new({
      ["show.lua"] = [[
local line <close> = require("luafx.log.progress").start("building")
local clock = require("luafx.core.system").clock
local start = clock()
while line.update and clock() < start + 0.6 do line.update(1, 4) os.execute("sleep 0.05") end
]],
    })
    local command = folder.quote(os.getenv("LUAFX")) .. " run show.lua"
    local on_terminal =
      project:shell("TERM=xterm script -qec " .. folder.quote(command) .. " /dev/null </dev/null")
    assert.matches("building %[#+ +%]  25%%.*\r\27%[K$", on_terminal.out)
    assert.equal("", project:shell(command).err)
  end)

  it("compiles once for platforms and effects that come to the same code", function()
    local files = building.files(LIT)
    files["twin.effect"] = '{ Extends = "e.effect", RenderStates = { DepthWriting = false } }'
    local project <close> = folder.new(files)
    local function compilations(...)
      return assert(
        require("luafx").build({ path = project.root, platforms = { ... }, cache = false })
      ).compilations
    end
    local one = building.ok(LIT).summary.compilations
    assert.equal(one, compilations("vulkan", "gl330", "gles3", "gles2", "d3d11", "metal", "vita"))
  end)
end)

describe("the real workloads #workloads #slow", function()
  local COUNTS = {
    gltf_small = { 384, 6, 48 },
    gltf_medium = { 1769472, 51, 1008 },
    gltf_large = { 339738624, 340, 9072 },
    minetest_nodes = { 18432, 8, 104 },
  }
  local function run(out, command, name, ...)
    local path = ("%s/%s.effect"):format(os.getenv("LUAFX_WORKLOADS"), name)
    local result = out:luafx(command, path, "-o", out.root, ...)
    assert(result.status == 0, result.err)
    return result.out
  end

  for name, counts in require("luafx.util.tables").sorted(COUNTS) do
    it(name .. " builds with its known counts, into modules that spirv-val accepts", function()
      local out <close> = folder.new({})
      local data = json.decode(run(out, "build", name, "--no-cache", "--json"))
      local effect = data.platforms.vulkan.effects[name]
      assert.same(
        counts,
        { effect.combinations, effect.stages.vertex.variants, effect.stages.fragment.variants }
      )
      assert.equal(data.variants, data.platforms.vulkan.linked)
      local bundle = assert(require("luafx.core.runtime").open(out:read("vulkan.fxb")))
      for index = 0, bundle:variant_count() - 1, bundle:variant_count() // 20 do
        building.through("spirv-val --target-env vulkan1.0", bundle:variant(index).code)
      end
    end)
  end

  for name, tag in
    require("luafx.util.tables").sorted({
      gltf_small = "",
      minetest_nodes = "",
      gltf_medium = " #heavy",
    })
  do
    it(name .. " verifies whole, and has the same bytes with -j 1" .. tag, function()
      local out <close> = folder.new({})
      run(out, "build", name, "--no-cache", "-j", "1")
      local alone = out:read("vulkan.fxb")
      run(out, "build", name, "--no-cache", "-j", "2")
      assert.is_true(alone == out:read("vulkan.fxb"))
      assert.matches("no difference", run(out, "verify", name))
    end)
  end
end)
