--- The search, judged by other preprocessors and compilers.
local cpp = require("spec.support.cpp")
local folder = require("spec.support.folder")
local random_shader = require("spec.support.random_shader")
local searching = require("spec.support.searching")
local tables = require("luafx.util.tables")

local tokens = searching.tokens

--- Set LUAFX_SEEDS for a longer run.
local SEEDS = tonumber(os.getenv("LUAFX_SEEDS")) or 25
local UNIVERSE = searching.assignments(random_shader.KEYS)

local function named(values)
  local words = {}
  for name, value in tables.sorted(values) do
    table.insert(words, ("%s=%s"):format(name, value))
  end
  return table.concat(words, " ")
end

local function clean_search(path, options)
  local search, log = searching.file(path, options)
  for _, item in ipairs(log.items) do
    assert(item.severity == "warning", ("%s:%s: %s"):format(item.file, item.line, item.message))
  end
  return search
end

local function count_of(set)
  return #tables.sorted_keys(set)
end

--- Each variant's code, by its number.
local function sources_of(search, shader)
  return setmetatable({}, {
    __index = function(sources, variant)
      sources[variant] = search:source(shader, variant)
      return sources[variant]
    end,
  })
end

--- A function from key values to the code that the shader's diagram picks.
local function picker(search, shader)
  local sources = sources_of(search, shader)
  return function(values)
    return sources[search.job:at(shader.diagram, searching.positions(search, values))]
  end
end

--- Compiles texts in one run of glslc, which must accept them all.
local function assert_compile(texts, extension, flags)
  local scratch <close> = folder.new()
  for i, text in ipairs(texts) do
    scratch:write(("%d.%s"):format(i, extension), text)
  end
  local result = scratch:shell(("glslc %s -c *.%s"):format(flags or "", extension))
  assert.equal(0, result.status, result.err)
end

describe("on random shaders", function()
  local function with_shader(files, fields)
    files["luafx.lua"] = "return { domains = { N = { 1, 2, 5 } } }"
    return searching.project(files, random_shader.FIELDS .. (fields or ""))
  end

  for _, kind in ipairs({ "valid", "tangled" }) do
    it(("the variants of %s ones are cpp's distinct texts"):format(kind), function()
      local variants = 0
      for seed = 1, SEEDS do
        local project <close> = with_shader(random_shader[kind](seed))
        local search = clean_search(project:path("a.effect"), { keep_dead_code = true })
        local pick, distinct = picker(search, search.shaders[1]), {}
        for i, text in ipairs(cpp.texts(project:path("a.comp"), UNIVERSE)) do
          assert.equal(tokens(text), tokens(pick(UNIVERSE[i])), seed .. ": " .. named(UNIVERSE[i]))
          distinct[tokens(text)] = true
        end
        assert.equal(count_of(distinct), search.shaders[1].count, "seed " .. seed)
        variants = variants + search.shaders[1].count
      end
      assert.is_true(variants > 5 * SEEDS)
    end)
  end

  it("dropping dead code keeps a part of the text that still compiles", function()
    local samples, dropped = {}, 0
    for seed = 1, SEEDS do
      local project <close> = with_shader(random_shader.valid(seed))
      local search = clean_search(project:path("a.effect"))
      local shader = search.shaders[1]
      local pick, distinct = picker(search, shader), {}
      for i, text in ipairs(cpp.texts(project:path("a.comp"), UNIVERSE)) do
        local live = pick(UNIVERSE[i])
        assert(searching.is_subsequence(live, text), seed .. ": " .. named(UNIVERSE[i]))
        assert.equal(search.job:source(1, searching.positions(search, UNIVERSE[i])), live)
        assert.is_nil(live:find("dead") or live:find("forked") or live:find("unused"))
        dropped = dropped + (text:find("dead") and 1 or 0)
        if not distinct[live] then table.insert(samples, live) end
        distinct[live] = true
      end
      assert.equal(count_of(distinct), shader.count, "seed " .. seed)
    end
    assert.is_true(dropped > 0)
    assert_compile(samples, "comp")
  end)

  it("damage gives variants or errors with a place, and nothing worse", function()
    local SCRAPS =
      { "", "(", ")", "{", "}", ",", ";", "#", "##", "\n", "\\", '"', "/*", " defined " }
    local refused = 0
    for seed = 1, 4 * SEEDS do
      local files = random_shader[seed % 2 == 0 and "valid" or "tangled"](seed)
      for cut = 1, 3 do
        local text, dice = files["a.comp"], (seed * 3 + cut) * 0x9E3779B97F4A7C15 >> 20
        local at, scrap = dice % #text, SCRAPS[(dice >> 16) % #SCRAPS + 1]
        files["a.comp"] = text:sub(1, at) .. scrap .. text:sub(at + 2)
      end
      local search, diagnostics = searching.run(files, random_shader.FIELDS)
      local shader = search.shaders[1]
      for variant = 1, shader.count do
        assert.matches("^#version 450\n", search:source(shader, variant))
      end
      assert.is_string(diagnostics[1] and diagnostics[1].file or search:source(shader, 1))
      refused = refused + (search.failed and 1 or 0)
    end
    assert.is_true(refused > SEEDS)
  end)

  local NARROWINGS = {
    { N = { 1, 2 } },
    { N = { 2 }, A = { false } },
    { N = { 5, 1 }, M = { "HIGH", false }, C = { false } },
    { N = { 1, 2, 5 }, M = { "LOW" }, A = { true } },
  }
  local RULES = {
    { fields = "", forbids = function() end },
    {
      fields = 'Requires = { B = "A" }',
      forbids = function(k)
        return k.B and not k.A
      end,
    },
    {
      fields = 'Constraints = { function(k) return not (k.B and k.M == "HIGH") end }',
      forbids = function(k)
        return k.B and k.M == "HIGH"
      end,
    },
  }

  local function reads_outside(domains, values, read)
    for _, name in ipairs(read) do
      if domains[name] and not tables.index_of(domains[name], values[name]) then return true end
    end
  end

  local function agrees_with_any(others, values, read)
    for other in pairs(others) do
      local agrees = true
      for _, name in ipairs(read) do
        agrees = agrees and other[name] == values[name]
      end
      if agrees then return true end
    end
  end

  it("the runtime gives cpp's text or an honest miss, under domains and constraints", function()
    local unbuilt_hits, misses = 0, 0
    for seed = 1, SEEDS do
      local domains, rule = NARROWINGS[seed % #NARROWINGS + 1], RULES[seed % #RULES + 1]
      local make = seed % 5 < 2 and random_shader.valid or random_shader.tangled
      local project <close> = with_shader(make(seed), rule.fields)
      local path = project:path("a.effect")
      local whole =
        searching.bundle(clean_search(path, { domains = domains, keep_dead_code = true }))
      local live = searching.bundle(clean_search(path, { domains = domains }))
      local unrestricted <close> = with_shader(make(seed))
      local wide = clean_search(unrestricted:path("a.effect"))
      local pick = picker(wide, wide.shaders[1])

      local built = {}
      for _, values in ipairs(UNIVERSE) do
        built[values] = not rule.forbids(values) or nil
        for name, domain in pairs(domains) do
          if not tables.index_of(domain, values[name]) then built[values] = nil end
        end
      end

      for i, text in ipairs(cpp.texts(project:path("a.comp"), UNIVERSE)) do
        local values = UNIVERSE[i]
        local context = seed .. ": " .. named(values)
        local read = wide:keys_read_at(wide.shaders[1], searching.positions(wide, values))
        local hit = whole:lookup("a", "compute", values)
        local live_hit = live:lookup("a", "compute", values)
        if hit then assert.equal(tokens(text), tokens(hit.code), context) end
        if live_hit then assert.equal(pick(values), live_hit.code, context) end
        if rule.forbids(values) or reads_outside(domains, values, read) then
          assert(not (hit or live_hit), context)
          misses = misses + 1
        elseif agrees_with_any(built, values, read) then
          assert(hit and live_hit, context)
          unbuilt_hits = unbuilt_hits + (built[values] and 0 or 1)
        end
      end
    end
    assert.is_true(misses > 0 and unbuilt_hits > 0)
  end)
end)

describe("on the real shaders #workloads", function()
  local WORKLOADS = {
    { name = "gltf_small", combinations = 384, texts = { 6, 60 }, variants = { 6, 48 } },
    {
      name = "gltf_medium",
      combinations = 1769472,
      texts = { 264, 1260 },
      variants = { 51, 1008 },
    },
    {
      name = "gltf_large",
      combinations = 339738624,
      texts = { 4224, 11340 },
      variants = { 340, 9072 },
    },
    { name = "minetest_nodes", combinations = 18432, texts = { 8, 104 }, variants = { 8, 104 } },
  }
  local SAMPLES = 24

  local function search_of(workload, options)
    return clean_search(
      ("%s/%s.effect"):format(os.getenv("LUAFX_WORKLOADS"), workload.name),
      options
    )
  end

  --- All assignments if they are few, else a sample.
  local function assignments_of(search)
    if search.combinations < 1000 then return searching.assignments(search.target.keys) end
    local list = {}
    for seed = 1, SAMPLES do
      list[seed] = search:values(search.job:sample(search.allowed, seed))
    end
    return list
  end

  local function cpp_texts(search, shader, assignments)
    local stage, constants, all = search.target.techniques[1].passes[1].stages[shader.stage], {}, {}
    for _, define in ipairs(stage.defines) do
      constants[define.name] = define.cases[1].value
    end
    for i, values in ipairs(assignments) do
      all[i] = tables.merged(values, constants)
    end
    return cpp.texts(assert(require("luafx.core.files").real_path(stage.file)), all)
  end

  for _, workload in ipairs(WORKLOADS) do
    it(workload.name .. " has the known counts", function()
      local whole, live =
        search_of(workload, { keep_dead_code = true, limit = 20000 }), search_of(workload)
      assert.equal(workload.combinations, live.combinations)
      assert.same(workload.texts, { whole.shaders[1].count, whole.shaders[2].count })
      assert.same(workload.variants, { live.shaders[1].count, live.shaders[2].count })
    end)

    it(workload.name .. " has cpp's texts, and live code that compiles #slow", function()
      local whole, live =
        search_of(workload, { keep_dead_code = true, limit = 20000 }), search_of(workload)
      local assignments = assignments_of(whole)
      for number, shader in ipairs(whole.shaders) do
        local pick_whole, pick_live = picker(whole, shader), picker(live, live.shaders[number])
        local distinct = {}
        for i, text in ipairs(cpp_texts(whole, shader, assignments)) do
          local values = assignments[i]
          assert(tokens(text) == tokens(pick_whole(values)), named(values))
          local code = pick_live(values)
          assert(distinct[code] or searching.is_subsequence(code, text), named(values))
          distinct[code] = true
        end
        local flags = "--target-env=opengl -fauto-map-locations -fauto-bind-uniforms"
        assert_compile(tables.sorted_keys(distinct), shader.stage:sub(1, 4), flags)
      end
    end)
  end

  it("the runtime gives cpp's text for every request of gltf_small, or a miss #slow", function()
    local domains = { LIGHT_COUNT = { 4, 16 }, HAS_CLEARCOAT_MAP = { false } }
    local search = search_of(WORKLOADS[1], { keep_dead_code = true, domains = domains })
    local bundle, assignments = searching.bundle(search), assignments_of(search_of(WORKLOADS[1]))
    for _, shader in ipairs(search.shaders) do
      for i, text in ipairs(cpp_texts(search, shader, assignments)) do
        local k = assignments[i]
        local hit = bundle:lookup("gltf_small", shader.stage, k)
        local is_built = k.LIGHT_COUNT ~= 64 and not k.HAS_CLEARCOAT_MAP
        local is_unread = shader.stage == "vertex" or not (k.USE_PUNCTUAL or k.HAS_CLEARCOAT_MAP)
        assert(hit or not (is_built or is_unread), named(k))
        assert(not hit or tokens(hit.code) == tokens(text), named(k))
      end
    end
  end)
end)

describe("GLSL's own macros", function()
  local NAMES = "GL_ES GL_FRAGMENT_PRECISION_HIGH GL_core_profile GL_compatibility_profile"
  local VERSIONS =
    "100,300 es,310 es,320 es,110,120,130,140,150,330,330 core,400 compatibility,450,460"

  for version in VERSIONS:gmatch("[^,]+") do
    it("are glslang's in version " .. version, function()
      local source = ("#version %s\nvoid main() { __VERSION__ %s __LINE__\n"):format(version, NAMES)
        .. "#line 70 3\n__LINE__\n__LINE__ }\n"
      local scratch <close> = folder.new({ ["a.frag"] = source })
      local result = scratch:shell("glslangValidator -E a.frag")
      assert.equal(0, result.status, result.out .. result.err)
      assert.equal(tokens(result.out), tokens(searching.source((searching.run(source)))))
    end)
  end
end)
