--- Fills a vertex shader's inputs from a mesh, as they were guessed.
local attributes = require("luafx.preview.guess.attributes")
local core = require("viewer.core")
local meshes = require("luafx.preview.guess.meshes")
local space = require("luafx.preview.guess.space")

local streams = {}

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
  return space.scaled(space.cross(vertex.normal, vertex.tangent), vertex.tangent[4] or 1)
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

---@param corners number[][]
---@return fun(vertex: viewer.Vertex, index: integer): number[]
local function corner_in(corners)
  return function(_, index)
    return corners[(index - 1) % #corners + 1]
  end
end

---@type table<string, fun(vertex: viewer.Vertex, index: integer): number[]>
local SOURCES = {
  position = own("position"),
  normal = own("normal"),
  tangent = own("tangent"),
  uv = own("uv"),
  bitangent = bitangent,
  rainbow = rainbow,
  from_above = from_above,
  two_weights = two_weights,
  squash = squash,
  quad_strip = corner_in(core.quad_strip),
  quad_batch = corner_in(core.quad_batch),
  sprite_index = function(_, index)
    return { (index - 1) // 6 }
  end,
}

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
function streams.of(inputs, mesh, note)
  local made, guesses = {}, attributes.guess(inputs)
  for _, input in ipairs(inputs) do
    local guess = guesses[input.name]
    local source = guess.source
    made[input.name] = source == "identity" and identity_columns(input, mesh)
      or meshes.stream(
        mesh,
        type(source) == "table" and constant(table.unpack(source)) or SOURCES[source]
      )
    if guess.what then note(input.name, guess.what, guess.is_known) end
  end
  return made
end

return streams
