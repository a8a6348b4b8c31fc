--- Drives a page in Chromium and in Firefox, each at a desktop's and a phone's width.
---
---   browser.describe("my page", function(view)       -- four times; tagged #heavy and #slow
---     it("counts", function()
---       local page <close> = view:open(at:path("page.html"))   -- or http://127.0.0.1:PORT/
---       page:click("button::-p-text(Add)")            -- a tap, if view.is_phone
---       page:type("input", "text")
---       page:press("Tab")
---       page:wait("document.title === args[0]", "One")
---       assert.same({ "1" }, page:texts("output"))
---       assert.equal(2, page:evaluate("1 + args[0]", 1))      -- an expression, in the page
---       page:run("await page.goBack()")               -- statements, with Puppeteer's `page`
---       page:screenshot("counted")                    -- build/screenshots/counted-firefox-phone.png
---     end)
---   end)
---
--- Selectors are Puppeteer's, and values travel as JSON. A call raises if the page has thrown or
--- opened a dialog, or if the browser has crashed. Both browsers have WebGL 1 and 2, and Chromium
--- has WebGPU. `--filter="firefox, phone"` runs one view. Outside a spec, `browser.start` gives one.
local busted = require("busted")
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local json = require("dkjson")

local browser = {}

local ROOT = assert(files.real_path("."))
local VIEWPORTS = {
  desktop = { width = 1280, height = 900 },
  phone = { width = 390, height = 844, hasTouch = true },
}

local Page = {}
Page.__index = Page

function Page:run(statements, ...)
  return self.view:ask("run", self.number, statements, { ... })
end

function Page:evaluate(expression, ...)
  return self:run(("return page.evaluate(async (args) => (%s), args)"):format(expression), ...)
end

-- Puppeteer's own wait uses eval, which Firefox 140 holds to the page's Content Security Policy.
local WAIT = [[
  for (const end = Date.now() + page.getDefaultTimeout(); ; ) {
    const answer = await page.evaluate(async (args) => !!(%s), args).catch(String);
    if (answer === true) return;
    if (Date.now() > end) throw new Error(`waited in vain, and the last answer was: ${answer}`);
    await new Promise((resume) => setTimeout(resume, 20));
  }]]

--- Until the expression is true in the page.
function Page:wait(expression, ...)
  self:run(WAIT:format(expression), ...)
end

function Page:click(selector)
  self:run(("await page.%s(args[0])"):format(self.view.is_phone and "tap" or "click"), selector)
end

--- Replaces what the field holds, key by key.
function Page:type(selector, text)
  self:run("await page.$eval(args[0], (field) => (field.focus(), field.select()))", selector)
  self:press("Backspace")
  self:run("await page.keyboard.type(args[0])", text)
end

function Page:press(key)
  self:run("await page.keyboard.press(args[0])", key)
end

function Page:texts(selector)
  return self:run("return page.$$eval(args[0], (all) => all.map((e) => e.textContent))", selector)
end

--- Gives the file's path. `options` are Puppeteer's, such as { fullPage = true }.
function Page:screenshot(name, options)
  local path = ("%s/build/screenshots/%s-%s-%s.png"):format(
    ROOT,
    name,
    self.view.kind,
    self.view.width
  )
  assert(files.save(path, ""))
  self:run("await page.screenshot({ ...args[1], path: args[0] })", path, options)
  return path
end

function Page:__close(fault)
  local is_closed, problem = pcall(self.run, self, "await page.close()")
  if not (is_closed or fault) then error(problem, 0) end
end

local View = {}
View.__index = View

function View:ask(...)
  self.driver.requests:write(json.encode({ ... }), "\n"):flush()
  local reply = json.decode(self.driver.replies:read("l") or '{"error": "the driver has ended"}')
  if reply.error then error(("%s: %s"):format(self.kind, reply.error), 0) end
  return reply.value
end

--- `address` is a URL, or a file's whole path.
function View:open(address)
  local url = address:gsub("^/", "file:///")
  return setmetatable({ view = self, number = self:ask("open", url, VIEWPORTS[self.width]) }, Page)
end

function View:__close()
  if not self.driver.requests then return end
  self.driver.requests:close()
  self.driver.replies:close()
  self.driver.scratch:__close()
end

local function view_of(driver, kind, width)
  local view = { driver = driver, kind = kind, width = width, is_phone = width == "phone" }
  return setmetatable(view, View)
end

local function launch(view)
  local driver, scratch = view.driver, folder.new()
  assert(scratch:shell("mkfifo replies").status == 0)
  -- cat outlives the driver, so that a request to a dead one is an error and not a SIGPIPE.
  local line = "cd %s && XDG_CACHE_HOME=$PWD %s >replies; cat >/dev/null"
  driver.requests =
    io.popen(line:format(folder.quote(scratch.root), folder.quote(ROOT .. "/tools/browsers")), "w")
  driver.scratch, driver.replies = scratch, assert(io.open(scratch:path("replies")))
  view:ask("launch", view.kind)
  return view
end

--- Hold the result in a <close> variable.
function browser.start(kind, width)
  return launch(view_of({}, kind, width))
end

--- A browser starts once for both widths, and only if one of its specs runs.
function browser.describe(subject, specs)
  for _, kind in ipairs({ "chromium", "firefox" }) do
    busted.describe(("%s #heavy #slow in %s,"):format(subject, kind), function()
      local first = view_of({}, kind)
      busted.lazy_setup(function()
        launch(first)
      end)
      busted.lazy_teardown(function()
        first:__close()
      end)
      for _, width in ipairs({ "desktop", "phone" }) do
        busted.describe(width .. ",", function()
          specs(view_of(first.driver, kind, width))
        end)
      end
    end)
  end
end

return browser
