--- Generated effects with few variants among very many combinations. They show that the cost of
--- finding variants follows the variants. The benchmark times them, and specs may check them.
local shell = require("tools.benchmark.shell")

local cost_cases = {}

---@class bench.CostCase
---@field name string also the effect's name
---@field flags integer it declares F1, F2 and so on, all off by default
---@field variants integer? of the fragment stage; nil where luafx must stop at the limit
---@field globals string? GLSL before main
---@field body string? GLSL inside main

--- Joins copies of `template`, with "@" standing for each number from `first` to `last`.
---@param template string
---@param first integer
---@param last integer
---@param separator string?
---@return string
local function series(template, first, last, separator)
  local parts = {}
  for number = first, last do
    table.insert(parts, (template:gsub("@", number)))
  end
  return table.concat(parts, separator)
end

local TESTED = "#ifdef F@\n  color.x += @.0;\n#endif\n"

---@return string
local function six_conditions()
  local parts = {}
  for group = 1, 6 do
    local condition = series("defined(F@)", group * 10 - 9, group * 10, " || ")
    parts[group] = ("#if %s\n  color.x += %d.0;\n#endif\n"):format(condition, group)
  end
  return table.concat(parts)
end

local INSIDE_UNCALLED = "void inside@() {\n" .. TESTED .. "}\n"
local AROUND_UNCALLED = "#ifdef F@\nfloat around@() { return @.0; }\n#endif\n"
local UNUSED_MACRO = "#ifdef F@\n#define UNUSED@ @.0\n#endif\n"

---@type bench.CostCase[]
cost_cases.ALL = {
  { name = "few_read", flags = 20, variants = 8, body = series(TESTED, 1, 3) },
  {
    name = "nested",
    flags = 2,
    variants = 3,
    body = "#ifdef F1\n  color.x += 1.0;\n" .. series(TESTED, 2, 2) .. "#endif\n",
  },
  { name = "ored", flags = 60, variants = 64, body = six_conditions() },
  {
    name = "dead",
    flags = 30,
    variants = 1,
    globals = series(INSIDE_UNCALLED, 1, 10)
      .. series(AROUND_UNCALLED, 11, 20)
      .. series(UNUSED_MACRO, 21, 30),
  },
  { name = "independent", flags = 60, body = series(TESTED, 1, 60) },
}

local EFFECT = [[
return {
  VertexShader = "%s.vert",
  FragmentShader = "%s.frag",
  Keys = { %s },
}
]]

local FRAGMENT = [[
out vec4 color;
%svoid main() {
  color = vec4(0.0);
%s}
]]

--- Writes the case's effect and shaders into a folder that exists.
---@param case bench.CostCase
---@param folder string
---@return string path of the effect file
function cost_cases.write(case, folder)
  local stem, keys = folder .. "/" .. case.name, series("F@ = false", 1, case.flags, ", ")
  shell.write(stem .. ".vert", "void main() { gl_Position = vec4(0.0); }\n")
  shell.write(stem .. ".frag", FRAGMENT:format(case.globals or "", case.body or ""))
  shell.write(stem .. ".effect", EFFECT:format(case.name, case.name, keys))
  return stem .. ".effect"
end

return cost_cases
