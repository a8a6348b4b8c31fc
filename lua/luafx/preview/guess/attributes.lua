--- Guesses what a vertex shader's inputs are from their names.
local names = require("luafx.preview.guess.names")

local attributes = {}

--- Whether it stands for gl_VertexID, on a platform that has none.
---@param input viewer.Resource
---@return boolean
local function is_of_a_sprite(input)
  return input.note ~= "" or input.name == "aInstanceIndex"
end

--- The first row that matches wins: words, what that is, and an lfx.AttributeGuess's `source`.
local ROWS = {
  { " morph pos| target pos| morph target ", "a squashed shape", "squash" },
  { " morph| target |^ gl fog coord |^ gl secondary ", "zero", { 0, 0, 0, 0 } },
  { " instance| inst ", "one instance, at the origin", { 0, 0, 0, 1 } },
  { " weights? [1-9]| joints? [1-9]", "zero", { 0, 0, 0, 0 } },
  { "weight", "a blend of two joints", "two_weights" },
  { "joint|bone|blend ?ind", "the first two joints", { 0, 1, 0, 0 } },
  { "bitangent|binormal", "the bitangents", "bitangent" },
  { "tangent", "the tangents", "tangent" },
  { "norm| nor | nrm ", "the normals", "normal" },
  { " tex|texcoord| uv|uv | st | tc ", "the texture coordinates", "uv" },
  { "colou?r| col | tint ", "a colour for each vertex", "rainbow" },
  { "light|baked|occlusion| ao ", "light from above", "from_above" },
  { "pos|vert|coord|point|corner", "the positions", "position" },
}
local POSITIONS = ROWS[#ROWS]

--- Every input's row. If no name says "position", the first nameless vector is taken for it.
---@param inputs viewer.Resource[]
---@return table<viewer.Resource, table>
---@return boolean has_position
local function rows_for(inputs)
  local rows, has_position = {}, false
  for _, input in ipairs(inputs) do
    rows[input] = not is_of_a_sprite(input) and names.first(ROWS, names.words(input.name)) or nil
    has_position = has_position or rows[input] == POSITIONS
  end
  for _, input in ipairs(inputs) do
    local could_be = not is_of_a_sprite(input) and input.rows > 1 and input.columns == 1
    if could_be and not has_position and not rows[input] then
      rows[input], has_position = POSITIONS, true
    end
  end
  return rows, has_position
end

---@param inputs viewer.Resource[]
---@return boolean
function attributes.have_position(inputs)
  return (select(2, rows_for(inputs)))
end

---@class lfx.AttributeGuess
---@field source string|number[] a constant, or a name in viewer.streams and in the page's meshes.js
---@field what string? nil for the attributes that stand for gl_VertexID
---@field is_known boolean?

---@param inputs viewer.Resource[]
---@return table<string, lfx.AttributeGuess> by name
function attributes.guess(inputs)
  local guesses, rows = {}, rows_for(inputs)
  for _, input in ipairs(inputs) do
    local row, is_matrix = rows[input], input.columns > 1
    if is_of_a_sprite(input) then
      guesses[input.name] = { source = input.rows == 1 and "sprite_index" or input.note }
    elseif row and not is_matrix and input.array_length == 0 then
      guesses[input.name] = { source = row[3], what = row[2], is_known = true }
    else
      local what = is_matrix and "the identity" or "zero"
      guesses[input.name] = { source = "identity", what = what, is_known = is_matrix }
    end
  end
  return guesses
end

return attributes
