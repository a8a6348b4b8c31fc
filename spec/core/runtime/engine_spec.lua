--- The runtime's layers, on bundles built from spec/fixtures/engine/. spec/engine/ has the tests.
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local luafx = require("luafx")

local STRICT = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"

local function succeeds(run)
  assert.equal(0, run.status, run.out .. run.err)
  return run.out
end

local function source(path)
  return folder.quote(files.real_path(path))
end

describe("the layers for engines #slow", function()
  local project

  local function build(options)
    options.path, options.cache = project.root, false
    options.output = project:path(options.output or "out")
    options.header = options.header and project:path(options.header)
    local summary, diagnostics = luafx.build(options)
    assert.same({}, diagnostics)
    assert.truthy(summary)
  end

  local function edit(path, old, new)
    project:write(path, (project:read(path):gsub(old, new)))
  end

  --- Compiles the runtime into a folder of objects, and the tests against them.
  local function compile_tests(name, flags)
    local line = "mkdir %s && cd %s && cc -std=c11 -g %s -I../luafx -c ../luafx/*.c"
      .. " && cc -std=c11 -g %s -I../luafx %s/*.c *.o -llz4 -lcmocka -pthread -o tests"
    succeeds(project:shell(line:format(name, name, flags, flags, source("spec/engine"))))
  end

  local SANITIZE = "-fsanitize=address,undefined -fno-sanitize-recover=all"
  local function compile(compiler, file)
    local line = "%s %s -Iluafx %s -x none checked/*.o -llz4 %s -o program"
    succeeds(project:shell(line:format(compiler, STRICT, file, SANITIZE)))
  end

  setup(function()
    project = folder.new()
    succeeds(
      project:shell(
        ("cp %s/* . && cp -r %s luafx"):format(
          source("spec/fixtures/engine"),
          source("core/runtime")
        )
      )
    )
    build({ header = "shaders.h" })
    edit("mirror.frag", "%.xy", ".yx")
    build({ output = "out/rebuilt", platforms = { "vulkan" } })
    local kinds = project:read("kinds.effect")
    edit("kinds.effect", "WET = false }", 'WET = false, ADDED = true }, Silence = { "unread-key" }')
    assert.equal(
      0,
      project:luafx("build", "kinds.effect", "-p", "vulkan", "-o", "out/gained").status
    )
    project:write("kinds.effect", kinds)
    compile_tests("checked", SANITIZE)
  end)

  teardown(function()
    project:__close()
  end)

  it("pass their C tests under the address and undefined-behaviour sanitizers", function()
    local out = succeeds(project:shell("cd out && ../checked/tests"))
    assert.is_true(select(2, out:gsub(" OK %]", "")) >= 59, out)
  end)

  it("pass their C tests on Windows, under wine #heavy", function()
    local line = "%s -std=c11 -O1 -Iluafx luafx/*.c %s/*.c -pthread -o tests.exe"
    succeeds(project:shell(line:format(source("tools/windows/cc"), source("spec/engine"))))
    local out =
      succeeds(project:shell("cd out && " .. source("tools/windows/wine") .. " ../tests.exe"))
    assert.is_true(select(2, out:gsub(" OK %]", "")) >= 59, out)
  end)

  it("let several threads read one bundle, under ThreadSanitizer", function()
    project:write("probe.c", "int main(void) { return 0; }")
    -- Its shadow memory needs an address space that is not randomised too widely.
    local unrandomised = project:shell("setarch -R true").status == 0 and "setarch -R " or ""
    if
      project:shell("cc -fsanitize=thread probe.c -o probe && " .. unrandomised .. "./probe").status
      ~= 0
    then
      return pending("ThreadSanitizer does not run here")
    end
    compile_tests("threaded", "-fsanitize=thread")
    local run = project:shell("cd out && " .. unrandomised .. "../threaded/tests threads")
    assert.matches(" OK %] threads_that_share", succeeds(run))
    assert.not_matches("ThreadSanitizer", run.err)
  end)

  it("draw a substitute until luafx watch has built what a miss named", function()
    project:write(
      "live/luafx.lua",
      'return { usage = { "misses.usage" }, include_dirs = { ".." } }'
    )
    project:write("live/misses.usage", "")
    project:write(
      "live/pink.effect",
      '{ VertexShader = "mesh.vert", FragmentShader = "mirror.frag" }'
    )
    project:write("live/sparse.effect", (project:read("sparse.effect"):gsub("Fallback[^,]*,", "")))
    compile("cc -std=c99", source("spec/fixtures/watching_game.c"))
    local script = [[cd live; "$LUAFX" watch -q --no-cache >watch.log 2>&1 & watch=$!
      timeout 60 ../program; status=$?; kill $watch; exit $status]]
    assert.equal("pink\nsparse\n", succeeds(project:shell("sh -c " .. folder.quote(script))))
    assert.equal("sparse A=true B=true\n", project:read("live/misses.usage"))
  end)

  it("run the manual's example, and the one of the last release", function()
    project:write("draw.c", assert(files.read_text("docs/engine.md")):match("```c\n(.-)```"))
    for _, program in ipairs({ "draw.c", source("spec/fixtures/released_game.c") }) do
      compile("cc -std=c99", program)
      for _, platform in ipairs({ "vulkan", "gles2" }) do
        local out = succeeds(project:shell("./program out/" .. platform .. ".fxb"))
        local draws, uploads = out:gsub("  Globals: %d+ bytes\n", "")
        assert.equal(
          "4 of the lights, opaque\n4 of the lights, added\n1 of the lights, added\n",
          draws
        )
        assert.equal(6, uploads)
      end
    end
  end)

  describe("with a generated header", function()
    setup(function()
      project:write(
        "user.c",
        [[
          #include <stdio.h>
          #include <string.h>
          #include "shaders.h"

          static unsigned char bytes[1 << 20], scratch[1024];
          static bool upload(void *user, const lfx_program *program, lfx_stage stage,
                             const lfx_resource *block, const void *packed) {
              (void)program, (void)stage;
              return block->slot == SHADERS_BLOCKS_BLOCK_Mixed &&
                     memcmp(user, packed, block->field.size) == 0;
          }

          int main(int argc, char **argv) {
              lfx_bundle bundle;
              lfx_effect effect;
              lfx_request request;
              lfx_program program;
              static shaders_blocks_Mixed mixed;
              lfx_binder binder = {{&mixed, upload, NULL, NULL}, scratch, sizeof scratch, {""}};
              FILE *file = fopen(argv[argc - 1], "rb");
              lfx_bundle_open(&bundle, bytes, fread(bytes, 1, sizeof bytes, file));
              fclose(file);
              if (shaders_check(&bundle, &binder.error) == LFX_STALE)
                  return puts(binder.error.message) < 0;
              lfx_effect_find(&bundle, SHADERS_BLOCKS, &effect);
              lfx_request_init(&request, &effect);
              lfx_set_value_at(&request, SHADERS_BLOCKS_KEY_FOG, SHADERS_BLOCKS_VALUE_FOG_true);
              lfx_request_name(&request, (char *)scratch, sizeof scratch);
              puts((char *)scratch);
              lfx_program_find(&request, &program);
              const float one = 1, turn[9] = {0, 0, 0, 0, 0, 0, 5, 0, 0};
              const lfx_member members[] = {
                  {"on", &one, 1}, {"layers[1].density", &one, 1}, {"turn", turn, 9}};
              mixed.on = 1, mixed.layers[1].density = 1, mixed.turn[0][2] = 5;
              return lfx_bind_block(&binder, &program, "Mixed", members, 3) != LFX_BOUND ||
                     offsetof(shaders_blocks_Shapes, m) != 48 ||
                     offsetof(shaders_blocks_Shapes, f) != 96;
          }
        ]]
      )
    end)

    it("fill a struct that equals the packed block, in C99, C11 and C++", function()
      for _, compiler in ipairs({ "c++ -x c++ -std=c++11", "cc -std=c11", "cc -std=c99" }) do
        compile(compiler, "user.c")
        assert.equal("blocks FOG=true\n", succeeds(project:shell("./program out/vulkan.fxb")))
      end
    end)

    it("fail to compile where a struct has other offsets", function()
      project:write(
        "wrong.h",
        (project:read("shaders.h"):gsub("float p%[3%]%[4%]", "float p[3][2]"))
      )
      for _, standard in ipairs({ "c99", "c11" }) do
        local run = project:shell("cc -Iluafx -fsyntax-only -x c wrong.h -std=" .. standard)
        assert.matches("shaders_blocks_Shapes", run.err)
        assert.equal(1, run.status)
      end
    end)

    it("accept edited code, and refuse a changed layout or another platform by name", function()
      compile("cc -std=c99", "user.c")
      local function answer(output, platform)
        return succeeds(project:shell(("./program out/%s/%s.fxb"):format(output, platform)))
      end
      assert.equal("blocks FOG=true\n", answer("rebuilt", "vulkan"))
      edit("blocks.frag", "mat3 m; float f;", "float f; mat3 m;")
      project:write("other.lua", 'return { extends = "vulkan" }')
      build({ output = "out/changed", platforms = { "vulkan", "other.lua" } })
      local stale = "the header is stale: the keys, slots or blocks of 'blocks' have changed\n"
      assert.equal(stale, answer("changed", "vulkan"))
      local foreign = "the header was not generated for the platform 'other'\n"
      assert.equal(foreign, answer("changed", "other"))
    end)
  end)
end)
