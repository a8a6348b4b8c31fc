--- What keeps luafx the same on every system, as far as Linux can show. spec/windows/ has the rest.
local files = require("luafx.core.files")
local folder = require("spec.support.folder")

local ROOT = assert(files.real_path("."))

describe("the check for what MSVC lacks #slow #heavy", function()
  local function check(path, text)
    local at <close> = folder.new({ [path] = text .. "\n" })
    local run = at:shell(("%s %s"):format(folder.quote(ROOT .. "/tools/windows/check-c"), path))
    return run.status, run.out .. run.err
  end

  for text, complaint in pairs({
    ["__extension__ typedef unsigned __int128 wide;"] = "a.c:1:__int128: MSVC lacks this",
    ["int f(int x) { return __builtin_ctz(x); }"] = "__builtin_ctz: MSVC lacks",
    ["int f(int x[static 2]);"] = "MSVC lacks",
    ["#include <string.h>\nvoid *f(char *s) { return memrchr(s, 0, 1); }"] = "implicit declaration",
    ["int f(int n) { int a[n]; return *a = 1; }"] = "variable length array",
    ["int f(int n) { return n ?: 1; }"] = "ISO C forbids",
    ["void *f(void *p) { return p + 1; }"] = "used in arithmetic",
    ["#include <stdlib.h>\nvoid f(void) { qsort(0, 0, 1, 0); }"] = "a.c:2:qsort(: this differs",
    ["#ifdef _WIN32\n#endif\nint a;"] = "only core/base/ may know the system",
  }) do
    it("refuses " .. text:gsub("\n", " "):gsub("#", ""), function()
      local status, said = check("core/link/a.c", text)
      assert.matches(complaint, said, 1, true)
      assert.equal(1, status)
    end)
  end

  it("allows what MSVC does not see", function()
    local text = '/* __int128 */ char *s = "memmem";\n#ifdef __GNUC__\n__attribute__((unused))\n#endif\n'
      .. "int a;\n#ifndef _WIN32\n#include <unistd.h>\n#endif"
    assert.same({ 0, "" }, { check("core/base/a.c", text) })
  end)
end)

describe("the hash of the sources, which keys the cache", function()
  it("follows the C and the Lua, but not the line ends of a checkout", function()
    local at <close> = folder.new({
      ["core/a.c"] = "int a;\n",
      ["lua/a.lua"] = "return 1\n",
      ["platforms/b.lua"] = "",
      ["tools/lib/api_annotations.lua"] = "return function() return {} end",
    })
    local function digest(path, text)
      at:write(path, text)
      local run = at:shell(("lua5.4 %s out.c"):format(folder.quote(ROOT .. "/tools/lib/embed.lua")))
      assert.equal(0, run.status, run.err)
      return at:read("out.c"):match("luafx sources (%x+)")
    end
    local first = digest("core/.a.c.swp", "")
    assert.equal(first, digest("core/a.c", "int a;\r\n"))
    local second = digest("core/a.c", "int b;\n")
    assert.not_equal(first, second)
    assert.not_equal(second, digest("lua/a.lua", "return 2\n"))
  end)
end)

describe("Lua's arithmetic in luafx", function()
  it("gives the nearest double, where glibc does not", function()
    local at <close> =
      folder.new({ ["a.lua"] = 'print(("%a %a"):format(293 ^ 2.2, math.sin(653)))' })
    assert.equal("0x1.0519e5e462d44p+18 -0x1.be93c06942ae9p-2\n", at:luafx("run", "a.lua").out)
  end)
end)
