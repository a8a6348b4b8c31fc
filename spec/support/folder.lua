--- A temporary folder of files, and commands run inside it.
local files = require("luafx.core.files")

local folder = {}
folder.__index = folder

function folder.quote(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

--- `contents` maps paths to text. Hold the result in a <close> variable.
function folder.new(contents)
  local pipe <close> = assert(io.popen("mktemp -d"))
  local self = setmetatable({ root = files.real_path(pipe:read("l")) }, folder)
  for path, text in pairs(contents or {}) do
    self:write(path, text)
  end
  return self
end

function folder:__close()
  os.execute(("rm -rf %s %s"):format(folder.quote(self.root), folder.quote(self.root .. ".err")))
end

function folder:path(path)
  return self.root .. "/" .. path
end

function folder:write(path, text)
  assert(files.save(self:path(path), text))
end

function folder:read(path)
  return (files.read_bytes(self:path(path)))
end

--- Runs a line of shell. Returns { status, out, err }.
function folder:shell(line)
  local errors = self.root .. ".err"
  local command = ("cd %s && (%s) 2>%s"):format(self.quote(self.root), line, self.quote(errors))
  local pipe = assert(io.popen(command))
  local out = pipe:read("a")
  local _, how, code = pipe:close()
  return { status = how == "exit" and code or 128 + code, out = out, err = files.read_bytes(errors) }
end

--- Runs the executable under test with these arguments.
function folder:luafx(...)
  local words = { folder.quote(assert(os.getenv("LUAFX"))) }
  for _, word in ipairs({ ... }) do
    table.insert(words, folder.quote(word))
  end
  return self:shell(table.concat(words, " "))
end

return folder
