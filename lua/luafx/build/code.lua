--- A stage's code as whole texts or modules, for the steps that cannot work on pieces.
local system = require("luafx.core.system")

local code = {}

--- How many whole variants a step holds at once.
code.BATCH = 256

---@param variant lfx.Variant
---@param pieces string[]
---@return string
function code.join(variant, pieces)
  local parts = {}
  for i = 1, #variant.pieces // 4 do
    parts[i] = pieces[string.unpack("=I4", variant.pieces, i * 4 - 3)]
  end
  return table.concat(parts)
end

--- The hash of lfx.Variant, for code whose form luafx does not know.
---@param bytes string
---@return integer
function code.hash(bytes)
  return (string.unpack("=i8", system.hash(bytes)))
end

--- The first variant with each hash.
---@param stage { variants: lfx.Variant[] }
---@return integer[] positions
---@return table<integer, integer> by hash, the index among them
function code.distinct(stage)
  local distinct, piece_of = {}, {}
  for position, variant in ipairs(stage.variants) do
    if not piece_of[variant.hash] then
      table.insert(distinct, position)
      piece_of[variant.hash] = #distinct
    end
  end
  return distinct, piece_of
end

--- Replaces each distinct piece of finished code by what `change` makes of it, in batches.
---@param stage { variants: lfx.Variant[], pieces: string[] }
---@param change fun(codes: string[], positions: integer[]): string[]? nil gives up
---@param hash (fun(code: string): integer)? by default `code.hash`
---@return boolean
function code.replace(stage, change, hash)
  local distinct, piece_of = code.distinct(stage)
  local pieces = {}
  for first = 1, #distinct, code.BATCH do
    local positions =
      table.move(distinct, first, math.min(first + code.BATCH - 1, #distinct), 1, {})
    local codes = {}
    for i, position in ipairs(positions) do
      codes[i] = code.join(stage.variants[position], stage.pieces)
    end
    local changed = change(codes, positions)
    if not changed then return false end
    table.move(changed, 1, #codes, first, pieces)
  end
  for _, variant in ipairs(stage.variants) do
    local piece = piece_of[variant.hash]
    variant.pieces = string.pack("=I4", piece)
    variant.size, variant.hash = #pieces[piece], (hash or code.hash)(pieces[piece])
  end
  stage.pieces = pieces
  return true
end

return code
