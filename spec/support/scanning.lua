--- What the preprocessor makes of small shaders.
local assert = require("luassert")
local searching = require("spec.support.searching")

local scanning = {}

--- The tokens of main's body, for some directives and a body.
function scanning.body_of(files, fields, values)
  local search, diagnostics = searching.run(files, fields)
  assert.same({}, diagnostics)
  return searching.tokens(searching.source(search, values)):match("main %( %) { ?(.-) ?}$")
end

function scanning.expanded(directives, body, fields, values)
  return scanning.body_of(("%s\nvoid main() {\n%s\n}"):format(directives, body), fields, values)
end

function scanning.holds(condition, directives)
  return scanning.expanded(directives or "", ("#if %s\nyes\n#endif"):format(condition)) == "yes"
end

--- The only diagnostic of a project.
function scanning.fault(files, fields)
  local search, diagnostics = searching.run(files, fields)
  assert.equal(1, #diagnostics, diagnostics[2] and diagnostics[2].message)
  assert.equal(diagnostics[1].severity == "error", search.failed or false)
  return diagnostics[1]
end

function scanning.summary(diagnostic)
  return ("%s:%s: %s"):format(diagnostic.file, diagnostic.line, diagnostic.message)
end

return scanning
