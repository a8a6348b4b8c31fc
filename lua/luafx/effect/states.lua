--- Turns RenderStates into the numbers that the runtime returns.
local faults = require("luafx.script.faults")
local logs = require("luafx.log")
local sandbox = require("luafx.script.sandbox")
local schema = require("luafx.schema")
local states_schema = require("luafx.schema.states")
local tables = require("luafx.util.tables")

local states = {}

-- stylua: ignore
local NAMED_BLENDS = {
  Opaque = {},
  Alpha = { Source = "SourceAlpha", Destination = "OneMinusSourceAlpha", AlphaSource = "One" },
  Premultiplied = { Destination = "OneMinusSourceAlpha" },
  Additive = { Destination = "One" },
  Multiply = { Source = "DestinationColor", AlphaSource = "DestinationAlpha" },
}

--- The switches that a named value also decides: that `value` says what the switch at `means` does.
local OVERLAPS = {
  { switch = "AlphaTransparency", named = "Blend", value = "Opaque", means = false },
  { switch = "DrawBothTriangleSides", named = "Cull", value = "None", means = true },
}

---@param enum lfx.Type
---@param name string
---@return integer
local function number_of(enum, name)
  return tables.index_of(enum.names, name) - 1
end

---@param source string?
---@param destination string?
---@param op string?
---@return { source: integer, destination: integer, op: integer }
local function blend_of(source, destination, op)
  return {
    source = number_of(states_schema.FACTOR, source or "One"),
    destination = number_of(states_schema.FACTOR, destination or "Zero"),
    op = number_of(states_schema.BLEND_OP, op or "Add"),
  }
end

---@param face table
---@return { compare: integer, fail: integer, depth_fail: integer, pass: integer }
local function face_of(face)
  return {
    compare = number_of(states_schema.COMPARE, face.Compare or "Always"),
    fail = number_of(states_schema.STENCIL_OP, face.Fail or "Keep"),
    depth_fail = number_of(states_schema.STENCIL_OP, face.DepthFail or "Keep"),
    pass = number_of(states_schema.STENCIL_OP, face.Pass or "Keep"),
  }
end

---@param channels string
---@return integer
local function mask_of(channels)
  local mask = 0
  for letter in channels:upper():gmatch(".") do
    mask = mask | 1 << ("RGBA"):find(letter) - 1
  end
  return mask
end

---@param fields table checked and merged
---@return lfx.States
local function numbers_of(fields)
  local chosen = fields.Blend or (fields.AlphaTransparency and "Alpha" or "Opaque")
  local blend, stencil = NAMED_BLENDS[chosen] or chosen, fields.Stencil or {}
  local cull = fields.Cull or (fields.DrawBothTriangleSides and "None" or "Back")
  return {
    blend = chosen ~= "Opaque",
    color_blend = blend_of(blend.Source, blend.Destination, blend.Op),
    alpha_blend = blend_of(
      blend.AlphaSource or blend.Source,
      blend.AlphaDestination or blend.Destination,
      blend.AlphaOp or blend.Op
    ),
    color_mask = mask_of(fields.ColorMask or "RGBA"),
    cull = number_of(states_schema.CULL, cull),
    depth_test = fields.DepthTesting ~= false,
    depth_write = fields.DepthWriting ~= false,
    depth_compare = number_of(states_schema.COMPARE, fields.DepthCompare or "Less"),
    stencil = type(fields.Stencil) == "table",
    stencil_reference = stencil.Reference or 0,
    stencil_read_mask = stencil.ReadMask or 255,
    stencil_write_mask = stencil.WriteMask or 255,
    stencil_front = face_of(tables.merged(stencil, stencil.Front)),
    stencil_back = face_of(tables.merged(stencil, stencil.Back)),
  }
end

--- Where a switch and a named value disagree, the later file wins; within one file it is a fault.
---@param base lfx.Entry?
---@param own lfx.Entry
---@return lfx.Entry
local function merged(base, own)
  local both = schema.merge(base, own) --[[@as lfx.Entry]]
  for _, overlap in ipairs(OVERLAPS) do
    local switch, named = both.parts[overlap.switch], both.parts[overlap.named]
    if switch and named and (switch.value == overlap.means) ~= (named.value == overlap.value) then
      if own.parts[overlap.switch] and own.parts[overlap.named] then
        local message = ("%s contradicts %s"):format(overlap.named, overlap.switch)
        local help = ("remove %s: %s alone says it all"):format(overlap.switch, overlap.named)
        faults.raise(tables.merged(named.spot:name(), { message = message, help = help }))
      end
      local loser = own.parts[overlap.switch] and overlap.named or overlap.switch
      both.parts[loser], both.value[loser] = nil, nil
    end
  end
  return both
end

---@param layer lfx.Entry a function
---@param k table
---@return lfx.Entry
local function result_of(layer, k)
  local given, log = sandbox.plain_copy(layer.value(k)), logs.new()
  local entry = schema.check(states_schema.FIELDS, given == nil and {} or given, layer.spot, log)
  if log:failed() then faults.raise(log.items[1]) end
  return entry --[[@as lfx.Entry]]
end

---@param value any
---@return string
local function identity_of(value)
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for _, item in tables.sorted(value) do
    parts[#parts + 1] = identity_of(item)
  end
  return table.concat(parts, " ")
end

--- Fills `pass.states`, at once if there are no RenderStates, or else through the job it gives.
---@param layers lfx.Entry[] the base's first
---@param pass lfx.Pass
---@return lfx.Job?
function states.job(layers, pass)
  pass.states = { { where = {}, value = numbers_of({}) } }
  if #layers == 0 then return nil end
  local job = { spot = layers[#layers].spot }
  function job.ask(k)
    local all
    for _, layer in ipairs(layers) do
      all = merged(all, layer.parts and layer or result_of(layer, k))
    end
    local numbers = numbers_of(all.value)
    return numbers, identity_of(numbers)
  end
  function job.done(cases)
    pass.states = cases
  end
  return job
end

return states
