local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local json = require("dkjson")
local slurm = require("spec.support.slurm")
local studio = require("spec.support.studio")
local tables = require("luafx.util.tables")

local PLATFORMS = { "-p", "vulkan", "-p", "gles3" }

local function assert_like_local(at)
  studio.build(at, { platforms = { "vulkan", "gles3" }, cache = false, output = at:path("local") })
  for _, name in ipairs({ "vulkan.fxb", "gles3.fxb" }) do
    assert(at:read("local/" .. name) == at:read("out/" .. name), name .. " differs")
  end
end

local function build(at, ...)
  local result = at:luafx("build", "--json", table.unpack(tables.joined(PLATFORMS, { ... })))
  assert.equal(0, result.status, result.err)
  return (json.decode(result.out))
end

describe("--shard", function()
  it(
    "gives each effect, with all its platforms, to one shard, and the last build only packs",
    function()
      local at <close> = studio.new({}, 7)
      local seen = {}
      for index = 1, 3 do
        local platforms = build(at, "--shard", index .. "/3").platforms
        local names = tables.sorted_keys(platforms.vulkan.effects)
        assert.same(names, tables.sorted_keys(platforms.gles3.effects))
        assert.is_true(#names == 2 or #names == 3)
        seen = tables.joined(seen, names)
      end
      table.sort(seen)
      assert.same({ "a", "b", "c", "d", "e", "f", "g" }, seen)
      assert.is_nil(files.kind(at:path("out")))
      assert.equal(0, build(at).compilations)
      assert_like_local(at)
    end
  )

  it("balances by cost, and a lost shard costs only its own work", function()
    local at <close> = studio.new({}, 5)
    studio.replace(
      at,
      "c.effect",
      "Keys = {",
      "Silence = { 'unread-key' }, Keys = { P = true, Q = true, R = true, S = true, T = true, "
    )
    local cost = build(at, "--shard", "1/2", "--cache", "lost")
    assert.same({ "c" }, tables.sorted_keys(cost.platforms.vulkan.effects))
    build(at, "--shard", "2/2")
    assert.equal(cost.compilations, build(at).compilations)
  end)

  it("may have nothing to do, but needs a cache that it can write", function()
    local at <close> = studio.new({ file = "" }, 1)
    assert.equal(0, build(at, "--shard", "9/9").compilations)
    for _, wrong in ipairs({ { "0/2" }, { "3/2" }, { "2" }, { "1/2", "--no-cache" } }) do
      assert.equal(2, at:luafx("build", "--shard", table.unpack(wrong)).status)
    end
    local result = at:luafx("build", "--shard", "1/1", "--cache", "file/cache")
    assert.equal(1, result.status)
    assert.equal("file/cache: error: cannot write to the cache: not a directory\n", result.err)
  end)
end)

describe("slurm-build #heavy #slow", function()
  it("gives the bytes of a local build, even when a shard dies", function()
    if not slurm.is_installed() then return pending("Slurm is not installed") end
    local cluster <close> = slurm.start()
    local script = folder.quote(files.real_path("tools/glue/slurm-build"))
    local function submit(at)
      local line = "%s timeout 120 %s 3 --time=2 -- --json --depfile out/all.d %s"
      local result =
        at:shell(line:format(cluster.environment, script, table.concat(PLATFORMS, " ")))
      assert.equal(0, result.status, result.err)
      assert_like_local(at)
      return json.decode(result.out).compilations, result.err
    end

    local at <close> = studio.new({}, 6)
    assert.same({ 0, "" }, { submit(at) })
    assert.equal("3\n", at:shell("grep -l '\"compilations\":[1-9]' luafx-shards/* | wc -l").out)

    local doomed <close> = studio.new({}, 6)
    local SUICIDE =
      'if os.getenv("SLURM_ARRAY_TASK_ID") == "2" then os.execute("kill -9 $PPID") end\n'
    studio.replace(doomed, "luafx.lua", "return", SUICIDE .. "return")
    local compilations, said = submit(doomed)
    assert.matches("a shard failed", said)
    assert.equal(build(doomed, "--shard", "2/3", "--cache", "other").compilations, compilations)
  end)

  it("cancels its jobs when it is stopped, and fails if Slurm takes none", function()
    if not slurm.is_installed() then return pending("Slurm is not installed") end
    local cluster <close> = slurm.start()
    local script = folder.quote(files.real_path("tools/glue/slurm-build"))
    local at <close> = studio.new({}, 1)
    local refused = at:shell(cluster.environment .. script .. " 2 --partition=none")
    assert.equal(1, refused.status)
    assert.matches("invalid partition", refused.err:lower())

    local stopped = at:shell(cluster.environment .. script .. [[ 2 --hold >/dev/null & pid=$!
      for _ in $(seq 100); do [ -n "$(squeue -h)" ] && break; sleep 0.1; done
      sleep 0.5; squeue -h -o %T; kill $pid; wait $pid; echo $?; squeue -h -t pending,running]])
    assert.equal("PENDING\n130\n", stopped.out)
    assert.is_nil(files.kind(at:path("out")))
  end)
end)
