--- Reads the reflection that opens DXC's listing of a shader, and holds luafx's to it.
local tables = require("luafx.util.tables")

local dxc_listing = {}

local function signature(text, direction)
  local rows = {}
  local part = text:match("; " .. direction .. " signature:\n;\n(.-\n);\n") or ""
  for name, index, mask, register, system, format in
    part:gmatch("; (%S+) +(%d+) +([xyzw ]+) (%d+) +(%S+) +(%S+)")
  do
    table.insert(rows, {
      semantic = name .. index,
      index = tonumber(index),
      mask = mask:gsub(" ", ""),
      register = tonumber(register),
      system = system,
      format = format,
    })
  end
  return rows
end

--- By name. Each has its `size`, and `members` by name, whose offsets count from the cbuffer's start.
local function cbuffers(text)
  local found = {}
  for name, body in text:gmatch("\n; cbuffer (%S+)\n; {\n(.-)\n; }") do
    local open = { {} }
    for line in body:gmatch("[^\n]+") do
      local member, offset = line:match("([%w_]+)[%[%]%d]*;+ *; Offset: *(%d+)")
      if line:find("^; +{") then
        table.insert(open, {})
      elseif member then
        local members = line:find("^; +}") and table.remove(open) or nil
        local size = tonumber(line:match("Size: *(%d+)"))
        open[#open][member] = { offset = tonumber(offset), members = members, size = size }
      end
    end
    found[name] = select(2, next(open[1]))
  end
  return found
end

function dxc_listing.read(text)
  local bindings = {}
  local part = assert(text:match("; Resource Bindings:\n;\n(.-\n);\n"), "DXC lists no bindings")
  for name, letter, slot, rest in part:gmatch("; (%S+)[^\n]- (%l+)(%d+)(,?%w* *%w+)\n") do
    local binding = { name = name, letter = letter, slot = tonumber(slot) }
    binding.space = tonumber(rest:match("^,space(%d+)")) or 0
    binding.count = rest:find("unbounded$") and -1 or tonumber(rest:match("%d+$"))
    table.insert(bindings, binding)
  end
  return {
    inputs = signature(text, "Input"),
    outputs = signature(text, "Output"),
    cbuffers = cbuffers(text),
    bindings = bindings,
  }
end

local KINDS = {
  cb = { uniform_block = true, push_constants = true },
  t = { sampler = true, texture = true, storage_block = true, subpass_input = true },
  s = { sampler = true, sampler_state = true },
  u = { image = true, storage_block = true },
}

--- The members of a block that has an instance name are "INSTANCE_NAME" in HLSL.
local function find_member(members, name, offset)
  for their_name, member in pairs(members) do
    if member.offset == offset and their_name:sub(-#name - 1) == "_" .. name then return member end
  end
  return members[name]
end

--- In an HLSL source's listing, a struct's base and a ConstantBuffer's struct are first members.
local function find_inherited(theirs, name)
  for _, member in pairs(theirs.members or {}) do
    local is_first = member.offset == theirs.offset
    local found = is_first
      and member.members
      and (member.members[name] or find_inherited(member, name))
    if found then return found end
  end
end

local function members_difference(field, theirs, base, path)
  for _, member in ipairs(field.members or {}) do
    local name, offset = member.api_name or member.name, base + member.offset
    local their = find_member(theirs.members or {}, name, offset)
      or (theirs.members or {})[member.name]
      or find_inherited(theirs, member.name)
    if not their or their.offset ~= offset then
      return ("%s.%s is at %s, not %d"):format(path, name, their and their.offset, offset)
    end
    local difference = members_difference(member, their, offset, path .. "." .. name)
    if difference then return difference end
  end
end

local function binding_difference(listing, binding, resources)
  local name = binding.letter == "s" and binding.name:match("^_(.*)_sampler$") or binding.name
  name = binding.letter ~= "cb" and name:match("^(.*)_block$") or name
  for _, resource in ipairs(resources) do
    if KINDS[binding.letter][resource.kind] and resource.api_name == name then
      local count = resource.field.array_length < 0 and -1 or resource.slot_count
      if resource.slot ~= binding.slot or count ~= binding.count then
        return ("%s has %d registers from %d"):format(name, binding.count, binding.slot)
      elseif resource.set ~= binding.space then
        return ("%s is in space %d"):format(name, binding.space)
      end
      local block = binding.letter == "cb" and listing.cbuffers[name]
      if block and (block.size + 15) // 16 ~= (resource.field.size + 15) // 16 then
        return ("%s has %d bytes, not %d"):format(name, block.size, resource.field.size)
      end
      -- A block with HLSL's own packing is an array of words, so only its size can be checked.
      local is_words = block and (next(block.members) or ""):find("lfx_words_")
      return block and not is_words and members_difference(resource.field, block, 0, name) or nil
    end
  end
  return ("it lacks %s, in %s%d"):format(binding.name, binding.letter, binding.slot)
end

local function has_row(resources, kind, row)
  for _, resource in ipairs(resources) do
    local name, first = resource.api_name:match("^(.-)(%d*)$")
    local is_named = resource.kind == kind and name .. row.index == row.semantic
    local offset = is_named and row.index - (tonumber(first) or 0) or -1
    if offset >= 0 and offset < resource.slot_count then
      return resource.field.scalar == row.format and resource.field.rows == #row.mask
    end
  end
end

--- What DXC found in a stage that its reflection does not say, or nil. DXC leaves out what is unused.
function dxc_listing.difference(listing, stage, resources)
  local difference
  for _, binding in ipairs(listing.bindings) do
    difference = difference or binding_difference(listing, binding, resources)
  end
  local kind, system = "input", "NONE"
  if stage == "fragment" then
    kind, system = "output", "TARGET"
  end
  for _, row in ipairs(listing[kind .. "s"]) do
    if row.system == system and not has_row(resources, kind, row) then
      difference = difference or ("it lacks %s, %s.%s"):format(row.semantic, row.format, row.mask)
    end
  end
  return difference and "the reflection is not DXC's: " .. difference
end

--- As `difference`, for a listing of the HLSL source itself. Only Direct3D keeps its registers.
function dxc_listing.source_difference(listing, resources, has_registers)
  for _, binding in ipairs(listing.bindings) do
    local found
    for _, it in ipairs(resources) do
      found = it.name == binding.name and KINDS[binding.letter][it.kind] and it or found
    end
    local difference
    if has_registers then
      local own = found and { tables.merged(found, { api_name = found.name }) } or {}
      difference = binding_difference(listing, binding, own)
    elseif binding.letter == "cb" then
      difference = not found and "it lacks " .. binding.name
        or members_difference(found.field, listing.cbuffers[binding.name], 0, binding.name)
    end
    if difference then return "the reflection is not DXC's: " .. difference end
  end
end

--- Direct3D 11 wants each input of the pixel shader in the very register that has the output.
function dxc_listing.mismatch(vertex, fragment)
  local written = {}
  for _, row in ipairs(vertex.outputs) do
    written[row.semantic] = row
  end
  for _, row in ipairs(fragment.inputs) do
    local output = written[row.semantic]
    local is_joined = output
      and output.register == row.register
      and output.format == row.format
      and output.mask:find(row.mask, 1, true)
    if not is_joined and (output or row.system == "NONE") then
      return ("the vertex shader does not write %s as register %d.%s"):format(
        row.semantic,
        row.register,
        row.mask
      )
    end
  end
end

return dxc_listing
