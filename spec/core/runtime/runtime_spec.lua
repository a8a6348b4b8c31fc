--- The runtime as an engine compiles it. spec/c/ tests its calls.
local builts = require("spec.support.builts")
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local runtime = require("luafx.core.runtime")

local WARNINGS = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wvla -Werror"

local function succeeds(run)
  assert.equal(0, run.status, run.err)
  return run.out
end

describe("the runtime's folder, copied into an engine #slow", function()
  local engine

  setup(function()
    engine = folder.new()
    succeeds(engine:shell("cp -r " .. folder.quote(files.real_path("core/runtime")) .. " luafx"))
    succeeds(engine:shell("cc -std=c99 -O2 -fPIC -c luafx/*.c " .. WARNINGS))
  end)

  teardown(function()
    engine:__close()
  end)

  it("compiles as C++ too", function()
    succeeds(engine:shell("c++ -x c++ -std=c++11 -fsyntax-only luafx/*.c " .. WARNINGS))
  end)

  it("calls no allocator, and has no writable data", function()
    local known = "memchr memcmp memcpy memmove memset snprintf strcmp strcspn strlen strncat "
      .. "strncmp strpbrk strspn strstr strtod vsnprintf "
      .. "LZ4_decompress_safe_usingDict _GLOBAL_OFFSET_TABLE_ __stack_chk_fail "
    local symbols = 0
    for name, kind in succeeds(engine:shell("nm -P *.o")):gmatch("\n([%w_.]+) (%a)") do
      symbols = symbols + 1
      assert.matches("[TtRrU]", kind, 1, false, name .. " is writable")
      if kind == "U" and not name:find("^lfx_") then
        assert.truthy(known:find((name:match("^__(%a+)_chk$") or name) .. " ", 1, true), name)
      end
    end
    assert.is_true(symbols > 50)
  end)

  it("reads and writes numbers alike under a German locale", function()
    if engine:shell("localedef -i de_DE -f ISO-8859-1 ./de_DE").status ~= 0 then
      return pending("cannot make the locale; install the package locales")
    end
    engine:write("test.fxb", builts.encode({ builts.lit() }))
    engine:write(
      "german.lua",
      [[
        assert(os.setlocale("de_DE") and ("%.1f"):format(0.5) == "0,5")
        local bundle = require("luafx.core.runtime").open(io.open("test.fxb", "rb"):read("a"))
        local keys = { COUNT = "7.25", GAMMA = "0.10" }
        print((select(2, bundle:lookup("materials/lit", "fragment", keys))))
      ]]
    )
    local out = succeeds(engine:shell('LOCPATH=$PWD "$LUAFX" run german.lua'))
    assert.matches("^materials/lit COUNT=7%.25 GAMMA=0%.1: ", out)
  end)

  it("runs the manual's example on a built bundle", function()
    engine:write("pick.c", assert(files.read_text("docs/runtime.md")):match("```c\n(.-)```"))
    engine:write("luafx.lua", "return { domains = { LIGHT_COUNT = { 4, 16 } } }")
    engine:write(
      "lit.effect",
      [[{ VertexShader = "lit.vert", FragmentShader = "lit.frag",
          Keys = { FOG = false, LIGHT_COUNT = 4 } }]]
    )
    engine:write(
      "lit.vert",
      "out vec3 haze; void main() { gl_Position = vec4(haze = vec3(1), 1); }"
    )
    engine:write(
      "lit.frag",
      [[
        in vec3 haze;
        out vec4 color;
        void main() {
          color = vec4(LIGHT_COUNT * 1000);
        #ifdef FOG
          color.rgb += haze;
        #endif
        }
      ]]
    )
    succeeds(engine:luafx("build"))
    succeeds(engine:shell("cc -std=c99 -I luafx pick.c *.o -llz4 -o pick " .. WARNINGS))
    local hit =
      engine:shell("./pick out/vulkan.fxb 13 >hit.spv && spirv-val hit.spv && spirv-dis hit.spv")
    assert.matches("OpConstant %%float 16000\n", succeeds(hit))
    assert.equal("in vec3 haze at 0\n", hit.err)
    local miss = "lit FOG=true LIGHT_COUNT=17: a key is read, and its value was not built\n"
    assert.same({ status = 3, out = "", err = miss }, engine:shell("./pick out/vulkan.fxb 17"))
  end)
end)

describe("the runtime on Windows #slow #heavy", function()
  it("passes the tests of spec/c/ under wine", function()
    local at <close> = folder.new({
      ["main.c"] = [[
        int test_compatibility(void), test_damage(void), test_runtime(void);
        int main(void) { return test_compatibility() + test_damage() + test_runtime(); }
      ]],
    })
    local line = "cd %s && tools/windows/cc -std=c11 -O1 -Icore core/runtime/*.c"
      .. " core/base/arena.c core/base/files.c core/base/guard.c core/base/hash.c core/base/paths.c"
      .. " core/base/sort.c core/base/text.c core/base/windows.c spec/c/fuzz_runtime.c"
      .. ' spec/c/compatibility_test.c spec/c/damage_test.c spec/c/runtime_test.c "$OLDPWD/main.c"'
      .. ' -o "$OLDPWD/tests.exe" && tools/windows/wine "$OLDPWD/tests.exe"'
    local run = at:shell(line:format(folder.quote(files.real_path("."))))
    assert.is_true(select(2, succeeds(run):gsub(" OK %]", "")) >= 20, run.out)
  end)
end)

describe("the runtime's corner tables", function()
  it("give what the expressions of gl_VertexID that they replace give", function()
    assert.same({ 4, 6 }, { #runtime.quad_strip, #runtime.quad_batch })
    for id = 0, 3 do
      local x, y = table.unpack(runtime.quad_strip[id + 1])
      assert.same({ id >> 1, id % 2 }, { 1 - x, y })
    end
    for id = 0, 17 do
      local x, y = table.unpack(runtime.quad_batch[id % 6 + 1])
      assert.same({ (id + 2) // 3 % 2, (id + 1) // 3 % 2 }, { 1 - x, 1 - y })
    end
  end)
end)
