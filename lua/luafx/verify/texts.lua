--- Holds a bundle's text to its reflection, to the other stage, and to the rules of the compilers
--- that luafx does not contain. It reads only the text, and shares no code with the translator.
local wgsl = require("luafx.verify.wgsl")

local texts = {}

---@alias lfx.TextHit { code: string, reflection: lfx.Reflection }

local IS_BLOCK = { uniform_block = true, push_constants = true }

--- For each kind of resource, the numberings in which the text may give it a slot.
local SERIES = {
  hlsl = {
    uniform_block = "b",
    push_constants = "b",
    storage_block = "u t",
    image = "u",
    sampler = "t s",
    texture = "t",
    sampler_state = "s",
    subpass_input = "t",
  },
  msl = {
    uniform_block = "buffer",
    push_constants = "buffer",
    storage_block = "buffer",
    image = "texture",
    sampler = "texture sampler",
    texture = "texture",
    sampler_state = "sampler",
    subpass_input = "texture",
  },
}
local SLOT_PATTERNS = { hlsl = "register%((%a)(%d+)", msl = "%[%[(%l+)%((%d+)%)%]%]" }
local LIMITS =
  { b = "blocks", u = "images", s = "samplers", buffer = "blocks", sampler = "samplers" }
local IS_SERIES =
  { b = true, t = true, s = true, u = true, buffer = true, texture = true, sampler = true }

---@param recipe lfx.Recipe
---@param hit lfx.TextHit
---@return string?
local function slot_problem(recipe, hit)
  local listed, seen = {}, {}
  for _, resource in ipairs(hit.reflection.resources) do
    for series in (SERIES[recipe.language][resource.kind] or ""):gmatch("%S+") do
      for slot = resource.slot, resource.slot + resource.slot_count - 1 do
        listed[series .. slot] = (listed[series .. slot] or 0) + 1
      end
    end
  end
  for series, number in hit.code:gmatch(SLOT_PATTERNS[recipe.language]) do
    local slot, limit = series .. number, recipe.limits[LIMITS[series]]
    seen[slot] = (seen[slot] or 0) + 1
    if IS_SERIES[series] and seen[slot] > (listed[slot] or 0) then
      return ("has something at %s %s that reflection does not list"):format(series, number)
    elseif limit and tonumber(number) >= limit then
      return ("uses %s %s, which is past the last"):format(series, number)
    end
  end
end

---@param field lfx.Field
---@return boolean
local function has_tight_strides(field)
  for _, member in ipairs(field.members or {}) do
    local is_tight = member.matrix_stride % 16 ~= 0 or member.array_stride % 16 ~= 0
    if is_tight or has_tight_strides(member) then return true end
  end
  return false
end

---@param field lfx.Field
---@return boolean
local function holds_four_wide(field)
  for _, member in ipairs(field.members or {}) do
    if holds_four_wide(member) then return true end
  end
  return field.rows >= 3 and field.bits == 32 and not field.row_major
end

---@param recipe lfx.Recipe
---@param hit lfx.TextHit
---@return string?
local function layout_problem(recipe, hit)
  local is_metal = recipe.language == "msl"
  for _, it in ipairs(hit.reflection.resources) do
    local is_bound = IS_BLOCK[it.kind] and it.api_name ~= ""
    if is_bound and it.field.size % 16 ~= 0 and (not is_metal or holds_four_wide(it.field)) then
      return ("has the block '%s' longer than the %d bytes in reflection"):format(
        it.name,
        it.field.size
      )
    elseif
      is_bound
      and not is_metal
      and has_tight_strides(it.field)
      and not hit.code:find("lfx_words_", 1, true)
    then
      return ("has other strides in '%s' than reflection"):format(it.name)
    elseif is_metal and it.field.type:find("Buffer$") and it.field.scalar == "opaque" then
      if not hit.code:find("texture_buffer<", 1, true) and hit.code:find("texture2d<", 1, true) then
        return ("does not take '%s' as a buffer texture"):format(it.name)
      end
    end
  end
end

---@param code string
---@return string?
local function switch_problem(code)
  local heads, previous = {}, ""
  for line in (code:find("switch (", 1, true) and code or ""):gmatch(" *([^\n]+)") do
    local head = heads[#heads] or {}
    if line == "{" then
      local word = previous:match("^%l+")
      local is_loop = word == "for" or word == "while" or previous == "do"
      local in_switch = word == "switch" or not is_loop and head.in_switch
      table.insert(heads, { is_case = previous:find(":$"), in_switch = in_switch })
    elseif line:find("^}") then
      if head.is_case and not previous:find("^break;") and not previous:find("^return") then
        return "has a case that ends in neither break nor return, which FXC refuses"
      end
      table.remove(heads)
    elseif line == "continue;" and head.in_switch then
      return "has a continue inside a switch, which FXC refuses"
    end
    previous = line
  end
end

---@param stage lfx.StageName
---@param code string
---@return string?
local function fxc_problem(stage, code)
  for name in code:gmatch("\n +([%w_]+)%[[^%]%d][^%]\n]*%] [-+*/]?= ") do
    if
      code:find("[\n(,] *%f[%a][%a ]-%d " .. name .. "[ ;,)]") and not code:find("groupshared")
    then
      return ("stores to '%s' by a variable index, which FXC refuses"):format(name)
    end
  end
  local samples = stage == "fragment" and code:find(".Sample(", 1, true)
  if samples and (code:find("[^%]]\n +while %(") or code:find("[^%]]\n +do\n")) then
    return "leaves FXC to unroll a loop of unknown length"
  end
  return switch_problem(code)
end

---@param hit lfx.TextHit
---@return string?
local function default_problem(hit)
  for _, resource in ipairs(hit.reflection.resources) do
    for _, it in ipairs(resource.api_name == "" and resource.field.members or {}) do
      local name = it.api_name or it.name
      if it.default and hit.code:find("\nuniform [%w_]+ " .. name .. "[%[%d%]]*;") then
        return ("has lost the initial value of '%s'"):format(it.name)
      end
    end
  end
end

--- What is wrong with one stage's text, if anything.
---@param recipe lfx.Recipe
---@param stage lfx.StageName
---@param hit lfx.TextHit
---@return string?
function texts.problem(recipe, stage, hit)
  local language = recipe.language
  if language == "wgsl" then return wgsl.problem(hit) end
  return SERIES[language] and slot_problem(recipe, hit)
    or layout_problem(recipe, hit)
    or language == "hlsl" and (recipe.options.version or 50) < 60 and fxc_problem(stage, hit.code)
    or language == "glsl" and default_problem(hit)
    or nil
end

local IS_GENERATED =
  { SV_PrimitiveID = true, SV_IsFrontFace = true, SV_SampleIndex = true, SV_Coverage = true }

---@param code string
---@param struct string
---@return string[]
local function semantics_of(code, struct)
  local list = {}
  for semantic in (code:match("struct " .. struct .. "\n{(.-)};") or ""):gmatch(": ([%w_]+);") do
    table.insert(list, semantic)
  end
  return list
end

---@param vertex string
---@param fragment string
---@return string?
local function signature_problem(vertex, fragment)
  local outputs, has_generated = semantics_of(vertex, "SPIRV_Cross_Output"), false
  for register, input in ipairs(semantics_of(fragment, "SPIRV_Cross_Input")) do
    if IS_GENERATED[input] then
      has_generated = true
    elseif has_generated or outputs[register] and outputs[register] ~= input then
      return ("does not take %s from the register in which the vertex shader gives it"):format(
        input
      )
    end
  end
end

--- From each varying's name to its interpolation and its type.
---@param code string
---@param words table<string, true> that declare one
---@return table<string, string>
local function varyings_of(code, words)
  local varyings = {}
  for line in code:gmatch("\n([^ \n{}#][^\n]*);") do
    local head, type, name, size = line:gsub("^layout%b() ", ""):match("^(.*) (%S+) ([%w_]+)(%S*)$")
    for word in (head or ""):gmatch("%S+") do
      if words[word] and not name:find("^gl_") then
        local interpolation = head:match("flat") or head:match("noperspective") or "smooth"
        varyings[name] = ("%s %s%s"):format(interpolation, type, size)
      end
    end
  end
  return varyings
end

---@param vertex string
---@param fragment string
---@return string?
local function varying_problem(vertex, fragment)
  local outputs, problems = varyings_of(vertex, { out = true, varying = true }), {}
  for name, input in pairs(varyings_of(fragment, { ["in"] = true, varying = true })) do
    if outputs[name] ~= input then
      local message = "takes '%s' as %s, which the vertex shader does not give"
      table.insert(problems, message:format(name, input))
    end
  end
  table.sort(problems)
  return problems[1]
end

--- What keeps a fragment shader's text from linking with its vertex shader's, if anything.
---@param recipe lfx.Recipe
---@param vertex string
---@param fragment string
---@return string?
function texts.link_problem(recipe, vertex, fragment)
  if recipe.language == "hlsl" and not recipe.separate_stages then
    return signature_problem(vertex, fragment)
  elseif recipe.language == "glsl" or recipe.language == "essl" then
    return varying_problem(vertex, fragment)
  elseif recipe.language == "wgsl" and not recipe.separate_stages then
    return wgsl.link_problem(vertex, fragment)
  end
end

return texts
