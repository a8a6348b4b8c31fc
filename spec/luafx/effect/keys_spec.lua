local loading = require("spec.support.loading")
local tables = require("luafx.util.tables")

local fields, refuses, target_of = loading.fields, loading.refuses, loading.target

local function with_domain(key, domain)
  return fields("Keys = { K = " .. key .. " }", {
    ["luafx.lua"] = domain and "{ domains = {\nK = " .. domain .. " } }",
  })
end

local function key_of(key, domain)
  local k = with_domain(key, domain).target.keys[1]
  return { k.kind, k.values, k.built, k.values[k.default] }
end

local function flags(count)
  local list = {}
  for index = 1, count do
    list[index] = ("F%d = false"):format(index)
  end
  return "Keys = { " .. table.concat(list, ", ") .. " },\n"
end

describe("keys", function()
  it("are flags, numbers and choices", function()
    assert.same({ "flag", { false, true }, 2, true }, key_of("true"))
    assert.same({ "number", { 4 }, 1, 4 }, key_of("4"))
    assert.same({ "choice", { false, 1, "X" }, 3, false }, key_of("{ false, 1, 'X' }"))
  end)

  it("refuse lists that are empty, repeat a value or have names", function()
    refuses(with_domain("{}"), "the list for K is empty")
    refuses(with_domain("{ 1, '1' }"), "K has the value 1 twice")
    refuses(with_domain("{ 1, 1.0 }"), "K has the value 1.0 twice")
    refuses(with_domain("{ default = 1 }"), "not a table with names or gaps")
    refuses(fields("Keys = { LUAFX_VERTEX = true }"), "reserved")
  end)

  it("have limits", function()
    assert.equal(512, #target_of(flags(512)).keys)
    refuses(fields(flags(513)), "513 keys, and the limit is 512")
    refuses(with_domain("{ " .. ("1, "):rep(1025) .. "}"), "1025 values, and the limit is 1024")
  end)
end)

describe("a domain", function()
  it("gives a number its values, in the type of its default", function()
    local key = key_of("4", "{ 2 ^ 1, 2 ^ 2, 4 }")
    assert.same({ "number", { 2, 4 }, 2, 4 }, key)
    assert.equal("integer", math.type(key[2][1]))
    assert.equal("float", math.type(key_of("0.5", "{ 1, 0.1 }")[2][1]))
    refuses(with_domain("4", "{ 1.5 }"), "luafx.lua:2:7: error: K takes whole numbers, not 1.5")
    refuses(with_domain("4", "{ false }"), "not false")
    refuses(with_domain("4", "{}"), "is empty")
  end)

  it("narrows a flag or a choice, which keeps its other values as unbuilt", function()
    assert.same({ "flag", { true, false }, 1, true }, key_of("false", "{ true }"))
    assert.same(
      { "choice", { "B", "C", "A" }, 2, "C" },
      key_of("{ 'A', 'B', 'C' }", "{ 'C', 'B' }")
    )
    loading.says(with_domain("{ 1, 2 }", "{ 2, 3 }"), "warning: K cannot be 3", "use 1 or 2")
    refuses(with_domain("true", "{ 0 }"), "error: K cannot be 0", "use false or true")
  end)

  it("may be a function of the effect's and the platform's names", function()
    assert.same({ 1, 6 }, key_of("4", "function(e, p) return { #e, #p } end")[2])
    assert.same({ 4 }, key_of("4", "function() end")[2])
    refuses(with_domain("4", "function() error('no') end"), "luafx.lua:2: error: no\n")
    refuses(with_domain("4", "function() return 3 end"), "must be a list of values, not 3")
  end)

  it("of a platform wins over the project's, and a caller's over both", function()
    local contents = {
      ["luafx.lua"] = "{ domains = { A = { 1 }, B = { 1 }, C = { 1 } }, platforms = { 'p.lua' } }",
      ["p.lua"] = "{ extends = 'vulkan', domains = { B = { 2 }, C = { 2 } } }",
    }
    local how = { options = { domains = { C = { 3 } }, limit = 9 } }
    local target = target_of("Keys = { A = 0, B = 0, C = 0 }", contents, how)
    for index, key in ipairs(target.keys) do
      assert.same({ index }, key.values)
    end
    assert.equal(9, target.limit)
  end)

  it("that matches no key is a warning, when the whole project is in view", function()
    local contents = { ["luafx.lua"] = "{ domains = { LIGTHS = { 1 } } }" }
    local loaded = fields("Keys = { LIGHTS = 1 }", contents)
    loading.says(loaded, "luafx.lua:1:15: warning: the domain LIGTHS matches no key", "'LIGHTS'?")
    assert.is_false(loaded.log:failed())
    assert.equal("", fields("", contents, { path = "x.effect" }).said)
  end)
end)

describe("a function of the keys", function()
  local function cases_of(text)
    return loading.pass(target_of(text)).stages.vertex.defines[1].cases
  end

  it("costs only the keys that it reads", function()
    local expected = {
      { where = { F1 = { 1 } }, value = false },
      { where = { F1 = { 2 }, F9 = { 1 } }, value = "2" },
      { where = { F1 = { 2 }, F9 = { 2 } }, value = "1.5" },
    }
    local define = "Defines = { X = function(k) if k.F1 then return k.F9 and 1.5 or 2 end end }"
    assert.same(expected, cases_of(flags(200) .. define))
  end)

  it("still names a key whose built values make no difference", function()
    local cases = cases_of("Keys = { N = 4 }, Defines = { X = function(k) return k.N + 1 end }")
    assert.same({ { where = { N = { 1 } }, value = "5" } }, cases)
  end)

  it("cannot read a key that does not exist", function()
    local loaded = fields("Keys = { FOG = true }, Constraints = { function(k)\nreturn k.FGO end }")
    refuses(loaded, "x.effect:3: error: there is no key 'FGO'", "did you mean 'FOG'?")
    refuses(fields("Keys = { FOG = true }, Requires = { FOG = 'fog' }"), ":2:43:", "'FOG'?")
    refuses(fields("Keys = { FOG = true }, Exclusive = { { 'FOG', 'X' } }"), "no key 'X'")
  end)

  it("reports an error with the keys under which it happens", function()
    local text = "Keys = { N = { 1, false } }, Defines = { X = function(k) return k.N + 1 end }"
    refuses(fields(text), "x.effect:2: error: attempt to perform arithmetic", "when N=false")
    refuses(fields("Defines = { X = function() return {} end }"), "Defines.X must be")
    refuses(fields("Keys = { N = 0 }, Constraints = { function(k) return k.N end }"), "returns 0")
    refuses(fields(flags(1) .. "Constraints = { function(k) k.F1 = true end }"), "cannot change")
  end)

  it("must depend on the keys alone", function()
    local counting = "function(k) _G.n = (rawget(_G, 'n') or 0) + 1 return k['F' .. n] end"
    refuses(fields(flags(3) .. "Constraints = { " .. counting .. " }"), "acts differently")
  end)

  it("has a limit on its cases #slow", function()
    local all = "Constraints = { function(k) for _ in pairs(k) do end return true end }"
    assert.same({}, target_of(flags(10) .. all).forbidden)
    local many = "Constraints = { function(k) for i = 1, 17 do local _ = k['F' .. i] end end }"
    refuses(fields(flags(17) .. many), "x.effect:3:17: error:", "limit of 65536 cases")
  end)
end)

describe("rules", function()
  local function allows(target, positions)
    for _, where in ipairs(target.forbidden) do
      local matches = true
      for name, list in pairs(where) do
        matches = matches and tables.index_of(list, positions[name]) ~= nil
      end
      if matches then return false end
    end
    for _, rule in ipairs(target.exclusive) do
      local on = 0
      for name, list in pairs(rule.where) do
        on = on + (tables.index_of(list, positions[name]) and 1 or 0)
      end
      if on > 1 then return false end
    end
    return true
  end

  it("count 0 as off, and any other unnamed number as on", function()
    local target = target_of("Keys = { A = true, N = 4 }, Requires = { A = 'N', N = { 'A' } }")
    assert.same({ { 4, 0 }, 1 }, { target.keys[2].values, target.keys[2].built })
    assert.same({ { A = { 2 }, N = { 2 } }, { A = { 1 }, N = { 1, 3 } } }, target.forbidden)
  end)

  it("forbid an unnamed value unless all built ones are allowed", function()
    local target = target_of(
      "Keys = { A = true, N = 1 }, Constraints = { function(k) return k.A or k.N < 2 end }",
      { ["luafx.lua"] = "{ domains = { N = { 1, 2 } } }" }
    )
    assert.is_true(allows(target, { A = 2, N = 3 }))
    assert.is_false(allows(target, { A = 1, N = 3 }))
  end)

  it("forbid an unbuilt value for which a function fails", function()
    local target = target_of(
      "Keys = { N = { 1, false } }, Constraints = { function(k) return k.N > 0 end }",
      { ["luafx.lua"] = "{ domains = { N = { 1 } } }" }
    )
    assert.same({ { N = { 2 } } }, target.forbidden)
  end)

  it("agree with running them on every assignment, for random effects", function()
    math.randomseed(7)
    local names = { "A", "B", "C", "D" }
    local function pick(list)
      return list[math.random(#list)]
    end
    local function condition(depth)
      if depth == 0 then
        return ("k.%s ~= %s"):format(pick(names), pick({ "false", "true", "0", "1", "2" }))
      end
      local pattern = pick({ "(%s and %s)", "(%s or %s)", "(not (%s) or %s)", "((%s) == (%s))" })
      return pattern:format(condition(depth - 1), condition(math.random(0, depth - 1)))
    end
    for _ = 1, 25 do
      local body, needs, needed = condition(3), pick(names), pick(names)
      local target = target_of(
        ([[Keys = { A = true, B = { false, 1, 2 }, C = { 0, 1 }, D = 2 }, Requires = { %s = "%s" },
          Exclusive = { { "A", "C", "D" } }, Constraints = { function(k) return %s end }]]):format(
          needs,
          needed,
          body
        ),
        { ["luafx.lua"] = "{ domains = { B = { 2, false }, D = { 1, 2 } } }" }
      )
      local constraint, k, positions = load("local k = ... return " .. body), {}, {}
      local function on(name)
        return k[name] and k[name] ~= 0 and 1 or 0
      end
      local function check(index)
        local key = target.keys[index]
        if not key then
          local expected = constraint(k)
            and on(needs) <= on(needed)
            and on("A") + on("C") + on("D") < 2
          return assert.equal(expected, allows(target, positions), body)
        end
        for position, value in ipairs(key.values) do
          k[key.name], positions[key.name] = value, position
          check(index + 1)
        end
      end
      check(1)
    end
  end)
end)
