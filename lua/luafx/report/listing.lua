--- A stage's finished code as text that a person can read, small enough for a page.
---
--- A variant is a list of groups, and a group is a text that lists the numbers of other texts.
--- A group ends after each number that 8 divides, so similar variants have mostly the same groups:
---
---   3,5,8,9,16 and 3,5,8,11,16   have the groups   "3,5,8" "9,16" and "3,5,8" "11,16"
local code = require("luafx.build.code")
local spirv = require("luafx.core.spirv")

local listing = {}

local GROUP, SPIRV_HEADER = 8, 20
--- Of one stage on one platform. Only variants that share little, as after -O, come near it.
local MOST_BYTES = 2 << 20

---@param variant lfx.Variant
---@return integer[]
local function pieces_of(variant)
  local list = {}
  for i = 1, #variant.pieces // 4 do
    list[i] = string.unpack("=I4", variant.pieces, i * 4 - 3)
  end
  return list
end

--- An instruction is a line, unless a string in it has line ends.
---@param text string
---@return fun(): string
local function instructions(text)
  local next_line = text:gmatch("[^\n]*\n")
  return function()
    local line = next_line()
    while select(2, line:gsub("\\.", ""):gsub('"', "")) % 2 == 1 do
      line = line .. next_line()
    end
    return line
  end
end

--- The text of each of a variant's pieces, since a piece of SPIR-V cannot be read alone.
---@param stage lfx.BuiltStage
---@param variant lfx.Variant
---@return table<integer, string>? nil for binary code of another kind
local function read_pieces(stage, variant)
  local whole, read = code.join(variant, stage.pieces), {}
  local is_text = not whole:find("\0", 1, true)
  local disassembly = not is_text and spirv.text(whole)
  if not (is_text or disassembly) then return nil end
  local next_instruction, at, piece_end = instructions(disassembly or ""), SPIRV_HEADER, 0
  for _, piece in ipairs(pieces_of(variant)) do
    local lines = {}
    piece_end = piece_end + #stage.pieces[piece]
    while disassembly and at < piece_end do
      table.insert(lines, next_instruction())
      at = at + (string.unpack("=I4", whole, at + 1) >> 16) * 4
    end
    read[piece] = is_text and stage.pieces[piece] or table.concat(lines)
  end
  return read
end

--- The numbers of the texts that make up a variant.
---@param stage lfx.BuiltStage
---@param variant lfx.Variant
---@param known table<integer, integer> by piece
---@param texts lfx.Texts
---@return integer[]?
local function numbers_of(stage, variant, known, texts)
  local pieces, numbers, read = pieces_of(variant), {}, nil
  for i, piece in ipairs(pieces) do
    if not known[piece] then
      read = read or read_pieces(stage, variant)
      if not read then return nil end
      if not pieces[2] then -- a variant that was made whole still shares lines with the others
        for line in read[piece]:gmatch("[^\n]*\n?") do
          table.insert(numbers, texts:add(line))
        end
        return numbers
      end
      known[piece] = texts:add(read[piece])
    end
    numbers[i] = known[piece]
  end
  return numbers
end

--- Each variant's groups, with ";" between variants. "" is binary code, and those past the end
--- did not fit.
---@param stage lfx.BuiltStage
---@param texts lfx.Texts
---@return string
function listing.of(stage, texts)
  local known, rows, room = {}, {}, texts.bytes + MOST_BYTES
  for position, variant in ipairs(stage.variants) do
    if texts.bytes > room then break end
    local numbers, groups, first = numbers_of(stage, variant, known, texts) or {}, {}, 1
    for i, number in ipairs(numbers) do
      if number % GROUP == 0 or i == #numbers then
        table.insert(groups, texts:add(table.concat(numbers, ",", first, i)))
        first = i + 1
      end
    end
    rows[position] = table.concat(groups, ",")
    room = room - #rows[position]
  end
  return table.concat(rows, ";")
end

return listing
