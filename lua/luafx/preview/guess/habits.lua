--- Reads from HLSL what its reflection does not tell: on which side of its matrices it puts its
--- vectors, and which textures and samplers compare depths.
local core = require("luafx.core.search")
local names = require("luafx.preview.guess.names")
local space = require("luafx.search.space")

local habits = {}

---@class lfx.Habits
---@field has_row_vectors boolean? it writes `mul(v, M)`, and so needs each matrix transposed
---@field compared table<string, true> the names of textures and sampler states

local OF_THE_CAMERA = "model|world|object|view|proj|clip|camera|[ mw]vp |transform"

--- The words of all the sources, in all their branches.
---@param target lfx.Target
---@return string[]
local function words_of(target)
  local desc = { keys = {}, names = {}, groups = {}, readable = {}, compositions = {} }
  desc.files, desc.search_folders = target.shader_files, target.search_folders
  local job <close>, words = core.new_job(desc), {}
  core.open({ job }, { jobs = 1, filters = { target.source_filter } })
  for _, file in ipairs(job:files()) do
    for _, line in ipairs(file.lines) do
      table.move(line, 1, #line, #words + 1, words)
    end
  end
  return words
end

--- The matrix that each argument of a call ends in, as `view.Proj` and `(float3x3)Bones[i]` do.
---@param words string[]
---@param at integer of its opening parenthesis
---@param is_matrix table<string, true>
---@return (string|false)[]
local function matrices_passed(words, at, is_matrix)
  ---@type (string|false)[]
  local found, depth = { false }, 1
  while depth > 0 and words[at + 1] do
    at = at + 1
    local word = words[at]
    depth = depth + (word:find("^[[(]$") and 1 or word:find("^[])]$") and -1 or 0)
    if depth == 1 and word == "," then table.insert(found, false) end
    if depth == 1 and word:find("^[%a_]") then found[#found] = is_matrix[word] and word or false end
  end
  return found
end

--- Most products decide. One with a camera's matrix outweighs others, such as a tangent frame's.
---@param words string[]
---@return boolean
local function has_row_vectors(words)
  local is_matrix, votes = {}, 0
  for at, word in ipairs(words) do
    if word:find("^%l+[34]x[34]$") or word == "matrix" then
      is_matrix[words[at + 1] or ""] = true
    end
  end
  for at, word in ipairs(words) do
    local passed = word == "mul" and matrices_passed(words, at + 1, is_matrix) or {}
    if (passed[1] or passed[2]) and not (passed[1] and passed[2]) then
      local name = passed[1] or passed[2] --[[@as string]]
      local weight = names.has(names.words(name), OF_THE_CAMERA) and #words or 1
      votes = votes + (passed[2] and weight or -weight)
    end
  end
  return votes > 0
end

--- A macro or a function may stand between a texture and its comparison, so its name counts too.
---@param words string[]
---@return table<string, true>
local function compared_in(words)
  local compared = {}
  for at, word in ipairs(words) do
    if word == "SamplerComparisonState" then compared[words[at + 1] or ""] = true end
    if word:find("^SampleCmp") or word:find("^GatherCmp") then
      compared[words[at - 2] or ""] = true
    end
  end
  for at, word in ipairs(next(compared) and words or {}) do
    local type = words[at - 1] == ">" and words[at - 4] or words[at - 1] or ""
    if type:find("^Texture") and word:lower():find("shadow") then compared[word] = true end
  end
  return compared
end

---@param target lfx.Target
---@return lfx.Habits
function habits.of(target)
  for _, placed in ipairs(space.stages_of(target)) do
    if placed.stage.language == "hlsl" then
      local words = words_of(target)
      return { has_row_vectors = has_row_vectors(words), compared = compared_in(words) }
    end
  end
  return { compared = {} }
end

return habits
