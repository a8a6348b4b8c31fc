--- Files and commands for the benchmark, which stops at the first that fails.
local shell = {}

---@param word string
---@return string
function shell.quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

---@param command string
---@return string output without its last newline
function shell.output(command)
  local pipe = assert(io.popen(command))
  local text = pipe:read("a")
  assert(pipe:close(), "failed: " .. command)
  return (text:gsub("\n$", ""))
end

---@param path string
---@return string
function shell.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

---@param path string
---@param text string
function shell.write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
end

--- Makes `folder` exist and be empty.
---@param folder string
function shell.empty_folder(folder)
  shell.output(("rm -rf %s && mkdir -p %s"):format(shell.quote(folder), shell.quote(folder)))
end

---@return integer
function shell.cores()
  return assert(math.tointeger(tonumber(shell.output("nproc"))))
end

return shell
