local chromium = require("spec.support.chromium")
local folder = require("spec.support.folder")
local json = require("dkjson")
local luafx = require("luafx")
local searching = require("spec.support.searching")
local tables = require("luafx.util.tables")

local MARKUP = "</script><img src=x onerror=document.title='harmed'><!--"
local ODD_NAME = "a<img src=x onerror=alert(1)>"

local SOURCE = [[
layout(local_size_x = 1) in;
layout(std430) buffer Out { float x; };
uniform vec4 tint;
// </script><img src=x onerror=alert(1)>
#pragma note </script><img src=x onerror=alert(1)>
float fog() { return 0.25; }
void main() {
#ifdef LIT
  x += float(N)
#  ifdef SOFT
    * tint.x
#  endif
  ;
#endif
#ifdef FOG
  x += fog();
#endif
}
]]
local KEYS = "LIT = false, SOFT = false, N = 1"

local function effect(keys, more)
  return ('{ ComputeShader = "a.comp", Keys = { %s }, %s }'):format(keys, more or "")
end

local function project_with(contents)
  return folder.new(tables.merged({
    ["a.comp"] = SOURCE,
    ["a.effect"] = effect(KEYS),
    ["luafx.lua"] = "return { domains = { N = { 1, 2 } } }",
  }, contents))
end

local function report(at, ...)
  local result = at:luafx("report", "--no-previews", ...)
  local page = at:read("report.html")
  result.data = page and json.decode(page:match('id="data">(.-)</script>'))
  return result, page
end

describe("luafx report", function()
  it("has the sizes of a build, no paths of this machine, and the same bytes each time", function()
    local at <close> = project_with({ ["b.effect"] = effect("FOG = false") })
    local result, page = report(at, at.root, "-p", "vulkan", "-p", "metal")
    local built = luafx.build({ path = at.root, platforms = { "vulkan", "metal" } }).platforms
    for _, platform in ipairs(result.data.platforms) do
      assert.equal(built[platform.name].bytes, platform.bytes)
      assert.equal(7, platform.variants)
    end
    assert.equal(2, #result.data.effects[1].sizes)
    assert.is_nil(page:find(at.root, 1, true))
    assert.is_nil(page:find("https?:"))
    assert.equal(page, select(2, report(at, "-p", "vulkan", "-p", "metal")))
  end)

  it("says what a change added, and which variants are new", function()
    local at <close> = project_with({ ["gone.effect"] = effect("") })
    luafx.build({ path = at.root })
    assert.matches(
      "6 variants %(no change%), [%d,]+ bytes %(no change%)\nreport",
      report(at, "--against", "out/vulkan.fxb").out
    )

    os.remove(at:path("gone.effect"))
    at:write("new.effect", effect(""))
    at:write("a.effect", effect(KEYS .. ", FOG = false"))
    at:write("luafx.lua", "return { platforms = { 'metal' }, domains = { N = { 1, 4 } } }")
    local result = report(at, "--against", "out/vulkan.fxb")
    assert.matches("^vulkan, against vulkan.fxb: 11 variants %(%+5%), ", result.out)
    local lines = "\n  a: 10 variants (+5); adds the key FOG, adds N=4, drops N=2"
      .. "\n  new: 1 variant (+1); new\n  gone: 0 variants (-1); removed\n"
    assert.matches(lines, result.out, 1, true)
    -- Unlit, and lit by one light softly or not, were there before.
    assert.equal(7, select(2, result.data.effects[1].change.added[1]:gsub("%d+", "")))
  end)

  it("counts as new what a rule used to forbid", function()
    local at <close> =
      project_with({ ["a.effect"] = effect(KEYS, 'Exclusive = { { "LIT", "SOFT" } }') })
    luafx.build({ path = at.root })
    at:write("a.effect", effect(KEYS))
    assert.matches(
      "^%d,%d$",
      report(at, "--against", "out/vulkan.fxb").data.effects[1].change.added[1]
    )
  end)

  it("fails as a build does, but still explains an effect that is past its Limit", function()
    local at <close> = project_with({ ["b.effect"] = effect(KEYS, "Limit = 2") })
    local result = report(at)
    assert.equal(1, result.status)
    assert.matches("^b.effect: error: the effect has 5 variants", result.data.messages)
    assert.equal("LIT", result.data.effects[2].explanation.keys[1].name)
    assert.truthy(result.data.effects[1].code)
  end)

  it("has a picture of each effect that the viewer draws #slow", function()
    local at <close> = folder.new()
    at:luafx("init")
    local drawn =
      at:luafx("preview", "simple.effect", "--size", "192", "--samples", "2", "-o", "a.png")
    assert.equal(0, drawn.status, drawn.err)
    at:luafx("report")
    at:write("encoded", at:read("report.html"):match('"data:image/png;base64,(.-)"'))
    assert.equal(0, at:shell("base64 -d encoded | cmp - a.png").status)
  end)

  it("refuses what is not a bundle to compare with", function()
    local at <close> = project_with()
    local result, page = report(at, "--against", "a.comp")
    assert.equal(1, result.status)
    assert.matches("^a.comp: error: .*PLATFORM.fxb", result.err)
    assert.is_nil(page)
  end)
end)

--- Runs in the page, as a user would: types, clicks, and notes what is shown.
local PROBE = [[<script>
const seen = { errors: [], variants: [], found: {} };
addEventListener("error", (event) => seen.errors.push(event.message));
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const press = (label) => all("button").find((button) => button.textContent === label).click();
function type(text) {
  const input = document.querySelector("input");
  input.value = text;
  input.dispatchEvent(new Event("input"));
}
seen.effects = texts("td a");
seen.keys = texts(".key summary .name");
seen.guarded = texts(".tree ul .name");
for (const button of all(".list button")) {
  button.click();
  seen.variants.push({ request: texts(".pane p")[0], code: texts(".pane pre")[0] });
}
const searches = ["LIT", "lit=FALSE soft=true", "N=2 FOG=false", "TINT.x fog()", "is:new"];
for (const text of [...searches, "N=9", "X=1"]) {
  type(text);
  seen.found[text] = texts("#found")[0].replace(/ of .*/, "") + " " + all(".list button").length;
}
type("SOFT LIT");
press("Reflection");
seen.reflection = texts(".pane td.name");
const background = () => getComputedStyle(document.body).backgroundColor;
seen.themes = [background(), (press("Light / dark"), background())];
addEventListener("hashchange", () => {
  seen.second = { title: texts("h2")[0], text: document.body.innerText };
  Object.assign(seen, { title: document.title, images: all("img").length });
  document.body.textContent = "seen:" + encodeURIComponent(JSON.stringify(seen));
});
all("td a")[1].click();
</script></body>]]

describe("the report's page, in Chromium, #heavy", function()
  it("lists, searches and opens variants, and keeps markup as text", function()
    if not chromium.is_installed() then return pending("chromium is not installed") end
    local odd = ('T = { %q, "B" }'):format(MARKUP)
    local at <close> = project_with({ [ODD_NAME .. ".effect"] = effect(odd) })
    luafx.build({ path = at.root })
    at:write("a.effect", effect(KEYS .. ", FOG = false"))
    at:write(ODD_NAME .. ".effect", effect(odd, "RenderStates = function(k) return k.T and {} end"))
    at:write("luafx.lua", ("return { domains = { N = { 1, 2 }, T = { %q, 1 } } }"):format(MARKUP))
    local _, page = report(at, "--against", "out/vulkan.fxb")
    at:write(
      "probed.html",
      page:gsub("</body>", function()
        return PROBE
      end)
    )
    local dom = at:shell(
      chromium.COMMAND .. " --disable-gpu --virtual-time-budget=5000 --dump-dom probed.html"
    )
    local seen = json.decode(
      (
        assert(dom.out:match("<body>seen:([^<\n]*)"), dom.err):gsub("%%(%x%x)", function(hex)
          return string.char(tonumber(hex, 16))
        end)
      )
    )

    assert.same({}, seen.errors)
    assert.same({ "a", ODD_NAME }, seen.effects)
    assert.same({ "LIT", "FOG", "N", "SOFT" }, seen.keys)
    assert.same({ "N", "SOFT" }, seen.guarded)
    assert.same({
      LIT = "8 8",
      ["lit=FALSE soft=true"] = "2 2",
      ["N=2 FOG=false"] = "3 3",
      ["TINT.x fog()"] = "2 2",
      ["is:new"] = "5 5",
      ["N=9"] = "N is built as 1, 2. 0",
      ["X=1"] = "There is no key X. 0",
    }, seen.found)
    assert.truthy(tables.index_of(seen.reflection, "tint"))
    assert.not_equal(seen.themes[1], seen.themes[2])

    local search, distinct = searching.file(at:path("a.effect")), {}
    for _, variant in ipairs(seen.variants) do
      local values = {}
      for name, value in variant.request:gmatch("(%w+)=(%w+)") do
        values[name] = json.decode(value)
      end
      assert.equal(
        searching.source(search, values):gsub("%s", "") .. "",
        variant.code:gsub("%s", "") .. ""
      )
      distinct[variant.code] = true
    end
    assert.equal(10, #tables.sorted_keys(distinct))
    assert.matches("#pragma note < / script > < img", seen.variants[1].code, 1, true)

    assert.equal(ODD_NAME, seen.second.title)
    assert.matches(MARKUP:sub(1, 30), seen.second.text, 1, true)
    assert.equal(0, seen.images)
    assert.matches("luafx report$", seen.title)
  end)
end)
