--- The driver that the specs of pages rely on.
local browser = require("spec.support.browser")
local folder = require("spec.support.folder")

local PAGE = [[<!doctype html><meta name="viewport" content="width=device-width">
<input value="old"><button onclick="document.title = document.querySelector('input').value">Name</button>
<button onclick="missing()">Throw</button>
<script>
function cleared(kind) {
  const gl = document.createElement("canvas").getContext(kind), pixel = new Uint8Array(4);
  gl.clearColor(0, 1, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return [...pixel];
}
</script>]]

browser.describe("the driver of browsers", function(view)
  it("types, clicks, draws, takes a picture, and raises what the page throws", function()
    local at <close> = folder.new({ ["page.html"] = PAGE })
    local page <close> = view:open(at:path("page.html"))
    assert.equal(view.is_phone and 390 or 1280, page:evaluate("innerWidth"))
    page:type("input", "new")
    page:click("button::-p-text(Name)")
    page:wait("document.title === args[0]", "new")
    assert.same({ 0, 255, 0, 255 }, page:evaluate("cleared('webgl')"))
    assert.same({ 0, 255, 0, 255 }, page:evaluate("cleared('webgl2')"))
    assert.matches("^\137PNG", require("luafx.core.files").read_bytes(page:screenshot("driver")))
    assert.error_matches(function()
      page:click("button::-p-text(Throw)")
      page:evaluate("new Promise((done) => setTimeout(done, 100))")
    end, "missing is not defined")
  end)

  if view.is_phone then -- the last to use this browser
    it("raises once the browser has died", function()
      local page = view:open("about:blank")
      assert.has_error(function()
        page:run("page.browser().process().kill('SIGKILL')")
        page:evaluate("new Promise((done) => setTimeout(done, 1000))")
      end)
    end)
  end
end)
