--- The rows for the live page: from a saved shader until an open page has been sent its variant.
local shell = require("tools.benchmark.shell")

local live = {}

--- Asks as the page does, and prints the median of five saves, and luafx's peak memory in MB.
local CLIENT = [[
import resource, statistics, subprocess, sys, time, urllib.error, urllib.request
luafx, effect, shader = sys.argv[1:]
command = [luafx, "preview", effect, "-o", "page.html", "--watch"]
watch = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
url, times = watch.stdout.readline().split()[1], []
client = urllib.request.build_opener(urllib.request.ProxyHandler({}))

def newer_than(tag):
    while True:
        try:
            headers = {"If-None-Match": tag, "Luafx-Keys": ""}
            with client.open(urllib.request.Request(url, headers=headers)) as reply:
                reply.read()
                return reply.headers["ETag"]
        except urllib.error.HTTPError as error:
            assert error.code == 304
            time.sleep(0.1)

try:
    text = open(shader).read()
    for save in range(1, 6):
        assert watch.stdout.readline().startswith("page.html"), "the build failed"
        tag, started = newer_than(""), time.time()
        edit = "\nvoid main() { unedited(); if (gl_FragCoord.x < -%d.0) discard; }\n" % save
        with open(shader, "w") as file:
            file.write(text.replace("void main(", "void unedited(") + edit)
        newer_than(tag)
        times.append(time.time() - started)
finally:
    watch.kill()
    watch.wait()
print(statistics.median(times), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
]]

---@param name string
---@param is_starter boolean
---@param shader string below the project
---@return bench.Row
local function row_for(name, is_starter, shader)
  ---@param row bench.Row
  ---@param setting bench.Setting
  ---@return bench.Result
  local function measure(row, setting)
    local folder, from = setting.scratch .. "/live", is_starter and "effects" or setting.workloads
    shell.output(
      ("rm -rf %s && cp -rL %s %s"):format(
        shell.quote(folder),
        shell.quote(from),
        shell.quote(folder)
      )
    )
    shell.write(folder .. "/client.py", CLIENT)
    local command = ("cd %s && python3 client.py %s %s.effect %s"):format(
      shell.quote(folder),
      shell.quote(setting.luafx),
      name,
      shader
    )
    local seconds, megabytes = shell.output(command):match("(%S+) (%S+)")
    return {
      row = row,
      luafx = { seconds = assert(tonumber(seconds)), megabytes = assert(tonumber(megabytes)) },
    }
  end
  return { name = "live/" .. name, measure = measure, max_seconds = 1 }
end

---@type bench.Row[]
live.ROWS = {
  row_for("lit", true, "shaders/lit/lit.frag"),
  row_for("gltf_medium", false, "gltf/pbr.frag"),
  row_for("gltf_large", false, "gltf/pbr.frag"),
}

return live
