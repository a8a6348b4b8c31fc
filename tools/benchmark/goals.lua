--- The benchmark's rows. A row either builds a workload, perhaps beside a peer, or counts the
--- variants of a generated case. One with no goal is there for information.
local compilers = require("tools.benchmark.compilers")
local cost_cases = require("tools.benchmark.cost_cases")
local drawing = require("tools.benchmark.drawing")
local growth = require("tools.benchmark.growth")
local live = require("tools.benchmark.live")
local studio = require("tools.benchmark.studio")
local windows = require("tools.benchmark.windows")
local workloads = require("tools.benchmark.workloads")

---@class bench.Row
---@field name string
---@field workload string?
---@field platform string? default "vulkan"
---@field optimize boolean? both luafx and the oracle get -O
---@field peer ("oracle"|"everyday")?
---@field against { platform: string?, flags: string? }? the peer is this other build by luafx
---@field size boolean? compares that build's bundle, not its time
---@field serial boolean? the CPU time that only one thread can use; see serial_share.c
---@field runtime ("size"|"lookup"|"copy")? measures the bundle instead; see runtime_costs.c
---@field meshes integer? plans and fills a frame of so many; see mesh_costs.c
---@field case bench.CostCase?
---@field effects integer? builds a generated project of this many; see projects.lua
---@field build ("cold"|"idle"|"edit"|"growth")?
---@field growth integer? a position in growth.ALL
---@field measure (fun(row: bench.Row, setting: bench.Setting): bench.Result)? does it all itself
---@field min_ratio number? the peer's wall time, or size, over luafx's
---@field max_ratio number? luafx's over the peer's
---@field max_megabytes number?
---@field max_seconds number?

---@type bench.Row[]
local rows = {
  { name = "gltf_small/everyday", workload = "gltf_small", peer = "everyday", min_ratio = 50 },
}

for _, goal in ipairs({
  { "gltf_small", "vulkan", 1.5 },
  { "minetest_nodes", "vulkan", 1.5 },
  { "all_in_main", "vulkan", 8 },
  { "hlsl_uber", "vulkan", 8 },
  { "gltf_medium", "vulkan", 10 },
  { "gltf_medium", "gles3", 22 },
  { "gltf_medium", "d3d11", 22 },
  { "gltf_medium", "metal", 15 },
  { "gltf_large", "vulkan", 30 },
  { "babylon/pbr", "vulkan", 20 },
  { "babylon/pbr", "gles3", 20 },
}) do
  local workload, platform, min_ratio = table.unpack(goal)
  table.insert(rows, {
    name = ("%s/%s"):format(workload, platform),
    workload = workload,
    platform = platform,
    peer = "oracle",
    min_ratio = min_ratio,
  })
end

table.insert(rows, {
  name = "gltf_medium/optimized",
  workload = "gltf_medium",
  optimize = true,
  peer = "oracle",
  min_ratio = 5,
})
table.insert(
  rows,
  { name = "gltf_large/serial", workload = "gltf_large", serial = true, max_ratio = 0.1 }
)

for _, platform in ipairs({ "vulkan", "gles3" }) do
  table.insert(rows, {
    name = "babylon/materials/" .. platform,
    workload = "babylon/materials",
    platform = platform,
    against = { platform = platform, flags = "--no-share" },
    min_ratio = 6,
  })
end

-- Each text platform against Vulkan.
for _, workload in ipairs(workloads.ENGINES) do
  for _, measure in ipairs({ "time", "size" }) do
    for _, platform in ipairs({ "gl330", "gles3", "d3d11", "metal" }) do
      table.insert(rows, {
        name = ("text/%s/%s/%s"):format(workload, measure, platform),
        workload = workload,
        platform = platform,
        against = { platform = "vulkan" },
        size = measure == "size",
        max_ratio = measure == "size" and 1.5 or platform == "metal" and 3 or 2,
      })
    end
  end
end

for _, workload in ipairs({ "gltf_medium", "babylon/pbr" }) do
  table.insert(rows, {
    name = ("text/%s/time/webgpu"):format(workload),
    workload = workload,
    platform = "webgpu",
    against = { platform = "vulkan" },
    max_ratio = 3,
  })
end

for _, goal in ipairs({
  { "size", "vulkan", 20 },
  { "size", "gles3", 10 },
  { "size", "metal" },
  { "lookup", "vulkan", 3 },
  { "copy", "vulkan", 1 },
  { "copy", "gles3", 1 },
  { "copy", "metal", 1 },
}) do
  local measure, platform, min_ratio = table.unpack(goal)
  table.insert(rows, {
    name = ("bundle/%s/%s"):format(measure, platform),
    workload = "gltf_medium",
    platform = platform,
    runtime = measure,
    min_ratio = min_ratio,
  })
end

for _, goal in ipairs({
  { 100, "cold" },
  { 100, "idle", 20 },
  { 1000, "cold" },
  { 1000, "idle", 20 },
  { 1000, "edit" },
  { 1000, "growth", 1 },
}) do
  local effects, build, min_ratio = table.unpack(goal)
  local name = ("project/%d/%s"):format(effects, build)
  table.insert(rows, { name = name, effects = effects, build = build, min_ratio = min_ratio })
end

-- The peer is the cost of a mesh in a frame of 1,000.
for _, count in ipairs({ 1000, 10000, 100000 }) do
  table.insert(rows, { name = "meshes/" .. count, meshes = count, min_ratio = 0.8 })
end

for index, way in ipairs(growth.ALL) do
  table.insert(rows, { name = "growth/" .. way.name, growth = index, min_ratio = 0.75 })
end

table.move(compilers.ROWS, 1, #compilers.ROWS, #rows + 1, rows)
table.move(drawing.ROWS, 1, #drawing.ROWS, #rows + 1, rows)
table.move(live.ROWS, 1, #live.ROWS, #rows + 1, rows)
table.move(studio.ROWS, 1, #studio.ROWS, #rows + 1, rows)
table.move(windows.ROWS, 1, #windows.ROWS, #rows + 1, rows)

for _, case in ipairs(cost_cases.ALL) do
  table.insert(rows, { name = "variants/" .. case.name, case = case, max_seconds = 0.5 })
end

return rows
