--- Draws each effect at its defaults, if the viewer is installed.
local files = require("luafx.core.files")
local logs = require("luafx.log")
local preview = require("luafx.preview")
local viewer = require("luafx.preview.viewer")

local previews = {}

local SIDE = 192
local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

---@param bytes string
---@return string
local function base64(bytes)
  local text = bytes:gsub("..?.?", function(group)
    local bits, digits = (">I3"):unpack(group .. "\0\0"), ""
    for position = 0, #group do
      local digit = (bits >> 18 - 6 * position & 63) + 1
      digits = digits .. DIGITS:sub(digit, digit)
    end
    return digits .. ("="):rep(3 - #group)
  end)
  return text
end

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
