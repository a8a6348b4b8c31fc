--- Draws each effect at its defaults, if the viewer is installed.
local base64 = require("luafx.util.base64")
local files = require("luafx.core.files")
local logs = require("luafx.log")
local preview = require("luafx.preview")
local viewer = require("luafx.preview.viewer")

local previews = {}

local SIDE = 192

--- An effect that cannot be drawn has no picture; `luafx preview` says why.
---@param effects lfx.ReportedEffect[]
---@param include_dirs string[]?
function previews.add(effects, include_dirs)
  local scratch <close> = viewer.find(logs.new()) and viewer.scratch(logs.new()) or nil
  if not scratch then return end
  for _, effect in ipairs(effects) do
    local options = { keys = {}, variables = {}, textures = {}, lacks = {}, vary = {} }
    local whole = effect.explanation
    options.file, options.platform = whole and whole.bytes and whole.file, "vulkan"
    options.include_dirs = include_dirs
    options.output, options.size, options.samples = scratch.path .. "/a.png", { SIDE, SIDE }, 2
    if options.file and preview.run(options, logs.new()) then
      effect.preview = "data:image/png;base64," .. base64(assert(files.read_bytes(options.output)))
    end
  end
end

return previews
