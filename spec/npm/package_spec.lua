local browser = require("spec.support.browser")
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local manual = require("spec.support.manual")

local ROOT = folder.quote(files.real_path("."))

local PAGE = [[<!doctype html>
<script type="importmap">{ "imports": {
  "luafx": "./node_modules/luafx/index.js",
  "luafx/webgl": "./node_modules/luafx/webgl.js",
  "luafx/webgpu": "./node_modules/luafx/webgpu.js"
} }</script>
<script type="module" src="browser_checks.js"></script>
]]

local TYPED = [[
import { LuafxError, openBundle, type Keys, type Program } from "luafx";
import { createProgram } from "luafx/webgl";
import { createPipeline } from "luafx/webgpu";
declare const gl: WebGL2RenderingContext, device: GPUDevice, error: LuafxError;
const keys: Keys = { FOG: true, LIGHT_COUNT: 4 };
const effect = (await openBundle(fetch("a.fxb"))).effect("lit");
const program: Program = effect.find(keys);
const code: string | undefined = program.stages.fragment?.code ?? error.request;
createProgram(gl, program).setUniforms({ u_color: new Float32Array(4), u_gain: 1 });
(await createPipeline(device, program, { colorFormats: ["rgba8unorm"] })).bind().destroy();
// @ts-expect-error
effect.lookup("pixel");
// @ts-expect-error
effect.find({ FOG: [code] });
// @ts-expect-error
createPipeline(device, program, { colorFormats: ["pink"] });
]]

local function example_under(heading)
  return assert(files.read_text("docs/web.md"):match("\n## " .. heading .. "\n.-```js\n(.-)```"))
end

describe("the npm package #heavy #slow", function()
  local at, server, address

  local function succeed(line)
    local result = at:shell(line)
    assert.equal(0, result.status, result.out .. result.err)
    return result.out
  end

  lazy_setup(function()
    at = folder.new({ ["package.json"] = '{ "type": "module" }', ["index.html"] = PAGE })
    local tarball = succeed(ROOT .. "/tools/package --npm -o packed"):match("[^\n]*")
    succeed("npm install --offline --no-audit --no-fund " .. folder.quote(tarball))
    succeed(("cp %s/spec/npm/*js ."):format(ROOT))
    local build = folder.quote(os.getenv("LUAFX")) .. " build --no-cache " .. ROOT
    succeed(build .. "/effects -o out -p gles3 -p gles2 -p vulkan -p webgpu")
    succeed(build .. "/spec/fixtures/npm -o own")
    server = succeed(
      "timeout 3600 python3 -u -m http.server --bind 127.0.0.1 0 >server.txt 2>&1 & echo $!"
    )
    address = succeed(
      "timeout 60 sh -c \"until grep -o 'http://[0-9.:]*/' server.txt; do sleep 0.1; done\""
    ):match("%S+")
  end)

  lazy_teardown(function()
    if server then at:shell("kill " .. server) end
    at:__close()
  end)

  for check, what in pairs({
    requests = "gives the code, the reflection and the misses of `luafx show`, for seeded requests",
    damage = "says what is wrong with a damaged bundle, and opens a released one",
    mistakes = "names a wrong effect, key, value, pass or stage",
    blocks = "packs a block as std140 says",
  }) do
    it(what, function()
      succeed(("node node_checks.mjs %s %s/spec/fixtures/format1.fxb"):format(check, ROOT))
    end)
  end

  it("prints what the manual says", function()
    local run = manual.run("docs/web.md", at)[1]
    assert.equal(run.promised, run.printed)
  end)

  it("has types that take right calls and refuse wrong ones", function()
    at:write("typed.ts", TYPED)
    local install =
      "root=%s; source $root/tools/lib/common.sh; need_npm typescript@5.9.3 @webgpu/types@0.1.66"
    local modules =
      folder.quote(succeed("bash -c " .. folder.quote(install:format(ROOT))):match("[^\n]*"))
    local options = "--noEmit --strict --target es2022 --module nodenext --types @webgpu/types"
    succeed(("%s/.bin/tsc %s --typeRoots %s typed.ts"):format(modules, options, modules))
  end)

  browser.describe("its glue", function(view)
    if view.is_phone then return end

    local function check(...)
      local page <close> = view:open(address)
      page:wait("window.checks")
      return page:evaluate("checks[args[0]](...args.slice(1))", ...)
    end

    local function assert_blocks_drawn(color)
      assert.equal("table", type(color), color)
      require("spec.support.pictures").assert_color({ 102, 204, 128 }, color)
    end

    it("draws the manual's example, and links the starter library, in WebGL 1 and 2", function()
      for _, platform in ipairs({ "gles3", "gles2" }) do
        assert.same({ 0, 255, 0 }, check("webglExample", platform, example_under("WebGL")))
        local count, fault = table.unpack(check("webglLibrary", platform))
        assert.same({ true, 0 }, { count > 30, fault })
      end
      assert.equal("unlit: this code needs WebGL 2", check("webglRefusal", "gles3"))
      assert.matches(
        "WebGL needs a vertex and a fragment shader from",
        check("webglRefusal", "webgpu")
      )
    end)

    it("sets WebGL's blocks, structs, defaults, blending and stencil", function()
      assert_blocks_drawn(check("webglBlocks", "gles3"))
      assert_blocks_drawn(check("webglBlocks", "webgl1"))
    end)

    if view.kind ~= "chromium" then return end

    it(
      "draws the manual's example, and makes the starter library's pipelines, in WebGPU",
      function()
        assert.same({ 0, 255, 0 }, check("webgpuExample", example_under("WebGPU")))
        local count = check("webgpuLibrary")
        assert.is_true(type(count) == "number" and count > 30, count)
      end
    )

    it("sets the same in WebGPU, and runs a compute shader with a constant", function()
      assert_blocks_drawn(check("webgpuBlocks"))
      assert.same({ 120, 0, 0 }, check("webgpuCompute"))
    end)

    it("says what a pipeline lacks", function()
      local said = check("webgpuRefusals")
      assert.equal("refused unlit: WebGPU needs a bundle of webgpu, and this one has essl", said[1])
      assert.equal("bad_binding unlit: no buffer has the attribute a_position", said[2])
      assert.matches("^refused unlit: .*Uint", said[3])
      assert.equal("bad_binding unlit: nothing is given for u_color_map", said[4])
    end)
  end)
end)
