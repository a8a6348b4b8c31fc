--- What `luafx preview` does: builds a bundle, and has the viewer draw from it.
local files = require("luafx.core.files")
local jobs = require("luafx.preview.job")
local journal = require("luafx.files.journal")
local paths = require("luafx.util.paths")
local report = require("luafx.preview.report")
local saving = require("luafx.files.saving")
local tables = require("luafx.util.tables")
local viewer = require("luafx.preview.viewer")
local wording = require("luafx.log.wording")

local preview = {}

local MOST_PIXELS = 1 << 26

---@class lfx.PreviewOptions
---@field file string an effect, or a set-up
---@field output string
---@field platform string of a picture
---@field platforms string[] of a page
---@field keys table<string, string>
---@field variables table<string, number[]>
---@field textures table<string, string>
---@field include_dirs string[]?
---@field lacks string[]
---@field vary string[]
---@field sheet boolean?
---@field columns integer?
---@field size integer[]?
---@field samples integer?
---@field mesh string?
---@field vertices integer?
---@field background number[]?
---@field validate boolean?
---@field no_gpu boolean?
---@field port integer?
---@field fixes_keys boolean? builds one variant for a page
---@field diagnostics ("text"|"json"|"msvc")?

---@param options lfx.PreviewOptions
---@param log lfx.Log
---@return string? summary
function preview.run(options, log)
  for _, path in tables.sorted(options.textures) do
    if files.kind(path) ~= "file" then
      log:error(nil, ("there is no file '%s'"):format(path), paths.help(path, { "." }))
    end
  end
  local subject = jobs.subject(options, log)
  local executable = subject and viewer.find(log)
  local scratch <close> = executable and viewer.scratch(log)
  if not (subject and executable and scratch) then return nil end
  local job, is_complete = jobs.make(subject, options, scratch.path, log)
  if not job then return nil end
  if job.width * job.height * job.samples ^ 2 * #job.cells > MOST_PIXELS then
    return log:error(nil, "that is too many pixels to draw", "lower --size or --samples")
  end

  local module = subject.setup and "viewer.renderer" or "viewer.preview"
  local script = ("require(%q).run(%s)"):format(module, viewer.source_of(job))
  local output = viewer.run(executable, script, scratch.path, log)
  if not output then return nil end
  local picture = assert(files.read_bytes(job.output))
  local wanted, read = { { path = options.output, bytes = picture, role = "the picture" } }, {}
  for _, path in pairs(options.textures) do
    journal.expect(read, path, "")
  end
  if not (saving.check(wanted, read, log) and saving.save(wanted, log)) then return nil end

  local said, count =
    report.parse(output), options.sheet and wording.counted(#job.cells, "variant") or nil
  if not subject.setup then
    report.warn_of_unused(
      said,
      tables.merged(options.variables, options.textures),
      subject.target,
      log
    )
  end
  if not is_complete then
    count = count .. " of many, to show each value once; --vary picks the keys"
  end
  return report.text(said, subject, options.output, count)
end

return preview
