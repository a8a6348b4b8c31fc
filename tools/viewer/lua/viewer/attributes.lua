--- Guesses what a vertex shader's inputs are from their names.
local meshes = require("viewer.meshes")
local names = require("viewer.names")
local space = require("viewer.space")

local attributes = {}

--- Whether it stands for gl_VertexID, on a platform that has none.
---@param input viewer.Resource
---@return boolean
local function is_of_a_sprite(input)
  return input.note ~= "" or input.name == "aInstanceIndex"
end

---@param part string
---@return fun(vertex: viewer.Vertex): number[]
local function own(part)
  return function(vertex)
    return vertex[part]
  end
end

---@param ... number
---@return fun(): number[]
local function constant(...)
  local numbers = { ... }
  return function()
    return numbers
  end
end

---@param vertex viewer.Vertex
---@return number[]
local function bitangent(vertex)
  return space.cross(vertex.normal, vertex.tangent)
end

---@param vertex viewer.Vertex
---@return number[]
local function rainbow(vertex)
  local x, y, z = table.unpack(vertex.position)
  return { 0.6 + 0.4 * x, 0.6 + 0.4 * y, 0.6 + 0.4 * z }
end

---@param vertex viewer.Vertex
---@return number[]
local function from_above(vertex)
  local light = 0.55 + 0.45 * vertex.normal[2]
  return { light, light, light }
end

--- The upper half follows the second joint, which leans.
---@param vertex viewer.Vertex
---@return number[]
local function two_weights(vertex)
  local upper = math.min(math.max(0.5 + 0.5 * vertex.position[2], 0), 1)
  return { 1 - upper, upper, 0, 0 }
end

---@param vertex viewer.Vertex
---@return number[]
local function squash(vertex)
  local x, y, z = table.unpack(vertex.position)
  return { 0.15 * x, -0.6 * y, 0.15 * z, 0 }
end

--- The first row that matches wins: words, what that is, and each vertex's numbers.
local ROWS = {
  { " morph pos| target pos| morph target ", "a squashed shape", squash },
  { " morph| target |^ gl fog coord |^ gl secondary ", "zero", constant(0, 0, 0, 0) },
  { " instance| inst ", "one instance, at the origin", constant(0, 0, 0, 1) },
  { " weights? [1-9]| joints? [1-9]", "zero", constant(0, 0, 0, 0) },
  { "weight", "a blend of two joints", two_weights },
  { "joint|bone|blend ?ind", "the first two joints", constant(0, 1, 0, 0) },
  { "bitangent|binormal", "the bitangents", bitangent },
  { "tangent", "the tangents", own("tangent") },
  { "norm| nor | nrm ", "the normals", own("normal") },
  { " tex|texcoord| uv|uv | st | tc ", "the texture coordinates", own("uv") },
  { "colou?r| col | tint ", "a colour for each vertex", rainbow },
  { "light|baked|occlusion| ao ", "light from above", from_above },
  { "pos|vert|coord|point|corner", "the positions", own("position") },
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

--- The values of aQuadCorner, which are lfx_quad_strip and lfx_quad_batch, and of aInstanceIndex.
---@param input viewer.Resource
---@return fun(vertex: viewer.Vertex, index: integer): number[]
local function sprite_numbers(input)
  local corners = require("viewer.core")[input.note]
  return function(_, index)
    return input.rows == 1 and { (index - 1) // 6 } or corners[(index - 1) % #corners + 1]
  end
end

---@param input viewer.Resource
---@param mesh viewer.Mesh
---@return string
local function identity_columns(input, mesh)
  local columns = {}
  for slot = 0, input.columns * math.max(input.array_length, 1) - 1 do
    local at = input.columns > 1 and slot % input.columns * 4 or 12
    columns[slot + 1] = meshes.stream(mesh, constant(table.unpack(space.IDENTITY, at + 1, at + 4)))
  end
  return table.concat(columns)
end

--- A stream for each input.
---@param inputs viewer.Resource[]
---@param mesh viewer.Mesh
---@param note fun(name: string, what: string, is_known: boolean)
---@return table<string, string>
function attributes.streams(inputs, mesh, note)
  local streams, rows = {}, rows_for(inputs)
  for _, input in ipairs(inputs) do
    local row = rows[input]
    if is_of_a_sprite(input) then
      streams[input.name] = meshes.stream(mesh, sprite_numbers(input))
    elseif row and input.columns == 1 and input.array_length == 0 then
      streams[input.name] = meshes.stream(mesh, row[3])
      note(input.name, row[2], true)
    else
      streams[input.name] = identity_columns(input, mesh)
      note(input.name, input.columns > 1 and "the identity" or "zero", input.columns > 1)
    end
  end
  return streams
end

return attributes
