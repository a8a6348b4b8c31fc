--- What `luafx preview -o FILE.html` does: writes the live page, and with --watch keeps it fresh.
local PAGE = require("luafx.preview.live.page.page.html")
local STYLE = require("luafx.preview.live.page.page.css")
local attempt = require("luafx.log.attempt")
local changes = require("luafx.files.changes")
local data = require("luafx.preview.live.data")
local diagnostics = require("luafx.log.diagnostics")
local http = require("luafx.preview.live.http")
local journal = require("luafx.files.journal")
local json = require("luafx.util.json")
local logs = require("luafx.log")
local saving = require("luafx.files.saving")
local servers = require("luafx.core.server")
local system = require("luafx.core.system")
local tracking = require("luafx.script.tracking")
local wording = require("luafx.log.wording")

local live = {}

--- In the order in which they need each other.
-- stylua: ignore
local SCRIPTS = {
  "dom", "packed", "variants", "camera", "meshes", "textures", "renderer", "keys", "values",
  "images", "code", "stage", "page",
}
--- How long the server waits for a request before the files are looked at again.
local TURN_SECONDS = 0.03

--- With no "<" in it, no text of the user's can end the script element that holds it.
---@param value any
---@return string
local function embedded(value)
  return (json.encode(value, { one_line = true }):gsub("<", "\\u003c"))
end

---@param effect string as `embedded` gives it
---@param news table? for a page that is served
---@return string
local function page_of(effect, news)
  local scripts = {}
  for i, name in ipairs(SCRIPTS) do
    scripts[i] = require("luafx.preview.live.page." .. name .. ".js")
  end
  local parts = { effect = effect, news = embedded(news or json.null), style = STYLE }
  parts.script = table.concat(scripts, "\n")
  return (PAGE:gsub("/%*@(%l+)@%*/", parts))
end

--- Builds the effect and saves its page.
---@param options lfx.PreviewOptions
---@param inputs lfx.Answers gets what was read
---@param log lfx.Log
---@return { effect: string, summary: string }?
local function write(options, inputs, log)
  local _ <close> = tracking.start()
  local _ <close> = journal.keep(inputs)
  local gathered = data.gather(options, log)
  if not gathered then return nil end
  local _ <close> = journal.keep(nil)
  local effect, platform = embedded(gathered), gathered.platforms[gathered.drawn + 1]
  local wanted = { { path = options.output, bytes = page_of(effect), role = "the page" } }
  if not (saving.check(wanted, inputs, log) and saving.save(wanted, log)) then return nil end
  local size = wording.counted(#wanted[1].bytes, "byte")
  local summary = ("%s: %s for %s, in %s\n"):format(
    options.output,
    gathered.name,
    platform.name,
    size
  )
  return { effect = effect, summary = summary }
end

---@param options lfx.PreviewOptions
---@param log lfx.Log
---@return string? summary
function live.run(options, log)
  local written = write(options, {}, log)
  return written and written.summary
end

--- What a served page shows beside the last good effect.
---@param log lfx.Log
---@param effect string
---@return { tag: string, messages: table[] }
local function news_of(log, effect)
  local messages = {}
  for i, d in ipairs(log.items) do
    messages[i] = { severity = d.severity or "error", text = diagnostics.format({ d }) }
  end
  local hash = system.hash(system.hash(effect) .. embedded(messages))
  return { tag = ("%016x"):format((string.unpack("<i8", hash))), messages = messages }
end

--- Returns only if it cannot start.
---@param options lfx.PreviewOptions
---@param log lfx.Log
function live.watch(options, log)
  local server <close>, problem = servers.start(options.port or 0)
  if not server then
    local message = ("cannot listen on port %d: %s"):format(options.port or 0, problem)
    return log:error(nil, message, options.port and "name another, or leave --port out")
  end
  io.stdout:write(
    ("open http://127.0.0.1:%d/ and save a shader; Ctrl-C stops\n"):format(server:port())
  )
  local effect, changed = "null", {}
  while true do
    local inputs, own_log = {}, logs.new()
    local written, bug = attempt(own_log, write, options, inputs, own_log)
    if bug then error(bug.traceback, 0) end
    diagnostics.print(own_log, { form = options.diagnostics })
    io.stdout:write(written and written.summary or "the build failed; the page is as it was\n")
    io.stdout:flush()
    effect = written and written.effect or effect
    local news = news_of(own_log, effect)
    local page = page_of(effect, news)
    collectgarbage()
    changed = changes.wait(inputs, changed, nil, function()
      local request = server:next(TURN_SECONDS)
      if request then server:reply(http.answer(request, page, news.tag)) end
    end)
  end
end

return live
