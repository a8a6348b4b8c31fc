--- Tells Make, Ninja and CMake what a build read.
local files = require("luafx.core.files")
local journal = require("luafx.cache.journal")
local paths = require("luafx.util.paths")

local depfile = {}

local SIGNS_OF_A_BUILD_TREE = { "build.ninja", "CMakeCache.txt" }

--- As GCC writes it.
---@param path string
---@return string
local function escaped(path)
  return (path:gsub("(\\*)([ \t])", "%1%1\\%2"):gsub("[#:]", "\\%0"):gsub("%$", "$$"))
end

--- Tells the folders inside the project that building itself changes. As inputs, they would make
--- every run call for another.
---@param root string
---@param written string[] the folders that luafx writes to
---@return fun(folder: string): boolean
local function generated_test(root, written)
  local real_root, verdicts = files.real_path(root) or root, {}
  for _, folder in ipairs(written) do
    verdicts[files.real_path(folder) or folder] = true
  end
  local function is_generated(real)
    if real == real_root or not paths.below(real_root, real) then return false end
    if verdicts[real] == nil then
      verdicts[real] = is_generated(paths.folder(real))
      for _, sign in ipairs(SIGNS_OF_A_BUILD_TREE) do
        verdicts[real] = verdicts[real] or files.kind(real .. "/" .. sign) ~= nil
      end
    end
    return verdicts[real]
  end
  return function(folder)
    return is_generated(files.real_path(folder) or real_root)
  end
end

--- A lone effect looks for a project file all the way up, and folders such as /tmp never rest.
---@param answers lfx.Answers
---@param root string
---@return lfx.Answers
local function without_outer_projects(answers, root)
  local kept = {}
  for question, answer in pairs(answers) do
    local path = journal.path_of(question)
    local is_outer = path:match("[^/]*$") == "luafx.lua" and not paths.below(root, path)
    if not (is_outer and not files.kind(path)) then kept[question] = answer end
  end
  return kept
end

---@param targets string[]
---@param answers lfx.Answers
---@param root string the project's
---@param written string[] the output folder and the cache
---@return string
function depfile.text(targets, answers, root, written)
  local inputs, folders = journal.inputs(without_outer_projects(answers, root))
  local is_generated = generated_test(root, written)
  for _, folder in ipairs(folders) do
    if not is_generated(folder) then table.insert(inputs, folder) end
  end
  local names, rule, empty_rules = {}, {}, {}
  for index, target in ipairs(targets) do
    names[index] = escaped(target)
  end
  rule[1] = table.concat(names, " ") .. ":"
  for index, input in ipairs(inputs) do
    rule[index + 1] = escaped(input)
    -- Without a rule of its own, an input that has been deleted stops Make.
    empty_rules[index] = escaped(input) .. ":\n"
  end
  return table.concat(rule, " \\\n  ") .. "\n" .. table.concat(empty_rules)
end

return depfile
