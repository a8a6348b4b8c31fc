--- Programs that luafx did not write, which say whether its text is valid.
--- A program is { vertex = text, fragment = text }, or { compute = text }.
local chromium = require("spec.support.chromium")
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local json = require("luafx.util.json")
local msl_layout = require("spec.support.msl_layout")

local judges = {}

local HERE = assert(files.real_path("spec/judges"))
local STAGES = { "vertex", "fragment", "compute" }
local ENDINGS = { vertex = "vert", fragment = "frag", compute = "comp" }
local NO_CONTEXT = 77

--- Why the latest judge that gave nil could not run.
judges.absence = nil

local function has(program)
  local is_found = os.execute("command -v " .. program .. " >/dev/null")
  if not is_found then judges.absence = program .. " is not installed" end
  return is_found
end

--- What a judge that failed has said. One that crashes or says nothing has not judged.
local function complaint_of(result)
  local said = result.out .. result.err
  if result.status > 125 or said == "" then
    error(("the judge ended with status %d: %s"):format(result.status, said))
  end
  return said
end

--- Writes each distinct text once. Returns the paths by stage, and each program's paths.
local function write_all(scratch, programs, adapt)
  local by_stage, paths, known = { vertex = {}, fragment = {}, compute = {} }, {}, {}
  for index, program in ipairs(programs) do
    paths[index] = {}
    for _, stage in ipairs(STAGES) do
      local text = program[stage]
      if text and not known[text] then
        known[text] = ("%d.%s"):format(index, ENDINGS[stage])
        scratch:write(
          known[text],
          adapt and adapt(text, program.resources and program.resources[stage]) or text
        )
        table.insert(by_stage[stage], known[text])
      end
      paths[index][stage] = known[text]
    end
  end
  return by_stage, paths
end

--- Runs `command(stage)` on each text. Returns "" if all pass, else the first complaint.
local function run_on_each(programs, command, adapt)
  local scratch <close> = folder.new({ ["simd/simd.h"] = "" })
  local by_stage = write_all(scratch, programs, adapt)
  for _, stage in ipairs(STAGES) do
    for _, path in ipairs(by_stage[stage]) do
      local result = scratch:shell(command(stage) .. " " .. path)
      if result.status ~= 0 then return complaint_of(result) .. scratch:read(path) end
    end
  end
  return ""
end

function judges.glslang(programs)
  local scratch <close> = folder.new()
  local by_stage = write_all(scratch, programs)
  local words = { "glslangValidator" }
  for _, stage in ipairs(STAGES) do
    table.insert(words, table.concat(by_stage[stage], " "))
  end
  local result = scratch:shell(table.concat(words, " "))
  return result.status == 0 and "" or complaint_of(result)
end

function judges.spirv(programs)
  return run_on_each(programs, function()
    return "spirv-val --target-env vulkan1.0"
  end)
end

function judges.hlsl(programs)
  return run_on_each(programs, function()
    return "glslangValidator -D -V -e main -o out.spv"
  end)
end

--- glslang's own reflection of HLSL, which lays out a cbuffer by Direct3D's rules.
function judges.hlsl_offsets(text)
  local scratch <close> = folder.new({ ["a.frag"] = text })
  local listing =
    scratch:shell("glslangValidator -D -V -e main -o out.spv -q --hlsl-offsets a.frag")
  assert(listing.status == 0, listing.out .. listing.err)
  local offsets = {}
  for name, offset in listing.out:gmatch("\n([^\n:]+): offset (%d+)") do
    offsets[name] = tonumber(offset)
  end
  return offsets
end

--- The judges below return nil if they cannot run here.
function judges.msl(programs)
  if not has("clang++") then return nil end
  local command = "clang++ -x c++ -std=c++14 -fsyntax-only -w -I . -I " .. folder.quote(HERE)
  return run_on_each(programs, function()
    return command
  end, function(text, resources)
    text = text .. msl_layout.assertions(text, resources or {})
    -- Its operators differ only in their address spaces.
    local array = "struct spvUnsafeArray { T elements[Num]; T &operator[](size_t) const; };"
    text = text:gsub("struct spvUnsafeArray\n{.-\n};", array)
    for _, scalar in ipairs({ "float", "half", "int", "uint", "bool", "short" }) do
      text = text:gsub("%f[%w_](" .. scalar .. "%d[x%d]*)%(", "construct<%1>(")
    end
    text = text:gsub(" %[%[function_constant%(%d+%)%]%]", " = {}")
    -- Metal has no double, so a number with a point is a float there.
    text = text:gsub("%f[%w_]%d+%.%d+%f[^%w_]", "%0f"):gsub("%f[%w_]%d[%d.]*e[+-]%d+", "%0f")
    return text
  end)
end

function judges.cg(programs)
  if not has("cgc") then return nil end
  return run_on_each(programs, function(stage)
    return "cgc -quiet -o out.txt -profile " .. (stage == "vertex" and "vp40" or "fp40")
  end)
end

local gl_judge

--- Built once for each run.
local function gl_program()
  if not gl_judge then
    local home = folder.new()
    gl_judge = setmetatable({ path = home:path("gl") }, {
      __gc = function()
        home:__close()
      end,
    })
    local built = home:shell(("cc -o gl %s -lepoxy"):format(folder.quote(HERE .. "/gl.c")))
    assert(built.status == 0, built.err)
  end
  return gl_judge.path
end

local function run_gl(api, scratch, script)
  scratch:write("script", table.concat(script, "\n") .. "\n")
  local command = "MESA_SHADER_CACHE_DISABLE=true %s %s <script"
  local result = scratch:shell(command:format(folder.quote(gl_program()), api))
  if result.status == NO_CONTEXT then
    judges.absence = "Mesa cannot draw here"
    return nil
  end
  assert(result.status == 0, result.err)
  local lines = {}
  for line in result.out:gmatch("(.-)\n") do
    table.insert(lines, line)
  end
  assert(#lines == #script, result.out)
  return lines
end

function judges.mesa(api, programs)
  local scratch <close> = folder.new()
  local script = {}
  for index, paths in ipairs(select(2, write_all(scratch, programs))) do
    script[index] = ("link %s %s"):format(paths.vertex, paths.fragment)
  end
  local lines = run_gl(api, scratch, script)
  for index, line in ipairs(lines or {}) do
    if line ~= "ok" then return line .. programs[index].vertex .. programs[index].fragment end
  end
  return lines and ""
end

--- The bytes of the picture that Mesa draws. `uniforms` are lines such as "tint 1 0 0 1".
function judges.picture(api, program, uniforms)
  local scratch <close> = folder.new({ v = program.vertex, f = program.fragment })
  local script = { "link v f" }
  for _, uniform in ipairs(uniforms or {}) do
    table.insert(script, "set " .. uniform)
  end
  table.insert(script, "draw")
  local lines = run_gl(api, scratch, script)
  if not lines then return nil end
  for index = 1, #lines - 1 do
    assert(lines[index] == "ok", script[index] .. ": " .. lines[index] .. "\n" .. program.fragment)
  end
  local bytes = {}
  for digits in lines[#lines]:gmatch("..") do
    table.insert(bytes, tonumber(digits, 16))
  end
  return bytes
end

local PAGE = [[<pre id="verdict"></pre><script>
const gl = document.createElement("canvas").getContext("%s");
function judge(sources) {
  const program = gl.createProgram();
  for (const [stage, text] of Object.entries(sources)) {
    const shader = gl.createShader(stage == "vertex" ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS))
      return gl.getShaderInfoLog(shader) + text;
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS))
    return "link: " + gl.getProgramInfoLog(program);
}
if (gl) {
  gl.getExtension("OES_standard_derivatives");
  verdict.textContent = "judged:" + (%s.map(judge).find(Boolean) || "");
}
</script>]]

--- `context` is "webgl" or "webgl2".
function judges.webgl(context, programs)
  if not has("chromium") then return nil end
  local scratch <close> =
    folder.new({ ["page.html"] = PAGE:format(context, json.encode(programs)) })
  local result = scratch:shell(
    chromium.COMMAND .. " --use-angle=swiftshader --enable-unsafe-swiftshader --dump-dom page.html"
  )
  local verdict = result.out:match('<pre id="verdict">judged:(.-)</pre>')
  return verdict or error("Chromium gave no verdict: " .. result.err)
end

local function both(first, second)
  if first ~= "" then return first end
  return second()
end

--- Every judge of a platform but the browser.
function judges.of(platform, programs)
  if platform == "vulkan" then return judges.spirv(programs) end
  if platform:find("^d3d1") then return judges.hlsl(programs) end
  if platform == "metal" then return judges.msl(programs) end
  if platform == "vita" then return judges.cg(programs) end
  return both(judges.glslang(programs), function()
    return judges.mesa(platform, programs)
  end)
end

return judges
