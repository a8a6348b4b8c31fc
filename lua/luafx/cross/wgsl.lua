--- What WGSL needs beyond its writer: a function that it lacks, and each resource's entry in a bind
--- group layout.
local core = require("luafx.core.cross")

local wgsl = {}

--- A combined sampler's sampler is bound this far after its texture, so that the source's bindings
--- can stay as they are. WebGPU's end at 999.
wgsl.SAMPLER_OFFSET = 500

--- As a dialect takes them.
wgsl.LOWERINGS = {
  MatrixInverse = "",
  ["MatrixInverse mat2x2"] = [[
    return mat2x2f(a[1].y, -a[0].y, -a[1].x, a[0].x) * (1.0 / determinant(a));]],
  ["MatrixInverse mat3x3"] = [[
    let rows = mat3x3f(cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1]));
    return transpose(rows) * (1.0 / dot(a[0], rows[0]));]],
  ["MatrixInverse mat4x4"] = [[
    let s = cross(a[0].xyz, a[1].xyz);
    let t = cross(a[2].xyz, a[3].xyz);
    let u = a[0].xyz * a[1].w - a[1].xyz * a[0].w;
    let v = a[2].xyz * a[3].w - a[3].xyz * a[2].w;
    let rows = mat4x4f(
        vec4f(cross(a[1].xyz, v) + t * a[1].w, -dot(a[1].xyz, t)),
        vec4f(cross(v, a[0].xyz) - t * a[0].w, dot(a[0].xyz, t)),
        vec4f(cross(a[3].xyz, u) + s * a[3].w, -dot(a[3].xyz, s)),
        vec4f(cross(u, a[2].xyz) - s * a[2].w, dot(a[2].xyz, s)));
    return transpose(rows) * (1.0 / (dot(s, v) + dot(t, u)));]],
}

local FILTERED, COMPARED, SAMPLES_DEPTHS, READ, WRITTEN = 1, 2, 4, 8, 16

--- What any variant of a pass does with each texture, sampler and image, so that one layout serves
--- all its variants and both its stages.
---@param stages lfx.StageName[]
---@param pieces_of fun(stage: lfx.StageName): string[]
---@return table<string, integer>
function wgsl.uses(stages, pieces_of)
  local uses = {}
  for _, stage in ipairs(stages) do
    local pieces = table.concat(pieces_of(stage))
    for name, bits in (pieces ~= "" and core.uses(pieces) or ""):gmatch("([^\n]*) (%d+)\n") do
      uses[name] = (uses[name] or 0) | tonumber(bits)
    end
  end
  return uses
end

local FORMAT_ENDINGS = { [""] = "unorm", _snorm = "snorm", f = "float", i = "sint", ui = "uint" }

---@param resource lfx.Resource
---@param uses integer
local function add_texture(resource, uses)
  local type = resource.field.type
  local dimension = (type:match("%dD") or "cube"):lower()
  resource.view_dimension = dimension .. (type:find("Array") and "-array" or "")
  if resource.kind == "image" then
    local channels, ending = (resource.image_format or ""):match("^(%l+%d+)(.*)$")
    resource.texel_format = FORMAT_ENDINGS[ending] and channels .. FORMAT_ENDINGS[ending]
    resource.binding_type = uses & WRITTEN == 0 and "read-only"
      or uses & READ == 0 and "write-only"
      or "read-write"
    return
  end
  local integer = type:find("^i") and "sint" or type:find("^u") and "uint"
  local is_combined = resource.kind == "sampler"
  local is_depth = is_combined and type:find("Shadow") or not is_combined and uses & COMPARED ~= 0
  local has_sampler = not integer and not type:find("MS")
  resource.binding_type = integer
    or is_depth and "depth"
    or has_sampler and uses & FILTERED ~= 0 and "float"
    or "unfilterable-float"
  if is_combined and has_sampler then
    resource.sampler_type = is_depth and "comparison" or "filtering"
    resource.sampler_slot = resource.slot + wgsl.SAMPLER_OFFSET
  end
end

--- Fills in what a bind group layout says of a resource.
---@param resource lfx.Resource with its slot
---@param uses integer?
function wgsl.add_binding(resource, uses)
  local kind = resource.kind
  uses = uses or 0
  if kind == "uniform_block" or kind == "push_constants" then
    resource.binding_type = "uniform"
  elseif kind == "storage_block" then
    local is_writable = resource.access == nil or resource.access == "write"
    resource.binding_type = is_writable and "storage" or "read-only-storage"
  elseif kind == "sampler_state" then
    resource.sampler_type = uses & COMPARED ~= 0 and "comparison"
      or uses & SAMPLES_DEPTHS ~= 0 and "non-filtering"
      or "filtering"
  elseif kind == "sampler" or kind == "texture" or kind == "image" then
    add_texture(resource, uses)
  end
end

return wgsl
