local folder = require("spec.support.folder")
local luafx = require("luafx")
local reports = require("spec.support.reports")

local effect, project_with, report = reports.effect, reports.project, reports.run

--- A stage's code for each variant, as the page joins it.
local function listings(data, stage)
  local codes = {}
  for row in (stage.listings .. ";"):gmatch("(.-);") do
    local parts = {}
    for group in row:gmatch("%d+") do
      for number in data.texts[group + 1]:gmatch("%d+") do
        table.insert(parts, data.texts[number + 1])
      end
    end
    table.insert(codes, table.concat(parts))
  end
  return codes
end

local function names_in(text)
  local names = {}
  for name in text:match("costliest keys are ([^\n]*)"):gmatch("(%S+) %(x") do
    table.insert(names, name)
  end
  return names
end

describe("luafx report", function()
  it("has the sizes of a build, no paths of this machine, and the same bytes each time", function()
    local at <close> = project_with({ ["b.effect"] = effect("FOG = false") })
    local result, page = report(at, at.root, "-p", "vulkan", "-p", "metal")
    local built = luafx.build({ path = at.root, platforms = { "vulkan", "metal" } }).platforms
    for _, platform in ipairs(result.data.platforms) do
      assert.equal(built[platform.name].bytes, platform.bytes)
      assert.equal(10, platform.variants)
    end
    assert.equal(2, #result.data.effects[1].builds)
    assert.is_nil(page:find(at.root, 1, true))
    assert.is_nil(page:find("https?:"))
    assert.equal(page, select(2, report(at, "-p", "vulkan", "-p", "metal")))
  end)

  for _, options in ipairs({ {}, { "-O" } }) do
    it("has the code of the bundle, with SPIR-V as spirv-dis prints it " .. #options, function()
      local at <close> = project_with()
      local arguments = { "-p", "vulkan", "-p", "metal", options[1] }
      assert.equal(0, at:luafx("build", table.unpack(arguments)).status)
      local data = report(at, table.unpack(arguments)).data
      for _, build in ipairs(data.effects[1].builds) do
        local shown = {}
        for _, keys in ipairs({ "", "LIT=1", "LIT=1 N=16", "LIT=1 SOFT=1", "LIT=1 SOFT=1 N=16" }) do
          local line = ('"$LUAFX" show out/%s.fxb a fragment %s'):format(build.platform, keys)
          local filter = build.platform == "vulkan"
            and " | spirv-dis --raw-id --no-header --no-indent"
          table.insert(shown, at:shell(line .. (filter or "")).out)
        end
        local listed = listings(data, build.code.stages[2])
        table.sort(shown)
        table.sort(listed)
        assert.same(shown, listed)
      end
    end)
  end

  it("has the whole source of a stage, in GLSL and in HLSL", function()
    local hlsl = "RWStructuredBuffer<float> x; [numthreads(1, 1, 1)] void main() { x[0] = 1; }"
    local at <close> =
      project_with({ ["b.hlsl"] = hlsl, ["b.effect"] = '{ ComputeShader = "b.hlsl" }' })
    local data, sources = report(at).data, {}
    for i, each in ipairs(data.effects) do
      sources[i] = each.builds[1].code.stages[1].runs:gsub("(%d+),?", function(number)
        return (data.texts[number + 1]:gsub("%s", ""))
      end)
    end
    assert.equal("#version450invec4position;voidmain(){gl_Position=position;}", sources[1])
    assert.equal(hlsl:gsub("%s", "") .. "", sources[2])
  end)

  it("leaves out code that is binary, or that would make the page too large", function()
    local recipe = 'return { extends = "gles3", finish = function(code) return %s end }'
    local at <close> = project_with({
      ["binary.lua"] = recipe:format('"\\0" .. code'),
      ["large.lua"] = recipe:format('code:gsub("\\n", " "):rep(1500000 // #code)'),
    })
    local data = report(at, "-p", "binary.lua", "-p", "large.lua").data
    local builds = data.effects[1].builds
    assert.same({ "", "", "", "", "" }, listings(data, builds[1].code.stages[2]))
    assert.equal(2, #listings(data, builds[2].code.stages[2]))
  end)

  it("has each key's default, and the text of the lines that read it", function()
    local at <close> =
      project_with({ ["a.frag"] = "\u{FEFF}" .. reports.FRAGMENT:gsub("\n", "\r\n") })
    local key = report(at).data.effects[1].explanation.keys[2]
    assert.same({ "N", "1", 9 }, { key.name, key.default, key.readings[1].line })
    assert.equal("for (int i = 0; i < N; i++) color += vec4(0.125)", key.readings[1].text)
  end)

  it("fails as a build does, but still explains an effect that is past its Limit", function()
    local at <close> = project_with({ ["b.effect"] = effect(nil, "Limit = 2") })
    local result = report(at)
    assert.equal(1, result.status)
    assert.matches("^b.effect: error: the effect has 6 variants", result.data.messages)
    assert.equal("LIT", result.data.effects[2].explanation.keys[1].name)
    assert.truthy(result.data.effects[1].builds[1].code)
    assert.equal(1, result.data.platforms[1].broken)
  end)

  -- With 1,000 values, a build stops counting before the end.
  for _, count in ipairs({ 3, 1000 }) do
    it(
      ("ranks keys alike in the error of a Limit and in the chart, with %d values"):format(count),
      function()
        local values = "local n = {} for i = 1, %d do n[i] = i end return { domains = { N = n } }"
        local at <close> = project_with({
          ["a.effect"] = effect(reports.KEYS .. ", FOG = false, DIM = false", "Limit = 2"),
          ["a.frag"] = reports.FRAGMENT:gsub("#ifdef FOG", "#ifdef DIM\ncolor *= 0.5;\n#endif\n%0"),
          ["luafx.lua"] = values:format(count),
        })
        local data, charted = report(at).data, {}
        for i, key in ipairs(data.effects[1].explanation.keys) do
          charted[i] = key.name
        end
        assert.equal("LIT", charted[1])
        assert.same(charted, names_in(data.messages))
        local built = at:luafx("build").err
        if count == 3 then assert.same(charted, names_in(built)) end
        assert.equal(count > 3, built:find("by estimate") ~= nil)
      end
    )
  end

  it("has a picture of each effect that the viewer draws #slow #posix", function()
    local at <close> = folder.new()
    at:luafx("init")
    local drawn =
      at:luafx("preview", "simple.effect", "--size", "192", "--samples", "2", "-o", "a.png")
    assert.equal(0, drawn.status, drawn.err)
    at:luafx("report")
    at:write("encoded", at:read("report.html"):match('"data:image/png;base64,(.-)"'))
    assert.equal(0, at:shell("base64 -d encoded | cmp - a.png").status)
  end)

  it("refuses what is not a bundle to compare with", function()
    local at <close> = project_with()
    local result, page = report(at, "--against", "a.comp")
    assert.equal(1, result.status)
    assert.matches("^a.comp: error: .*PLATFORM.fxb", result.err)
    assert.is_nil(page)
  end)
end)
