--- The programs of docs/examples/, built with CMake against an installation, and run headless.
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local pictures = require("spec.support.pictures")

local ROOT, quote = files.real_path("."), folder.quote
local STRICT = "-Wall -Wextra -Wshadow -Werror"
local DRIVERS = "LIBGL_ALWAYS_SOFTWARE=1 VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation "

describe("an installed luafx #slow", function()
  local at

  local function succeed(line)
    local result = at:shell(line)
    assert.equal(0, result.status, line .. "\n" .. result.out .. result.err)
    return result.out .. result.err
  end

  local function build_examples(options)
    local configure = "cmake -G Ninja -S prefix/share/doc/luafx/docs/examples -B b"
    succeed(
      ("%s -DCMAKE_PREFIX_PATH=$PWD/prefix -DCMAKE_C_FLAGS='%s' %s"):format(
        configure,
        STRICT,
        options
      )
    )
    succeed("cmake --build b")
  end

  local function frame(number)
    succeed(("pnmtopng -force frame%d.ppm >frame.png"):format(number))
    return pictures.read(at, "frame.png")
  end

  local previews = {}
  local function previewed(effect, key)
    local id = effect .. " " .. (key or "")
    previews[id] = previews[id] or pictures.preview(at, effect, "--size", "256", key)
    return previews[id]
  end

  local function assert_example(name, platform)
    local lines = 0
    for line in assert(files.read_text("docs/examples/" .. name .. ".c")):gmatch("[^\n]+") do
      local is_about_luafx = line:lower():find("l%a*fx_")
        or line:find("^ *gl%.")
        or line:find("memory")
      lines = lines + (is_about_luafx and 1 or 0)
    end
    assert.is_true(lines <= 20, lines .. " lines")

    succeed(
      "prefix/bin/luafx build edited/lit.effect --set SKINNING=false -o rebuilt -p " .. platform
    )
    local said =
      succeed(("%sb/%s b/data/%s.fxb rebuilt/%s.fxb"):format(DRIVERS, name, platform, platform))
    assert.not_matches("[Vv]alidation", said)
    local lit = "prefix/share/luafx/effects/lit.effect"
    local wanted = {
      previewed(lit),
      previewed(lit, "CLEARCOAT=true"),
      previewed("edited/lit.effect", "CLEARCOAT=true"),
    }
    for index, picture in ipairs(wanted) do
      assert.is_true(frame(index - 1):part_differing(picture, 2) < 0.002, "frame " .. index - 1)
      assert.is_true(picture:part_differing(wanted[index % 3 + 1], 2) > 0.1)
    end
  end

  lazy_setup(function()
    at = folder.new()
    succeed(quote(ROOT .. "/tools/install") .. " prefix")
    succeed("cp -r prefix/share/luafx/effects edited")
    succeed("sed -i 's/0.62, 0.075/0.05, 0.4/' edited/shaders/surfaces/paint.glsl")
    build_examples("")
  end)

  lazy_teardown(function()
    at:__close()
  end)

  it("draws what preview does with OpenGL ES, as keys change and a bundle is loaded", function()
    assert_example("gl", "gles3")
  end)

  it("does the same with Vulkan, whose validation has nothing to say", function()
    assert_example("vulkan", "vulkan")
  end)

  --- Builds spec/backends/features/ and a program of spec/backends/, and runs that.
  local function run_features(program, platform, more)
    local features = quote(ROOT .. "/spec/backends/features")
    succeed(("prefix/bin/luafx build %s --no-cache -o features -p %s"):format(features, platform))
    local line = "cc %s -Iprefix/include/luafx -I$E %s.c $E/scene.c %s -Lprefix/lib -lluafx -lm"
    local source = quote(ROOT .. "/spec/backends/" .. program)
    succeed("E=prefix/share/doc/luafx/docs/examples; " .. line:format(STRICT, source, more))
    return succeed(
      ("%s LD_LIBRARY_PATH=prefix/lib ./a.out features/%s.fxb"):format(DRIVERS, platform)
    )
  end

  it("binds images, storage, instances and a game's own blocks with OpenGL ES 3.1", function()
    assert.equal("", run_features("gl_features", "gles31", "-lEGL -lGLESv2"))
  end)

  it("specialises pipelines with Vulkan, and says when a frame is full", function()
    local said = run_features("vulkan_features", "vulkan", "$E/vulkan_context.c -lvulkan")
    assert.matches("^this frame's uniforms are full[^\n]*\n$", said)
    assert.same({ 255, 51, 0 }, frame(0):near(0.5, 0.5))
    assert.same({ 255, 51, 204 }, frame(1):near(0.5, 0.5))
  end)

  it("compiles the manual's example", function()
    at:write("game.c", assert(files.read_text("docs/backends.md")):match("```c\n(.-)```"))
    succeed("cc -std=c99 -fsyntax-only -Iprefix/include/luafx game.c " .. STRICT)
  end)

  it("has backends that compile as C99 and as C++, and call no allocator", function()
    local sources =
      " -Wpedantic -Wconversion -Iprefix/include/luafx prefix/share/luafx/backends/luafx_[gv]*.c"
    succeed("cc -std=c99 -fsyntax-only " .. STRICT .. sources)
    succeed("c++ -x c++ -std=c++11 -fsyntax-only " .. STRICT .. sources)
    local needed = succeed("nm -D -u prefix/lib/libluafx.so")
    assert.matches("LZ4_decompress", needed)
    assert.not_matches("alloc", needed)
  end)

  it("lets another language load the runtime as a shared library", function()
    at:write(
      "bind.py",
      [[
import ctypes
luafx = ctypes.CDLL("prefix/lib/libluafx.so")
data = open("b/data/gles3.fxb", "rb").read()
bundle, keys = ctypes.create_string_buffer(4096), ctypes.create_string_buffer(32)
luafx.lfx_bundle_platform.restype = ctypes.c_char_p
print(luafx.lfx_bundle_open(bundle, data, ctypes.c_size_t(len(data))),
      luafx.lfx_bundle_platform(bundle).decode(), luafx.lfx_parse_keys(bundle, b"lit FOG=true", keys),
      luafx.lfx_parse_keys(bundle, b"lit FROG=true", keys), bool(luafx.lfx_gl_open))
]]
    )
    assert.equal("0 gles3 0 7 True\n", succeed("python3 bind.py"))
  end)

  describe("with SDL 3 from conda-forge #heavy", function()
    local has_sdl

    lazy_setup(function()
      local create = "micromamba create -q -y --override-channels -c conda-forge sdl3 -p $PWD/sdl"
      has_sdl = at:shell(create).status == 0
      if has_sdl then build_examples("-DSDL3_DIR=$PWD/sdl/lib/cmake/SDL3") end
    end)

    it("draws what preview does", function()
      if not has_sdl then return pending("micromamba could not install SDL 3") end
      assert_example("sdl3", "sdl3_vulkan")
    end)

    it("draws every starter effect, and binds blocks by the rules", function()
      if not has_sdl then return pending("micromamba could not install SDL 3") end
      local flags = STRICT .. " -Iprefix/include/luafx -isystem sdl/include "
      local backend, examples =
        "prefix/share/luafx/backends/luafx_sdl3.c", quote(ROOT .. "/docs/examples")
      succeed("c++ -x c++ -std=c++11 -Wconversion -fsyntax-only " .. flags .. backend)
      succeed(table.concat({
        "cc",
        flags,
        "-I",
        examples,
        quote(ROOT .. "/spec/backends/sdl3_library.c"),
        backend,
        examples .. "/scene.c",
        examples .. "/sdl3_context.c",
        "prefix/lib/libluafx_runtime.a sdl/lib/libSDL3.so -Wl,-rpath,$PWD/sdl/lib -llz4 -lm -o library",
      }, " "))
      succeed("prefix/bin/luafx build edited -p sdl3_vulkan -p vulkan -o all")
      local said, count = succeed(DRIVERS .. "./library all/sdl3_vulkan.fxb"), 0
      assert.not_matches("[Vv]alidation", said)
      for number, name, verdict in said:gmatch("%f[^\n%z](%d+) (%S+) ?([^\n]*)") do
        local picture = frame(tonumber(number))
        count = count + 1
        assert.equal(name == "fractal" and "" or "6 passed", verdict, name)
        if name == "lit" or name == "marble" or name == "water" then
          local wanted = pictures.preview(at, "edited/" .. name .. ".effect", "--size", "256")
          assert.is_true(picture:part_differing(wanted, 2) < 0.002, name)
        elseif name == "car_paint" then
          succeed("ppmmake rgb:b3/b3/b3 1 1 | pnmtopng >grey.png")
          local words = { "DECAL=true", "--texture", "u_color_map=grey.png", "--size", "256" }
          local wanted = pictures.preview(at, "edited/car_paint.effect", table.unpack(words))
          assert.is_true(picture:part_differing(wanted, 2) < 0.002, name)
        elseif name ~= "setups/shadow_volume" then -- that one writes no colour
          assert.is_true(picture:count_colors() > 1 or picture:at(0, 0)[1] ~= 41, name)
        end
      end
      assert.equal(
        #require("luafx.core.runtime").open(at:read("all/sdl3_vulkan.fxb")):effects(),
        count
      )
      assert.matches(
        "does not have the slot that SDL wants",
        at:shell("./library all/vulkan.fxb").err
      )
    end)
  end)
end)
