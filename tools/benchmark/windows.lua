--- The zip for Windows under wine, beside the Linux build. tools/package --windows makes the zip.
local shell = require("tools.benchmark.shell")
local timing = require("tools.benchmark.timing")
local workloads = require("tools.benchmark.workloads")

local windows = {}

local ZIPS = "build/packages/luafx-*-windows-x86_64.zip"

---@param executable string
---@return string?
local function sources_of(executable)
  return shell.read(executable):match("luafx sources (%x+)")
end

--- wine's own start-up is the time of a program that does nothing.
---@param row bench.Row
---@param setting bench.Setting
---@return bench.Result
local function measure(row, setting)
  local folder, root = setting.scratch, shell.output("pwd")
  local zip = shell.output(("ls -t %s 2>/dev/null | head -n 1"):format(ZIPS))
  if zip == "" then
    return { row = row, luafx = {}, skipped = "run tools/package --windows first" }
  end
  shell.output(
    ("unzip -qj %s '*/bin/luafx.exe' -d %s"):format(shell.quote(zip), shell.quote(folder))
  )
  if sources_of(folder .. "/luafx.exe") ~= sources_of(setting.luafx) then
    return { row = row, luafx = {}, skipped = "the zip is stale; run tools/package --windows" }
  end
  shell.write(folder .. "/empty.c", "int main(void) { return 0; }\n")
  shell.output(
    ("cd %s && x86_64-w64-mingw32-gcc-posix empty.c -o empty.exe"):format(shell.quote(folder))
  )
  shell.output("tools/windows/wine " .. shell.quote(folder .. "/empty.exe"))

  local wine = ("WINEDEBUG=-all WINEPREFIX=%s DISPLAY= exec wine "):format(
    shell.quote(root .. "/build/wine")
  )
  local effect = shell.quote(workloads.get(setting.workloads, row.workload).path)
  local function build(program, output)
    local command = ("%s build %s -p %s --no-cache -o %s"):format(
      program,
      effect,
      row.platform,
      output
    )
    return timing.measure({ folder = folder, command = command, reset = "rm -rf " .. output })
  end
  local own, peer =
    build(wine .. "luafx.exe", "windows"), build("exec " .. shell.quote(setting.luafx), "linux")
  own.seconds = own.seconds
    - timing.measure({ folder = folder, command = wine .. "empty.exe" }).seconds
  shell.output(("cd %s && diff -r windows linux"):format(shell.quote(folder)))
  return { row = row, luafx = own, peer = peer }
end

---@type bench.Row[]
windows.ROWS = {}
for index, platform in ipairs({ "vulkan", "d3d11" }) do
  windows.ROWS[index] = {
    name = "windows/gltf_medium/" .. platform,
    workload = "gltf_medium",
    platform = platform,
    measure = measure,
    max_ratio = 1.5,
  }
end

return windows
