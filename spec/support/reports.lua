--- A small project for the specs of `luafx report`.
local folder = require("spec.support.folder")
local json = require("dkjson")
local tables = require("luafx.util.tables")

local reports = { KEYS = "LIT = false, SOFT = false, N = 1" }

reports.VERTEX = [[
in vec4 position;
void main() {
  gl_Position = position;
#ifdef FOG
  gl_Position.z += 0.5;
#endif
}
]]

reports.FRAGMENT = [[
uniform vec4 tint = vec4(1.0);
out vec4 color;
// </script><img src=x onerror=alert(1)>
#pragma note </script><img src=x onerror=alert(1)>
float fog() { return 0.25; }
void main() {
  color = vec4(0.0);
#ifdef LIT // </script><img src=x onerror=alert(1)>
  for (int i = 0; i < N; i++) color += vec4(0.125)
#  ifdef SOFT
    * tint.x
#  endif
  ;
#endif
#ifdef FOG
  color.a += fog();
#endif
}
]]

function reports.effect(keys, more)
  local text = '{ VertexShader = "a.vert", FragmentShader = "a.frag", Keys = { %s }, %s }'
  return text:format(keys or reports.KEYS, more or "")
end

--- Its effect "a" has one vertex and five fragment variants.
function reports.project(contents)
  return folder.new(tables.merged({
    ["a.vert"] = reports.VERTEX,
    ["a.frag"] = reports.FRAGMENT,
    ["a.effect"] = reports.effect(),
    ["luafx.lua"] = 'return { clip_space = "opengl", domains = { N = { 1, 16 } } }',
  }, contents))
end

--- The result of the command, with the page's `data`, and the page.
function reports.run(at, ...)
  local result = at:luafx("report", "--no-previews", ...)
  local page = at:read("report.html")
  result.data = page and json.decode(page:match('id="data">(.-)</script>'))
  return result, page
end

return reports
