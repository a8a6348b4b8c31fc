--- Has a C++ compiler hold Metal's structs to reflection. The judge's stand-ins for Metal's scalars,
--- vectors and matrices have the sizes and alignments of the real ones.
local msl_layout = {}

local BLOCKS = { uniform_block = true, storage_block = true, push_constants = true }

local function add_members(expect, struct, field, path, base)
  for _, member in ipairs(field.members or {}) do
    local name, offset = path .. (member.api_name or member.name), base + member.offset
    local function size_of()
      return ("sizeof(((%s *)0)->%s)"):format(struct, name)
    end
    expect(("__builtin_offsetof(%s, %s)"):format(struct, name), offset)
    if member.array_length ~= 0 then
      name = name .. "[0]"
      if member.array_length ~= 1 then expect(size_of(), member.array_stride) end
    end
    if member.columns > 1 then
      name = name .. "[0]"
      expect(size_of(), member.matrix_stride)
    end
    add_members(expect, struct, member, name .. ".", offset)
  end
end

--- Lines of `static_assert` for the struct that the entry point takes at each block's slot.
function msl_layout.assertions(text, resources)
  local lines, struct_at = {}, {}
  local function expect(expression, value)
    table.insert(lines, ('static_assert(%s == %d, "reflection");\n'):format(expression, value))
  end
  for struct, slot in text:gmatch("([%w_]+)[&*] [%w_]+ %[%[buffer%((%d+)%)") do
    struct_at[tonumber(slot)] = struct
  end
  for _, resource in ipairs(resources) do
    local struct, field = BLOCKS[resource.kind] and struct_at[resource.slot], resource.field
    if struct then
      -- A block with HLSL's own packing is an array of words, so only its size can be checked.
      local is_words = text:find("struct " .. struct .. "\n{\n%s*uint4 lfx_words_")
      if not is_words then add_members(expect, struct, field, "", 0) end
      local is_open_ended = field.members[#field.members].array_length < 0
      -- A struct of packed vectors has less padding at its end than reflection allows for.
      local spare = ("(%d - sizeof(%s)) / 16"):format(field.size, struct)
      if not is_open_ended then expect(spare, 0) end
    end
  end
  return table.concat(lines)
end

return msl_layout
