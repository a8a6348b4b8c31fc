--- Opens a project.
local files = require("luafx.core.files")
local project = {}

function project.open(path, log)
  path = (path or "."):gsub("(.)/+$", "%1")
  local kind = files.kind(path)
  if not kind then return log:error({ file = path }, "there is no such file or folder") end
  local root = kind == "folder" and path or path:match("^(.*)/") or "."
  local self = files.kind(root .. "/luafx.lua") and dofile(root .. "/luafx.lua") or {}
  self.root, self.output, self.effect_files = root, root .. "/out", {}
  self.platforms, self.slots = self.platforms or { "vulkan" }, self.slots or {}
  for _, name in ipairs(kind == "folder" and files.list(root) or {}) do
    if name:find("%.effect$") then table.insert(self.effect_files, root .. "/" .. name) end
  end
  if kind == "file" then
    self.effect_files, self.output = { path }, self.output .. "/" .. path:match("([^/.]*)[^/]*$")
  end
  table.sort(self.effect_files)
  return self
end

return project
