--- Guesses what a vertex shader is meant to draw.
local uniforms = require("luafx.preview.guess.uniforms")

local geometry = {}

---@param resources viewer.Resource[]?
---@return viewer.Resource[]
function geometry.inputs_of(resources)
  local inputs = {}
  for _, resource in ipairs(resources or {}) do
    inputs[#inputs + 1] = resource.kind == "input" and resource or nil
  end
  return inputs
end

--- A shader with no matrix can only be meant for a quad that is already in clip space.
---@param program viewer.Program
---@return boolean
function geometry.is_flat(program)
  local has_matrix = false
  uniforms.each(program.vertex, function(_, field)
    has_matrix = has_matrix or field.columns == 4
  end)
  return not has_matrix
end

--- How many vertices a shader with no positions wants. One with arrays draws a batch of sprites.
---@param program viewer.Program
---@return integer
function geometry.vertices_wanted(program)
  local sprites, is_strip = nil, false
  uniforms.each(program.vertex, function(_, field)
    if field.array_length > 0 then
      sprites = math.min(sprites or math.maxinteger, field.array_length)
    end
  end)
  for _, input in ipairs(geometry.inputs_of(program.vertex)) do
    is_strip = is_strip or input.note == "quad_strip"
    sprites = sprites or input.note == "quad_batch" and 1 or nil
  end
  return sprites and not is_strip and 6 * sprites or 4
end

return geometry
