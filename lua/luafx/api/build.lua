--- luafx.build: what `luafx build` does.
local logs = require("luafx.log")
local pipeline = require("luafx.pipeline")
local schema = require("luafx.schema")
local spot = require("luafx.script.spot")
local summary = require("luafx.pipeline.summary")
local types = require("luafx.schema.types")

local field = types.field

local OPTIONS = types.record("lfx.BuildCall", {
  field("path", types.text, "A project's folder, or one effect file. Default: this folder."),
  field("platforms", types.list(types.text, "a list of names"), "Default: the project's."),
  field("include_dirs", types.paths, "As -I."),
  field("output", types.text, "The output folder."),
  field("jobs", types.integer(1, 1 << 16), "How many threads. Default: one a core."),
  field("optimize", types.boolean, "As -O."),
  field("share", types.boolean, "false is --no-share."),
  field(
    "set",
    types.map(types.name, types.either(types.boolean, types.number, types.text, types.values)),
    "As --set."
  ),
  field("cache", types.either(types.text, types.none), "The cache's folder; false is --no-cache."),
  field("cache_limit", types.integer(0, math.maxinteger), "In bytes."),
  field("depfile", types.text, "As --depfile."),
  field("depfile_format", types.enum({ "make", "msbuild" }), "As --depfile-format."),
  field("stamp", types.text, "As --stamp."),
  field("header", types.text, "As --header."),
  field("werror", types.boolean, "As --werror."),
})

---@param options lfx.BuildOptions?
---@return table? summary as `luafx build --json` prints it
---@return lfx.Diagnostic[] diagnostics only warnings, if there is a summary
return function(options)
  local log = logs.new()
  local checked = schema.check(OPTIONS, options or {}, spot.root(), log) --[[@as lfx.Entry]]
  local result = not log:failed() and pipeline.run(checked.value, log)
  return result and summary.data(result) or nil, log.items
end
