--- Vectors, and 4x4 matrices as flat lists by columns.
local space = {}

---@alias viewer.Numbers number[]

space.IDENTITY = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }

---@param a viewer.Numbers
---@param b viewer.Numbers
---@return number
function space.dot(a, b)
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

---@param a viewer.Numbers
---@param b viewer.Numbers
---@return viewer.Numbers
function space.cross(a, b)
  return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

---@param a viewer.Numbers
---@param b viewer.Numbers
---@return viewer.Numbers
function space.minus(a, b)
  return { a[1] - b[1], a[2] - b[2], a[3] - b[3] }
end

---@param v viewer.Numbers
---@param factor number
---@return viewer.Numbers
function space.scaled(v, factor)
  return { v[1] * factor, v[2] * factor, v[3] * factor }
end

---@param v viewer.Numbers
---@return viewer.Numbers
function space.unit(v)
  return space.scaled(v, 1 / math.sqrt(space.dot(v, v)))
end

--- `w` is 1 for a point and 0 for a direction.
---@param m viewer.Numbers
---@param v viewer.Numbers
---@param w number
---@return viewer.Numbers
function space.apply(m, v, w)
  local result = {}
  for row = 1, 4 do
    result[row] = m[row] * v[1] + m[4 + row] * v[2] + m[8 + row] * v[3] + m[12 + row] * w
  end
  return result
end

--- The matrix that applies `b`, then `a`.
---@param a viewer.Numbers
---@param b viewer.Numbers
---@return viewer.Numbers
function space.product(a, b)
  local result = {}
  for at = 1, 13, 4 do
    table.move(space.apply(a, { b[at], b[at + 1], b[at + 2] }, b[at + 3]), 1, 4, at, result)
  end
  return result
end

---@param m viewer.Numbers
---@return viewer.Numbers
function space.transposed(m)
  local result = {}
  for i = 0, 15 do
    result[i + 1] = m[i % 4 * 4 + i // 4 + 1]
  end
  return result
end

--- By Gauss-Jordan elimination.
---@param m viewer.Numbers
---@return viewer.Numbers
function space.inverse(m)
  local lines, result = {}, {}
  for i = 1, 4 do
    lines[i] = table.move(m, i * 4 - 3, i * 4, 1, {})
    table.move(space.IDENTITY, i * 4 - 3, i * 4, 5, lines[i])
  end
  for i = 1, 4 do
    for j = i + 1, 4 do
      if math.abs(lines[j][i]) > math.abs(lines[i][i]) then
        lines[i], lines[j] = lines[j], lines[i]
      end
    end
    local pivot = table.move(lines[i], 1, 8, 1, {})
    for j, line in ipairs(lines) do
      local factor = (j == i and line[i] - 1 or line[i]) / pivot[i]
      for k = 1, 8 do
        line[k] = line[k] - factor * pivot[k]
      end
    end
  end
  for i, line in ipairs(lines) do
    table.move(line, 5, 8, i * 4 - 3, result)
  end
  return result
end

--- Scales, turns about the upright axis, then moves.
---@param position viewer.Numbers
---@param scale number
---@param angle number
---@return viewer.Numbers
function space.placement(position, scale, angle)
  local c, s, x, y, z = scale * math.cos(angle), scale * math.sin(angle), table.unpack(position)
  return { c, 0, -s, 0, 0, scale, 0, 0, s, 0, c, 0, x, y, z, 1 }
end

---@param eye viewer.Numbers
---@param target viewer.Numbers
---@return viewer.Numbers
function space.look_at(eye, target)
  local z = space.unit(space.minus(eye, target))
  local x = space.unit(space.cross({ 0, 1, 0 }, z))
  local y = space.cross(z, x)
  local a, b, c = -space.dot(x, eye), -space.dot(y, eye), -space.dot(z, eye)
  return { x[1], y[1], z[1], 0, x[2], y[2], z[2], 0, x[3], y[3], z[3], 0, a, b, c, 1 }
end

--- Depth runs from 0 to w, which Vulkan needs and GL accepts.
---@param angle number across the picture's shorter side, in degrees
---@param aspect number width over height
---@param near number
---@param far number
---@return viewer.Numbers
function space.perspective(angle, aspect, near, far)
  local zoom, z = 1 / math.tan(math.rad(angle) / 2), far / (near - far)
  local x, y = zoom / math.max(aspect, 1), zoom * math.min(aspect, 1)
  return { x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, -1, 0, 0, near * z, 0 }
end

return space
