--- Makes meshes. Each fits between -1 and 1, and its triangles go anticlockwise from outside.
local space = require("luafx.preview.guess.space")

local meshes = {}

---@alias viewer.Vertex { position: number[], normal: number[], tangent: number[]?, uv: number[]? }

---@class viewer.Mesh
---@field vertices viewer.Vertex[]
---@field indices integer[] from 0

---@param mesh viewer.Mesh
---@param across integer
---@param up integer
---@param vertex_at fun(u: number, v: number): viewer.Vertex
---@return viewer.Mesh mesh
local function add_grid(mesh, across, up, vertex_at)
  for row = 0, up do
    for column = 0, across do
      local at = #mesh.vertices
      mesh.vertices[at + 1] = vertex_at(column / across, row / up)
      if row < up and column < across then
        local above = at + across + 1
        table.move(
          { at, at + 1, above + 1, at, above + 1, above },
          1,
          6,
          #mesh.indices + 1,
          mesh.indices
        )
      end
    end
  end
  return mesh
end

---@param mesh viewer.Mesh
---@param parts integer along each side
---@param normal number[]
---@param tangent number[]
---@param height number along the normal
---@return viewer.Mesh mesh
local function add_square(mesh, parts, normal, tangent, height)
  local upward = space.cross(normal, tangent)
  return add_grid(mesh, parts, parts, function(u, v)
    local position = {}
    for i = 1, 3 do
      position[i] = normal[i] * height + tangent[i] * (2 * u - 1) + upward[i] * (2 * v - 1)
    end
    return { position = position, normal = normal, tangent = tangent, uv = { u, v } }
  end)
end

--- The texture goes round it twice, so that its squares are square at the equator.
---@param rings integer
---@return viewer.Mesh
function meshes.sphere(rings)
  return add_grid({ vertices = {}, indices = {} }, 2 * rings, rings, function(u, v)
    local turn, tilt = 2 * math.pi * (u - 0.5), math.pi * (v - 0.5)
    local ring = math.cos(tilt)
    local point = { ring * math.sin(turn), math.sin(tilt), ring * math.cos(turn) }
    local tangent = { math.cos(turn), 0, -math.sin(turn) }
    return { position = point, normal = point, tangent = tangent, uv = { 2 * u, v } }
  end)
end

---@param parts integer along each edge
---@return viewer.Mesh
function meshes.cube(parts)
  local mesh = { vertices = {}, indices = {} }
  for sign = -1, 1, 2 do
    add_square(mesh, parts, { sign, 0, 0 }, { 0, 0, -sign }, 1)
    add_square(mesh, parts, { 0, sign, 0 }, { 1, 0, 0 }, 1)
    add_square(mesh, parts, { 0, 0, sign }, { sign, 0, 0 }, 1)
  end
  return mesh
end

--- It faces +Z.
---@param parts integer
---@return viewer.Mesh
function meshes.quad(parts)
  return add_square({ vertices = {}, indices = {} }, parts, { 0, 0, 1 }, { 1, 0, 0 }, 0)
end

--- It faces +Y.
---@param parts integer
---@return viewer.Mesh
function meshes.floor(parts)
  return add_square({ vertices = {}, indices = {} }, parts, { 0, 1, 0 }, { 1, 0, 0 }, 0)
end

--- A vertex as tools/mesh/main.c writes it: its position, normal, tangent with a sign, and uv.
local VERTEX = "<" .. ("f"):rep(12)
local PARTS = { sphere = 48, cube = 16, quad = 32 }

--- It has no indices, since those of the viewer have only 16 bits.
---@param packed string
---@return viewer.Mesh
local function unpacked(packed)
  local vertex_count, index_count, at = string.unpack("<I4I4", packed)
  local distinct, vertices = {}, {}
  for index = 0, vertex_count - 1 do
    local n = { VERTEX:unpack(packed, at) }
    distinct[index], at = { position = { n[1], n[2], n[3] }, normal = { n[4], n[5], n[6] } }, n[13]
    distinct[index].tangent, distinct[index].uv = { n[7], n[8], n[9], n[10] }, { n[11], n[12] }
  end
  for corner = 1, index_count do
    vertices[corner] = distinct[string.unpack("<I4", packed, at + 4 * (corner - 1))]
  end
  return { vertices = vertices, indices = {} }
end

---@param name string "sphere", "cube", "quad" or "file"
---@param packed string? the file's
---@return viewer.Mesh
function meshes.named(name, packed)
  return packed and unpacked(packed) or meshes[name](PARTS[name])
end

--- A built-in mesh, in the form of a file's.
---@param name string
---@return string
function meshes.packed(name)
  local mesh = meshes.named(name)
  local parts = { string.pack("<I4I4", #mesh.vertices, #mesh.indices) }
  for _, vertex in ipairs(mesh.vertices) do
    local p, n, t, uv = vertex.position, vertex.normal, assert(vertex.tangent), assert(vertex.uv)
    parts[#parts + 1] =
      VERTEX:pack(p[1], p[2], p[3], n[1], n[2], n[3], t[1], t[2], t[3], 1, uv[1], uv[2])
  end
  for _, index in ipairs(mesh.indices) do
    parts[#parts + 1] = string.pack("<I4", index)
  end
  return table.concat(parts)
end

---@param point number[]
---@return string name the same for points that only rounding parts
local function point_name(point)
  local x, y, z = point[1] * 1e4 + 0.5, point[2] * 1e4 + 0.5, point[3] * 1e4 + 0.5
  return ("%d %d %d"):format(math.floor(x), math.floor(y), math.floor(z))
end

--- A closed mesh, ready for a vertex shader to stretch into its shadow. Each triangle has its own
--- vertices and normal, and a quad of no area joins it to each neighbour. When those that face away
--- from the light are moved off, the quads along the outline open into the volume's sides.
---@param mesh viewer.Mesh
---@return viewer.Mesh
function meshes.shadow_volume(mesh)
  local vertices, indices, edges = {}, {}, {}
  for first = 1, #mesh.indices, 3 do
    local points, names = {}, {}
    for i = 1, 3 do
      points[i] = mesh.vertices[mesh.indices[first + i - 1] + 1].position
      names[i] = point_name(points[i])
    end
    local normal = space.cross(space.minus(points[2], points[1]), space.minus(points[3], points[1]))
    local base = #vertices - 1
    local has_area = names[1] ~= names[2] and names[2] ~= names[3] and names[3] ~= names[1]
    for i = 1, has_area and 3 or 0 do
      table.insert(vertices, { position = points[i], normal = space.unit(normal) })
      edges[#edges + 1] = { from = base + i, to = base + i % 3 + 1, names[i], names[i % 3 + 1] }
      table.insert(indices, base + i)
    end
  end
  local waiting = {}
  for _, edge in ipairs(edges) do
    local twin = waiting[edge[2] .. "," .. edge[1]]
    waiting[edge[1] .. "," .. edge[2]] = edge
    if twin then
      table.move(
        { edge.to, edge.from, twin.to, edge.to, twin.to, twin.from },
        1,
        6,
        #indices + 1,
        indices
      )
    end
  end
  return { vertices = vertices, indices = indices }
end

--- What is left out of a vertex's four numbers is filled in from (0, 0, 0, 1).
---@param mesh viewer.Mesh
---@param numbers_of fun(vertex: viewer.Vertex, index: integer): number[]
---@return string
function meshes.stream(mesh, numbers_of)
  local parts = {}
  for index, vertex in ipairs(mesh.vertices) do
    local n = numbers_of(vertex, index)
    parts[index] = string.pack("ffff", n[1], n[2] or 0, n[3] or 0, n[4] or 1)
  end
  return table.concat(parts)
end

---@param mesh viewer.Mesh
---@param part "position"|"normal"|"tangent"|"uv"
---@return string
function meshes.stream_of(mesh, part)
  return meshes.stream(mesh, function(vertex)
    return vertex[part]
  end)
end

--- With no streams yet.
---@param mesh viewer.Mesh
---@return viewer.Geometry
function meshes.geometry(mesh)
  local parts = {}
  for i, index in ipairs(mesh.indices) do
    parts[i] = string.pack("I2", index)
  end
  return { count = #mesh.vertices, indices = parts[1] and table.concat(parts), streams = {} }
end

return meshes
