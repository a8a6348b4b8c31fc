--- What `luafx preview -o FILE.html` does: writes the live page.
local CONTROLS_STYLE = require("luafx.preview.live.page.controls.css")
local PAGE = require("luafx.preview.live.page.page.html")
local STYLE = require("luafx.preview.live.page.page.css")
local data = require("luafx.preview.live.data")
local journal = require("luafx.files.journal")
local json = require("luafx.util.json")
local saving = require("luafx.files.saving")
local tracking = require("luafx.script.tracking")
local wording = require("luafx.log.wording")

local live = {}

--- In the order in which they need each other.
-- stylua: ignore
local SCRIPTS = {
  "dom", "packed", "variants", "camera", "meshes", "textures", "renderer", "keys", "values",
  "images", "code", "stage", "page",
}

--- With no "<" in it, no text of the user's can end the script element that holds it.
---@param value any
---@return string
function live.embedded(value)
  return (json.encode(value, { one_line = true }):gsub("<", "\\u003c"))
end

---@param effect string as `embedded` gives it
---@param news table? for a page that is served
---@return string
function live.page(effect, news)
  local scripts = {}
  for i, name in ipairs(SCRIPTS) do
    scripts[i] = require("luafx.preview.live.page." .. name .. ".js")
  end
  local parts = { effect = effect, news = live.embedded(news or json.null) }
  parts.style = CONTROLS_STYLE .. STYLE
  parts.script = table.concat(scripts, "\n")
  return (PAGE:gsub("/%*@(%l+)@%*/", parts))
end

--- Builds the effect and saves its page.
---@param options lfx.PreviewOptions
---@param inputs lfx.Answers gets what was read
---@param log lfx.Log
---@return { effect: string, summary: string }?
function live.write(options, inputs, log)
  local _ <close> = tracking.start()
  local _ <close> = journal.keep(inputs)
  local gathered = data.gather(options, log)
  if not gathered then return nil end
  local _ <close> = journal.keep(nil)
  local effect, platform = live.embedded(gathered), gathered.platforms[gathered.drawn + 1]
  local wanted = { { path = options.output, bytes = live.page(effect), role = "the page" } }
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
  local written = live.write(options, {}, log)
  return written and written.summary
end

return live
