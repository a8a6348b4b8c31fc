--- luafx run tools/lib/write_annotations.lua FOLDER: saves what `luafx init` gives to editors.
local folder = assert(arg[1], "usage: write_annotations.lua FOLDER")
for _, file in ipairs(require("luafx.scaffold.editor").annotations()) do
  assert(require("luafx.core.files").save(folder .. "/" .. file.path, file.text))
end
