--- DarkPlaces, Xonotic's engine. Its one shader is an array of lines in the program, which is an
--- ELF file for x86-64. The array's pointers are found through their relocations.
local shell = require("tools.benchmark.shell")

local FIRST_LINE = "// ambient+diffuse"
local SECTION_SIZE, RELOCATION_SIZE, POINTER_SIZE = 64, 24, 8
local SHT_RELA, R_X86_64_RELATIVE = 4, 8

---@param program string
---@return table<integer, integer> targets by the address of the pointer
local function pointers_of(program)
  local sections, count = string.unpack("<I8", program, 0x29), string.unpack("<I2", program, 0x3D)
  local pointers = {}
  for section = sections + 1, sections + count * SECTION_SIZE, SECTION_SIZE do
    local _, kind, _, _, offset, size = string.unpack("<I4I4I8I8I8I8", program, section)
    for at = offset + 1, kind == SHT_RELA and offset + size or 0, RELOCATION_SIZE do
      local address, relocation, target = string.unpack("<I8I8i8", program, at)
      if relocation == R_X86_64_RELATIVE then pointers[address] = target end
    end
  end
  return pointers
end

---@param folder string
---@return table<string, string>
return function(folder)
  local program = shell.read(folder .. "/usr/games/darkplaces")
  local pointers, lines = pointers_of(program), {}
  local at
  for address, target in pairs(pointers) do
    if program:sub(target + 1, target + #FIRST_LINE) == FIRST_LINE then
      at = math.min(at or address, address)
    end
  end
  assert(at, "the program has no shader")
  while pointers[at] do
    table.insert(lines, (string.unpack("z", program, pointers[at] + 1)))
    at = at + POINTER_SIZE
  end
  return { ["default.glsl"] = table.concat(lines) .. "\n" }
end
