--- luafx cache [PATH] [--cache DIR] [--cache-limit SIZE] [--clear] [--json]
local build_command = require("luafx.commands.build")
local caches = require("luafx.cache")
local json = require("luafx.util.json")
local projects = require("luafx.project")
local wording = require("luafx.log.wording")

local cache = { summary = "Report on the cache, trim it or clear it." }

---@param command table
function cache.declare(command)
  command
    :argument("path", "A project's folder, or one effect file. By default this folder.")
    :args("?")
  build_command.declare_cache(command)
  command:flag("--clear", "Remove every entry.")
  command:flag("--json", "Print the report as JSON.")
end

---@param args table
---@param log lfx.Log
function cache.run(args, log)
  local root = projects.root_of(args.path or ".", log)
  local store = root and caches.open(root, args, log)
  if not store or log:failed() then return end
  if args.clear then store:clear(log) end
  if args.cache_limit then store:trim() end
  local entries, bytes = store:files()
  if args.json then
    local report = { folder = store.folder, entries = #entries, bytes = bytes, limit = store.limit }
    io.stdout:write(json.encode(report), "\n")
    return
  end
  local held = ("%s in %s"):format(
    wording.counted(bytes, "byte"),
    wording.counted(#entries, "file")
  )
  io.stdout:write(
    ("%s: %s; the limit is %s\n"):format(store.folder, held, wording.grouped(store.limit))
  )
end

return cache
