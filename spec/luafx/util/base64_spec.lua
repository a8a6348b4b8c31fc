local base64 = require("luafx.util.base64")
local folder = require("spec.support.folder")

describe("base64", function()
  it("writes what coreutils does, at every length of padding", function()
    local at <close>, bytes = folder.new(), ""
    math.randomseed(19)
    for _ = 0, 13 do
      at:write("bytes", bytes)
      assert.equal(at:shell("base64 -w 0 bytes").out, base64(bytes))
      bytes = bytes .. string.char(math.random(0, 255))
    end
  end)
end)
