--- lua5.4 tools/benchmark/unpack/main.lua NAME PACKAGE FOLDER: takes a workload's shaders out of
--- its unpacked package, and writes them under FOLDER. The module NAME returns a function that
--- gives the texts by file name. It does only what the engine's own loader would do.
local shell = require("tools.benchmark.shell")

local name, package_folder, folder = ...
local texts = require("tools.benchmark.unpack." .. name)(package_folder)
assert(next(texts), "no shaders in " .. package_folder)
shell.empty_folder(folder)
for file, text in pairs(texts) do
  local inner = file:match("^(.*)/")
  if inner then shell.output("mkdir -p " .. shell.quote(folder .. "/" .. inner)) end
  shell.write(folder .. "/" .. file, text)
end
