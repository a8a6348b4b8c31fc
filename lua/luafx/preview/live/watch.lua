--- What `luafx preview --watch` does: serves the live page, and builds it again at every save.
local attempt = require("luafx.log.attempt")
local changes = require("luafx.files.changes")
local data = require("luafx.preview.live.data")
local diagnostics = require("luafx.log.diagnostics")
local http = require("luafx.preview.live.http")
local live = require("luafx.preview.live")
local logs = require("luafx.log")
local projects = require("luafx.project")
local servers = require("luafx.core.server")
local system = require("luafx.core.system")
local tables = require("luafx.util.tables")

local watch = {}

--- How long the server waits for a request before the files are looked at again.
local TURN_SECONDS = 0.03
--- After a build this slow, the next one starts with the variant that is on the screen.
local SLOW_SECONDS = 0.5
--- An open page asks several times in this time.
local HANDOVER_SECONDS = 0.5

---@class lfx.Served
---@field server lfx.Server
---@field page string
---@field tag string
---@field keys table<string, string>? those of the last page that asked

---@param served lfx.Served
---@param effect string as live.embedded gives it
---@param news table
local function publish(served, effect, news)
  local hash = system.hash(system.hash(effect) .. live.embedded(news))
  served.tag = ("%016x"):format((string.unpack("<i8", hash)))
  served.page = live.page(effect, tables.merged(news, { tag = served.tag }))
end

---@param served lfx.Served
---@return boolean has_sent_page
local function serve(served)
  local request = served.server:next(TURN_SECONDS)
  if not request then return false end
  local reply, keys = http.answer(request, served.page, served.tag)
  served.server:reply(reply)
  served.keys = keys or served.keys
  return reply:find("^HTTP/1.1 200") ~= nil
end

--- Whatever goes wrong here is left for the whole build to report.
---@param served lfx.Served
---@param options lfx.PreviewOptions
local function show_one_variant(served, options)
  local log, narrowed = logs.new(), tables.merged(options, { keys = served.keys, vary = {} })
  narrowed.fixes_keys, served.keys = true, nil
  local gathered, bug = attempt(log, data.gather, narrowed, log)
  if bug then error(bug.traceback, 0) end
  if not gathered then return end
  publish(served, live.embedded(gathered), { messages = {}, is_partial = true })
  local deadline = system.clock() + HANDOVER_SECONDS
  repeat
  until serve(served) or system.clock() > deadline
  serve(served) -- which sends the rest of that reply
end

---@param log lfx.Log
---@return { severity: string, text: string }[]
local function messages_of(log)
  local messages = {}
  for i, d in ipairs(log.items) do
    messages[i] = { severity = d.severity or "error", text = diagnostics.format({ d }) }
  end
  return messages
end

--- Returns only if it cannot start.
---@param options lfx.PreviewOptions
---@param log lfx.Log
function watch.run(options, log)
  if not projects.root_of(options.file, log) then return end
  local server <close>, problem = servers.start(options.port or 0)
  if not server then
    local message = ("cannot listen on port %d: %s"):format(options.port or 0, problem)
    return log:error(nil, message, options.port and "name another, or leave --port out")
  end
  local greeting = "open http://127.0.0.1:%d/ and save a shader; Ctrl-C stops\n"
  io.stdout:write(greeting:format(server:port())):flush()
  local served, effect, changed, seconds = { server = server, page = "", tag = "" }, "null", {}, 0.0
  while true do
    if served.keys and seconds > SLOW_SECONDS then show_one_variant(served, options) end
    local inputs, own_log, started = {}, logs.new(), system.clock()
    local written, bug = attempt(own_log, live.write, options, inputs, own_log)
    if bug then error(bug.traceback, 0) end
    if written then
      effect, seconds = written.effect, system.clock() - started
    end
    publish(served, effect, { messages = messages_of(own_log) })
    diagnostics.print(own_log, { form = options.diagnostics })
    io.stdout
      :write(written and written.summary or "the build failed; the page is as it was\n")
      :flush()
    collectgarbage()
    changed = changes.wait(inputs, changed, nil, function()
      serve(served)
    end)
  end
end

return watch
