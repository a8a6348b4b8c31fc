--- Puts glslang's commonest complaints into an artist's words.
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")

local rewording = {}

local PREFIXES = { float = "", int = "i", uint = "u", bool = "b", double = "d" }

-- stylua: ignore
local QUALIFIERS = {
  "temp", "global", "const", "uniform", "buffer", "in", "out", "inout", "smooth", "flat", "highp",
  "mediump", "lowp",
}

-- stylua: ignore
local FROM_HLSL = {
  float2 = "vec2", float3 = "vec3", float4 = "vec4", half2 = "vec2", half3 = "vec3", half4 = "vec4",
  float3x3 = "mat3", float4x4 = "mat4", lerp = "mix", frac = "fract", rsqrt = "inversesqrt",
  ddx = "dFdx", ddy = "dFdy", tex2D = "texture", atan2 = "atan", fmod = "mod", mul = "a * b",
  saturate = "clamp(x, 0.0, 1.0)",
}

-- stylua: ignore
local FROM_GLSL = {
  vec2 = "float2", vec3 = "float3", vec4 = "float4", mat3 = "float3x3", mat4 = "float4x4",
  mix = "lerp", fract = "frac", inversesqrt = "rsqrt", dFdx = "ddx", dFdy = "ddy", mod = "fmod",
}

local WAY_OUT = 'if DXC takes this, give the recipe front_end = require("luafx.vendor").hlsl("dxc")'

--- "temp highp 3-component vector of float" is "vec3".
---@param words string
---@param language lfx.SourceLanguage
---@return string
local function type_in(words, language)
  words = " " .. words:gsub("layout%b()", ""):gsub("%(read only%)", "") .. " "
  for _, qualifier in ipairs(QUALIFIERS) do
    words = words:gsub(" " .. qualifier .. " ", " ")
  end
  if language == "hlsl" then
    words = words:gsub("(%d)%-component vector of +(%l+)", "%2%1")
    words = words:gsub("(%d)X(%d) matrix of +(%l+)", "%3%1x%2")
  end
  words = words:gsub("(%d)%-component vector of +(%l+)", function(size, scalar)
    return PREFIXES[scalar] and PREFIXES[scalar] .. "vec" .. size
  end)
  words = words:gsub("(%d)X(%d) matrix of +float", function(columns, rows)
    return "mat" .. columns .. (columns == rows and "" or "x" .. rows)
  end)
  return (words:gsub("(%d+)%-element array of +(%w+)", "%2[%1]"):match("^%s*(.-)%s*$"))
end

---@param name string
---@param search lfx.Search
---@param language lfx.SourceLanguage
---@return string?
local function help_for_missing(name, search, language)
  if language == "glsl" and FROM_HLSL[name] then
    return ("that is HLSL; GLSL has %s"):format(FROM_HLSL[name])
  elseif language == "hlsl" and FROM_GLSL[name] then
    return ("that is GLSL; HLSL has %s"):format(FROM_GLSL[name])
  end
  local _, spelled = search.job:names()
  for _, key in ipairs(search.target.keys) do
    if key.name == name then
      return ("the key is undefined while it is off; put this inside '#ifdef %s'"):format(name)
    end
    spelled[key.name] = true
  end
  for other in tables.sorted(spelled) do
    if spelling.is_slip(name, other) then return ("did you mean '%s'?"):format(other) end
  end
  if name:find("^%u[%u%d_]+$") then
    return "if it is a macro, add it to the effect's Keys or Defines"
  end
end

--- Changes the fault in place.
---@param fault lfx.Fault
---@param search lfx.Search
---@param language lfx.SourceLanguage
---@param is_outside boolean whether a recipe's front end has compiled it
function rewording.reword(fault, search, language, is_outside)
  if is_outside then return end
  local message = fault.message
  local missing = message:match("^'([%w_]+)' is not declared$")
    or message:match("^no function '([%w_]+)' takes")
  local from, to = message:match("cannot convert from '(.-)' to '(.-)'$")
  local operator, left, right = message:match(
    "no operation '(.-)' exists that takes a left%-hand operand of type '(.-)'"
      .. " and a right operand of type '(.-)'"
  )
  local fixed = message:match("l%-value required.*%(can't modify (.-)%)")
  if missing then
    fault.help = fault.help or help_for_missing(missing, search, language)
  elseif from then
    fault.message = ("cannot convert %s to %s"):format(
      type_in(from, language),
      type_in(to, language)
    )
  elseif operator then
    fault.message = ("'%s' cannot take %s and %s"):format(
      operator,
      type_in(left, language),
      type_in(right, language)
    )
  elseif fixed then
    fault.message, fault.help = ("cannot change %s"):format(fixed), "copy it to a variable first"
  end
  if language == "hlsl" then fault.help = fault.help or WAY_OUT end
end

--- An array whose size is wrong is taken to have none, and each use of it is then an error too.
---@param fault lfx.Fault
---@param all lfx.Fault[] of the shader
---@return boolean
function rewording.is_echo(fault, all)
  if not fault.message:find("array must be redeclared with a size") then return false end
  for _, other in ipairs(all) do
    if other.message:find("^array size must be") then return true end
  end
  return false
end

return rewording
