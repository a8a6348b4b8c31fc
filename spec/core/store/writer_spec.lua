local folder = require("spec.support.folder")
local luafx = require("luafx")

describe("luafx.writer", function()
  it("writes every type of number in either byte order", function()
    for order, prefix in pairs({ little = "<", big = ">" }) do
      local out = luafx.writer(order):u8(1, 255):u16(0xABCD):u32(0xFFFFFFFE):u64(-2)
      out:i8(-128):i16(-2):i32(2 ^ 30):i64(math.mininteger):f32(0.1):f64(0.1)
      local numbers =
        { 1, 255, 0xABCD, 0xFFFFFFFE, -2, -128, -2, 1 << 30, math.mininteger, 0.1, 0.1 }
      assert.equal((prefix .. "BBI2I4i8bi2i4i8fd"):pack(table.unpack(numbers)), out:result())
    end
  end)

  it("refuses a number that does not fit", function()
    for _, case in ipairs({
      { "u8", 256, "256 does not fit in u8" },
      { "u32", -1, "-1 does not fit in u32" },
      { "i16", 32768, "32768 does not fit in i16" },
      { "u16", 1.5, "number has no integer representation" },
    }) do
      local out = luafx.writer()
      local written, problem = pcall(out[case[1]], out, case[2])
      assert.is_false(written)
      assert.matches(case[3], problem, 1, true)
    end
  end)

  it("writes strings and pads", function()
    local out = luafx.writer():align(4):string("ab"):align(4):align(4):bytes("\0c"):align(8, 255)
    assert.equal("ab\0\0\0c\255\255", out:result())
    assert.equal(8, out:offset())
    assert.error_matches(function()
      out:string("a\0b")
    end, "it holds a NUL")
  end)

  it("patches reserved room, by default with the current offset", function()
    local out = luafx.writer()
    local start, count = out:reserve(), out:reserve("u16")
    out:patch(start):bytes("xyz")
    assert.error_matches(function()
      out:result()
    end, "the u16 reserved at offset 4 was never patched")
    assert.error_matches(function()
      out:patch(1, 0)
    end, "did not return this offset")
    assert.equal("\6\0\0\0\3\0xyz", out:patch(count, 3):result())
  end)

  it("writes lz4 blocks that the lz4 program reads", function()
    local project <close> = folder.new()
    if project:shell("command -v lz4").status ~= 0 then return pending("no lz4") end
    local text, LEGACY_FRAME = ("uniform vec4 tint;\n"):rep(500), 0x184C2102
    local out = luafx.writer():u32(LEGACY_FRAME)
    local size = out:reserve()
    assert(out:patch(size, out:lz4(text)):save(project:path("a.lz4")))
    assert.is_true(out:offset() < #text / 20)
    assert.equal(text, project:shell("lz4 -dc a.lz4").out)
  end)

  it("saves only what changes, and says why it cannot", function()
    local project <close> = folder.new()
    local out, path = luafx.writer():u8(1), project:path("new/a.bin")
    assert.same({ "written", "unchanged" }, { out:save(path), out:save(path) })
    assert.equal("\1", project:read("new/a.bin"))
    local saved, problem = out:save(path .. "/b")
    assert.is_nil(saved)
    assert.matches("cannot write " .. path .. "/b: ", problem, 1, true)
  end)
end)
