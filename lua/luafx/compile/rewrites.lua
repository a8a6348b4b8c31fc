--- Changes to the source that a recipe asks for by name, or spells out in the same form.
local tables = require("luafx.util.tables")

local rewrites = {}

---@class lfx.RewriteRow
---@field pattern string an expression
---@field text string what replaces it
---@field family string? rows of two families may not meet in one variant
---@field input string? a name that `text` uses
---@field declaration string? of that name
---@field note string? for that name's reflection

---@class lfx.Rewrite
---@field word string every use of it must be inside a match
---@field beside string? it applies only to variants that have this word too
---@field is_local boolean? what it does to a statement depends on nothing outside that
---@field rows lfx.RewriteRow[]
---@field unmatched string the error for any other use; "%s" is the platform
---@field mixed string the error for rows of two families
---@field help string?

---@param family "strip"|"batch"
---@param pattern string
---@param text string
---@return lfx.RewriteRow
local function corner(family, pattern, text)
  return {
    pattern = pattern,
    text = text,
    family = family,
    input = "aQuadCorner",
    declaration = "in vec2 aQuadCorner;",
    note = "quad_" .. family,
  }
end

--- Sprite shaders make their quads from gl_VertexID. Where there is none, the engine supplies the
--- corner and the sprite's number as attributes; the runtime has the two tables of corners.
local VERTEX_ID = {
  word = "gl_VertexID",
  rows = {
    corner("strip", "float(gl_VertexID >> 1)", "(1.0 - aQuadCorner.x)"),
    corner("strip", "float(gl_VertexID / 2)", "(1.0 - aQuadCorner.x)"),
    corner("strip", "float(gl_VertexID % 2)", "aQuadCorner.y"),
    corner("strip", "float(gl_VertexID & 1)", "aQuadCorner.y"),
    corner("batch", "float(((gl_VertexID + 2) / 3) % 2)", "(1.0 - aQuadCorner.x)"),
    corner("batch", "float(((gl_VertexID + 1) / 3) % 2)", "(1.0 - aQuadCorner.y)"),
    {
      pattern = "gl_VertexID / 6",
      text = "int(aInstanceIndex)",
      family = "batch",
      input = "aInstanceIndex",
      declaration = "in float aInstanceIndex;",
    },
  },
  unmatched = "%s has no gl_VertexID, and this is not one of the uses that luafx can replace",
  mixed = "gl_VertexID is used both for a strip and for a batch, and %s can feed only one",
  help = "a strip has float(gl_VertexID >> 1) and float(gl_VertexID % 2); a batch has "
    .. "float(((gl_VertexID + 2) / 3) % 2), float(((gl_VertexID + 1) / 3) % 2) and gl_VertexID / 6",
}

rewrites.BUILT_IN = { vertex_id = VERTEX_ID }

local USUAL = {
  unmatched = "%s cannot have this use of the word",
  mixed = "%s cannot have this use together with an earlier one",
}

--- A recipe's rewrites, with its name in their messages.
---@param recipe lfx.Recipe
---@return lfx.Rewrite[]
function rewrites.of(recipe)
  local list = {}
  for i, given in ipairs(recipe.rewrites) do
    list[i] = tables.merged(USUAL, rewrites.BUILT_IN[given] or given)
    for field in pairs(USUAL) do
      list[i][field] = list[i][field]:gsub("%%s", { ["%s"] = recipe.name })
    end
  end
  return list
end

return rewrites
