--- For engines that load shaders by path. Each effect becomes descriptor/NAME.fxd: a byte of render
--- states, then two paths, each ending in a NUL. The default keys' GL 3.3 code goes to the paths.
local code = require("luafx.build.code")

local FOLDER, PATH_PREFIX = "descriptor/", "data/"
local CULL_NONE, CULL_BACK, LESS, ALL_CHANNELS = 0, 2, 1, 15
local ONE, SOURCE_ALPHA, ONE_MINUS_SOURCE_ALPHA, ADD = 1, 6, 7, 0

---@param blend { source: integer, destination: integer, op: integer }
---@param source integer
---@return boolean
local function fades_with(blend, source)
  return blend.source == source and blend.destination == ONE_MINUS_SOURCE_ALPHA and blend.op == ADD
end

---@param s lfx.States
---@return string? the state that the byte has no room for
local function misfit(s)
  local is_alpha = fades_with(s.color_blend, SOURCE_ALPHA) and fades_with(s.alpha_blend, ONE)
  return s.blend and not is_alpha and "Blend"
    or s.cull ~= CULL_NONE and s.cull ~= CULL_BACK and "Cull"
    or s.depth_compare ~= LESS and "DepthCompare"
    or s.color_mask ~= ALL_CHANNELS and "ColorMask"
    or s.stencil and "Stencil"
    or nil
end

---@param s lfx.States
---@return integer
local function state_byte(s)
  local sides = s.cull == CULL_NONE and 8 or 0
  return (s.blend and 1 or 0) | (s.depth_test and 2 or 0) | (s.depth_write and 4 or 0) | sides
end

--- The file that an engine opens for a shader's path, or nil if that is outside the folder.
---@param spelled string
---@return string?
local function file_for(spelled)
  local parts = {}
  for part in (PATH_PREFIX .. spelled):gmatch("[^/]+") do
    if part ~= "." and part ~= ".." then table.insert(parts, part) end
    if part == ".." and not table.remove(parts) then return nil end
  end
  return not spelled:find("^/") and not spelled:find("^%a:") and table.concat(parts, "/") or nil
end

---@param effect lfx.Built
---@param stage lfx.BuiltStage
---@param spelled string its path
---@param written table<string, { effect: string, text: string }> by file
---@param info lfx.WriteInfo
local function write_shader(effect, stage, spelled, written, info)
  local file, text = file_for(spelled), code.join(stage.variants[1], stage.pieces)
  local earlier = written[file]
  if not file then
    local message = ("the path '%s' leads out of the descriptor's folder"):format(spelled)
    info.fault(effect, message, "spell it from the project's root or from include_dirs")
  elseif not earlier then
    written[file] = { effect = effect.name, text = text }
    info.save(FOLDER .. file, text)
  elseif earlier.text ~= text then
    local other = earlier.effect == effect.name and "its other stage"
      or ("'%s'"):format(earlier.effect)
    local message = ("'%s' and %s would put different code at '%s'"):format(
      effect.name,
      other,
      file
    )
    info.fault(effect, message, "give them the same defines and default keys, or a file each")
  end
  -- A path such as data/../x opens only if data/ is there.
  if file and file:sub(1, #PATH_PREFIX) ~= PATH_PREFIX then
    info.save(FOLDER .. PATH_PREFIX .. ".keep", "")
  end
end

---@param effect lfx.Built
---@param written table
---@param info lfx.WriteInfo
local function write_effect(effect, written, info)
  local passes = effect.techniques[1].passes
  local vertex, fragment = passes[1].stages.vertex, passes[1].stages.fragment
  local count = 0
  for _ in pairs(passes[1].stages) do
    count = count + 1
  end
  if not (vertex and fragment) or count > 2 or passes[2] then
    local message = "a descriptor holds one pass, of a vertex and a fragment shader"
    return info.fault(effect, message, "leave this effect out with a recipe's exclude")
  end
  local states = passes[1].states.values[info.at_defaults(effect, passes[1].states.selector)]
  if misfit(states) then
    local message = ("the state %s does not fit the descriptor's byte"):format(misfit(states))
    local help = "it holds AlphaTransparency, DepthTesting, DepthWriting and DrawBothTriangleSides"
    info.fault(effect, message, help)
  end
  local out = require("luafx").writer()
  out:u8(state_byte(states))
  for _, stage in ipairs({ vertex, fragment }) do
    local is_shared = file_for(vertex.spelled) == file_for(fragment.spelled)
    local spelled = stage.spelled .. (is_shared and (stage == vertex and ".vert" or ".frag") or "")
    out:string(PATH_PREFIX .. spelled)
    write_shader(effect, stage, spelled, written, info)
  end
  info.save(FOLDER .. effect.name .. ".fxd", out:result())
end

return {
  extends = "gl330",
  defaults_only = true,
  separate_stages = true,
  self_contained = true,
  write = function(effects, info)
    local written = {}
    for _, effect in ipairs(effects) do
      write_effect(effect, written, info)
    end
  end,
}
