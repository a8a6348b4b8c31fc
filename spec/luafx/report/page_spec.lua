--- The report's page, used as a reader would.
local browser = require("spec.support.browser")
local json = require("dkjson")
local reports = require("spec.support.reports")
local searching = require("spec.support.searching")
local tables = require("luafx.util.tables")

local effect = reports.effect

local MARKUP = "</script><img src=x onerror=alert(1)><!--"
local ODD_NAME = "a<img src=x onerror=alert(1)> 100% & +?#"
local LONG_KEY = "MATERIAL_SPECULAR_GLOSSINESS_WITH_A_TRANSFORM"
local PROJECT = 'return { clip_space = "opengl", platforms = { "vulkan", "gles3", "gles2" }, '
  .. "domains = { N = function(_, platform) return platform == 'gles2' and { 1 } or { 1, 16 } end } }"

--- Since its bundle, "a" has gained FOG, "grown" has passed its Limit, and the others are new.
local function project()
  local at = reports.project({ ["luafx.lua"] = PROJECT, ["grown.effect"] = effect() })
  assert(at:luafx("build").status == 0)
  at:write("a.effect", effect(reports.KEYS .. ", FOG = false"))
  at:write("a.frag", (reports.FRAGMENT:gsub("tint.x", "tint.y")))
  at:write("grown.effect", effect(reports.KEYS .. ", FOG = false", "Limit = 8"))
  local states = "RenderStates = function(k) return k.T and {} end"
  at:write(ODD_NAME .. ".effect", effect(('T = { "B", %q }'):format(MARKUP), states))
  local keys, lines = {}, {}
  for i = 1, 8 do
    keys[i] = ("%s_%d = false"):format(LONG_KEY, i)
    lines[i] = ("#ifdef %s_%d\nx += %d.0;\n#endif\n"):format(LONG_KEY, i, i)
  end
  at:write("many.frag", "out float x;\nvoid main() {\nx = 0.0;\n" .. table.concat(lines) .. "}")
  at:write("many.effect", (effect(table.concat(keys, ", ")):gsub("a.frag", "many.frag")))
  assert(reports.run(at, "--against", "out/vulkan.fxb").data)
  return at
end

--- In the page: whether the top of an element is on the screen, with some room below it.
local IS_SEEN = [[((box) => box.top >= -1 && box.top < innerHeight - 150)(
  document.querySelector(args[0]).getBoundingClientRect())]]

browser.describe("the report's page", function(view)
  local at
  lazy_setup(function()
    at = project()
  end)
  lazy_teardown(function()
    at:__close()
  end)

  --- For what the width has no bearing on.
  local function once(name, spec)
    if not view.is_phone then it(name, spec) end
  end

  local function open(hash)
    return view:open(at:path("report.html") .. (hash or ""))
  end

  --- Quicker than typing, for many searches. Gives the number of rows and the remark.
  local function search(page, text)
    local put = "((input) => (input.value = args[0], input.dispatchEvent(new Event('input'))))"
    page:evaluate(put .. "(document.querySelector('input'))", text)
    return #page:texts("[role=option]"), page:texts("#found")[1]
  end

  it("shows what changed, and nothing that is broken as a saving", function()
    local page <close> = open()
    assert.same({
      "There are no totals until every effect builds.",
      "a 12 variants, from 6; 6 new; 2 changed; adds the key FOG",
      ODD_NAME .. " is new; 2 variants; 2 new",
      "grown does not build; 12 variants, from 6; past its Limit of 8",
      "many is new; 257 variants; 257 new",
    }, page:texts(".changes p"))
    assert.same({}, page:texts(".less"))
    page:screenshot("report")
    page:click(".changes a::-p-text(6 new)")
    assert.same({ "all stages · 6", "vertex · 1", "fragment · 5" }, page:texts(".stages button"))
    assert.is_true(page:evaluate(IS_SEEN, ".list"))
    page:click(".changes a::-p-text(2 new)")
    assert.same({ "new", "new" }, page:texts(".list .more"))
  end)

  once("takes a search as it is typed", function()
    local page <close> = open("#a")
    for text, count in pairs({
      ["LIT"] = 10,
      ["lit, soft"] = 6,
      ["N = 16,FOG=off  LIT =true"] = 3,
      ["n=16.0 lit=1"] = 6,
      ["i < 16"] = 4,
      ["I<16; i++"] = 4,
      ['"i < 16" FOG'] = 2,
      ["vec4(0.125) * tint.y;"] = 4,
      ["TINT.y fog()"] = 2,
      ["color = vec4(0.0)"] = 10,
      ["OpFMul"] = 2,
      ["OpLoopMerge"] = 8,
      ["is:changed"] = 2,
      ["is:new, is:changed"] = 8,
      ["a"] = 2,
      ["a LIT=true N=16"] = 2,
    }) do
      assert.same({ text, count }, { text, (search(page, text)) })
    end
    for text, remark in pairs({
      ["N=9"] = "N is built as 1, 16.",
      ["X=1"] = 'There is no key X, and no variant has "X=1".',
      ["LIT lit=false"] = "LIT is given two different values.",
      ["many " .. LONG_KEY .. "_2=true"] = "That names another effect. Look there.",
    }) do
      assert.same({ 0, remark }, { search(page, text) })
    end
    page:type("input", "i < 16")
    assert.same({ "i < 16" }, page:texts("mark"))
  end)

  once("shows each variant's source, and finds any stretch of it", function()
    local page <close> = open("#a?only=fragment")
    local found, codes = searching.file(at:path("a.effect")), {}
    for i = 1, 10 do
      page:evaluate("document.getElementById(args[0]).click()", "variant-" .. i - 1)
      local values = {}
      for name, value in page:texts(".request .name")[1]:gmatch("(%w+)=(%w+)") do
        values[name] = json.decode(value)
      end
      local source = searching.source(found, values, found.shaders[2])
      codes[i] = page:texts(".content pre")[1]
      assert.equal(source, codes[i] .. "\n")
    end
    math.randomseed(19)
    for _ = 1, 15 do
      local code = codes[math.random(#codes)]
      local first = math.random(#code - 30)
      local stretch, count = code:sub(first, first + 30):gsub("%s+", " "):match("^ ?(.-) ?$"), 0
      for _, other in ipairs(codes) do
        count = count + (other:gsub("%s+", " "):find(stretch, 1, true) and 1 or 0)
      end
      assert.same({ stretch, count }, { stretch, (search(page, '"' .. stretch .. '"')) })
      assert.truthy(page:texts("mark")[1])
    end
  end)

  it("shows each platform's code and reflection, and says where there is none", function()
    local page <close> = open("#a?search=a+LIT+SOFT+N%3D16")
    page:run("await page.select('select', 'gles3')")
    assert.equal(0, at:luafx("build", "a.effect", "-p", "gles3", "-o", "now").status)
    local shown = at:luafx("show", "now/gles3.fxb", "a", "fragment", "LIT=1", "SOFT=1", "N=16").out
    assert.equal(shown, page:texts(".content pre")[1])
    page:click("button[value=reflection]")
    assert.truthy(tables.index_of(page:texts(".content td.name"), "tint"))
    page:run("await page.select('select', 'gles2')")
    local absence = "Its fragment stage is not built for gles2. N is built as 1."
    assert.same({ absence }, page:texts(".content"))
  end)

  it("keeps the search and the variant in the address, for links and for Back", function()
    local function state(page)
      local input = page:evaluate("document.querySelector('input').value")
      return { page:texts("h2"), input, page:texts("[aria-selected]"), page:texts(".content") }
    end
    local page <close> = open("#a")
    local states = { state(page) }
    page:type("input", "lit, i < 16")
    states[2] = state(page)
    page:click("#variant-2")
    states[3] = state(page)
    page:click("button[value=code]")
    states[4] = state(page)
    local linked <close> = view:open(page:evaluate("location.href"))
    assert.same(states[4], state(linked))
    assert.is_true(linked:evaluate(IS_SEEN, ".content"))
    page:run("await page.bringToFront()")
    page:click("td a::-p-text(many)")
    for i = 4, 1, -1 do
      assert.not_same(states[i], state(page))
      page:evaluate(
        "new Promise((done) => (addEventListener('popstate', () => done()), history.back()))"
      )
      assert.same(states[i], state(page))
    end
  end)

  once("says so if an address names what it does not have", function()
    local page <close> = open("#%zz?stage=no&view=constructor")
    assert.same({ 'This report has no effect "%zz".' }, page:texts(".card.more"))
    local stale <close> = open("#a?stage=vertex&keys=LOST%3D1")
    assert.matches("^Its vertex stage is not built", stale:texts(".content")[1])
  end)

  it("fits the screen, cuts no name, and brings what a tap changes into sight", function()
    local page <close> = open()
    page:click("td a::-p-text(many)")
    assert.is_true(page:evaluate(IS_SEEN, "h2"))
    assert.equal(LONG_KEY .. "_1=false", page:texts(".key .key-name")[1])
    page:click(".key summary")
    assert.equal("#ifdef " .. LONG_KEY .. "_1", page:texts(".key[open] pre")[1])
    local too_wide = [[[...document.querySelectorAll("html, .card, .key-name, .list")]
      .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.outerHTML)]]
    assert.same({}, page:evaluate(too_wide))
    page:screenshot("report-keys")
    page:click("main header button")
    page:click("#variant-3")
    assert.is_true(page:evaluate(IS_SEEN, ".content"))
    page:screenshot("report-variant")
    if view.is_phone then page:click(".up") end
    assert.is_true(page:evaluate(IS_SEEN, ".list"))
  end)

  it("goes through the list with arrows, and on to the code with a few keys", function()
    local page <close> = open("#many?only=fragment")
    local function focused()
      return page:evaluate("document.activeElement.className")
    end
    assert.equal("list", focused())
    page:press("End")
    assert.equal(8, select(2, page:texts(".request .name")[1]:gsub("=true", "")))
    page:press("ArrowUp")
    assert.equal(7, select(2, page:texts("[aria-selected]")[1]:gsub("=true", "")))
    for _ = 1, view.is_phone and 6 or 5 do
      page:press("Tab")
    end
    assert.equal("content", focused())
    page:run("await page.focus('.list')")
    page:press("Enter")
    assert.equal("content", focused())
  end)

  it("keeps names, values and code as text", function()
    local page <close> = open("#a")
    assert.matches("#pragma note < / script > < img", page:texts(".content")[1], 1, true)
    assert.matches("#ifdef LIT // </script><img src=x", page:texts(".key pre")[1], 1, true)
    page:click("td a::-p-text(100%)")
    page:click(".key summary")
    page:click(".key a:last-child")
    local linked <close> = view:open(page:evaluate("location.href"))
    assert.same({ ODD_NAME }, linked:texts("h2"))
    local request = linked:texts(".request .name")[1]
    assert.equal(('"%s" T="%s"'):format(ODD_NAME, MARKUP), request)
    assert.equal(2, (search(linked, request)))
    assert.equal(0, (search(linked, MARKUP)))
    assert.same({}, linked:texts("img"))
  end)

  once("has a light and a dark look", function()
    local page <close> = open()
    local background = "getComputedStyle(document.body).backgroundColor"
    local before = page:evaluate(background)
    page:click("header button")
    assert.not_equal(before, page:evaluate(background))
  end)
end)
