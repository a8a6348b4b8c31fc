--- Keeps a warning's place in a form that outlives edits to comments and dead code: as a token's
--- position in a variant, or as the way to one of the target's own places.
local plain = require("luafx.core.plain")
local tables = require("luafx.util.tables")

local places = {}

local FIELDS = { "file", "line", "column", "length", "included_from" }

--- One of `token` and `way`, or neither for a warning with no place.
---@class lfx.KeptWarning
---@field rest lfx.Diagnostic
---@field token integer[]? the shader, the variant and the position
---@field way any[]? the fields that lead from the target to a table with the place
---@field is_whole_file boolean? only the place's file counts

---@param place table
---@return string
local function hash_of(place)
  local picked = {}
  for _, field in ipairs(FIELDS) do
    picked[field] = place[field]
  end
  return plain.hash(picked)
end

---@param search lfx.Search
---@param warning lfx.Diagnostic
---@return integer[]?
local function token_at(search, warning)
  local job = search.job
  for _, shader in ipairs(warning.line and warning.column and search.shaders or {}) do
    local variant, position =
      job:find_token(shader.index, warning.file, warning.line, warning.column)
    local place = variant and position and job:token_place(shader.index, variant, position)
    if place and hash_of(place) == hash_of(warning) then
      return { shader.index, variant, position }
    end
  end
end

---@param within table
---@param warning lfx.Diagnostic
---@return any[]?
local function way_to(within, warning)
  if within.file == warning.file and (not warning.line or hash_of(within) == hash_of(warning)) then
    return {}
  end
  for field, value in tables.sorted(within) do
    local way = type(value) == "table" and way_to(value, warning)
    if way then return tables.joined({ field }, way) end
  end
end

--- Nil if the place could not be found again.
---@param search lfx.Search
---@param warning lfx.Diagnostic
---@return lfx.KeptWarning?
function places.detach(search, warning)
  local kept = { rest = tables.merged(warning) }
  for _, field in ipairs(FIELDS) do
    kept.rest[field] = nil
  end
  if not warning.file then return kept end
  kept.token = token_at(search, warning)
  kept.way = not kept.token and way_to(search.target, warning) or nil
  kept.is_whole_file = not warning.line
  return (kept.token or kept.way) and kept or nil
end

--- The warning at today's place, or nil if the target no longer has that place.
---@param search lfx.Search with the same live code as the one that it was detached from
---@param kept lfx.KeptWarning
---@return lfx.Diagnostic?
function places.attach(search, kept)
  local place = kept.token and search.job:token_place(table.unpack(kept.token))
    or kept.way and search.target
    or {}
  for _, field in ipairs(kept.way or {}) do
    place = place[field]
    if type(place) ~= "table" then return nil end
  end
  local warning = tables.merged(kept.rest)
  for _, field in ipairs(kept.is_whole_file and { "file" } or FIELDS) do
    warning[field] = place[field]
  end
  return warning
end

return places
