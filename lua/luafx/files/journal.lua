--- What a build learnt from the file system: the files that it read, by content, the folders that
--- it listed, and the files that it looked for in vain. The cache, depfiles and `watch` rest on it.
local core = require("luafx.core.journal")
local paths = require("luafx.util.paths")
local system = require("luafx.core.system")
local tables = require("luafx.util.tables")

local journal = {}

local READS = { t = true, b = true, s = true }
local IS_LISTING, IS_VARIABLE, ABSENT = "l", "e", ""

--- Notes go to `answers` until the result is closed.
---@param answers lfx.Answers? nil notes nothing
---@return table
function journal.keep(answers)
  local previous = core.switch(answers)
  return setmetatable({}, {
    __close = function()
      core.switch(previous)
    end,
  })
end

---@param answers lfx.Answers
---@param more lfx.Answers
function journal.add(answers, more)
  for question, answer in pairs(more) do
    local earlier = answers[question]
    answers[question] = (earlier == nil or earlier == answer) and answer
  end
end

--- The journal that is being kept, if there is one.
---@return lfx.Answers?
function journal.current()
  local current = core.switch(nil)
  core.switch(current)
  return current
end

---@param more lfx.Answers
function journal.note(more)
  local current = journal.current()
  if current then journal.add(current, more) end
end

--- As `keep`, but the notes also go to the journal that was being kept.
---@param answers lfx.Answers
---@param also lfx.Answers? gets them too
---@return table
function journal.keep_too(answers, also)
  local previous = core.switch(answers)
  return setmetatable({}, {
    __close = function()
      core.switch(previous)
      journal.note(answers)
      if also then journal.add(also, answers) end
    end,
  })
end

--- Adds what reading a file with these bytes would.
---@param answers lfx.Answers
---@param path string
---@param bytes string
function journal.expect(answers, path, bytes)
  answers[path .. "b"] = system.hash(bytes)
end

--- Whether the file system still gives these answers.
---@param answers lfx.Answers
---@param today lfx.Answers? keeps what was asked, for calls that share files
---@return boolean
function journal.holds(answers, today)
  today = today or {}
  for question, answer in pairs(answers) do
    today[question] = today[question] or core.ask(question)
    if today[question] ~= answer then return false end
  end
  return true
end

--- Today's answers, where they differ.
---@param answers lfx.Answers
---@return lfx.Answers
function journal.changes(answers)
  local changes = {}
  for question, answer in pairs(answers) do
    local today = core.ask(question)
    if today ~= answer then changes[question] = today end
  end
  return changes
end

--- Whether it is about the text of a file that is there.
---@param question string
---@param answer string|false
---@return boolean
function journal.is_of_text(question, answer)
  return question:find("[st]$") ~= nil and answer ~= ABSENT
end

---@param question string
---@return string
function journal.path_of(question)
  return question:sub(1, -2)
end

--- The files whose content was read, whether or not they were there.
---@param answers lfx.Answers
---@return fun(): string?
function journal.files_read(answers)
  local question
  return function()
    repeat
      question = next(answers, question)
    until not question or READS[question:sub(-1)]
    return question and journal.path_of(question)
  end
end

---@param answers lfx.Answers
---@param file string
---@return boolean
function journal.has_read(answers, file)
  return answers[file .. "t"] ~= nil
end

--- Fewer questions that say as much: reading a file tells its kind, and a shader source's answer
--- covers its text and its real path. Nil if the answers no longer hold, and so may disagree.
---@param answers lfx.Answers
---@return lfx.Answers?
function journal.shortened(answers)
  if not journal.holds(answers) then return nil end
  local kept = {}
  local function is_read(question)
    return (answers[question] or ABSENT) ~= ABSENT
  end
  for question, answer in pairs(answers) do
    local path, letter = journal.path_of(question), question:sub(-1)
    local is_implied = letter:find("[kpt]") and is_read(path .. "s")
      or letter == "k" and is_read(path .. "t")
    if not is_implied then kept[question] = answer end
  end
  return kept
end

--- The contents of files and variables, named without their folders, as any checkout has them.
---@param answers lfx.Answers
---@return table<string, true>
function journal.contents(answers)
  local contents = {}
  for question, answer in pairs(answers) do
    local letter = question:sub(-1)
    if READS[letter] or letter == IS_VARIABLE then
      contents[paths.name(question) .. tostring(answer)] = true
    end
  end
  return contents
end

---@param answers lfx.Answers
---@return boolean
function journal.names_files(answers)
  for question in pairs(answers) do
    if question:sub(-1) ~= IS_VARIABLE then return true end
  end
  return false
end

---@param path string
---@return boolean
local function exists(path)
  return core.ask(path .. "k") ~= ABSENT
end

--- The folder that would change if a file appeared at this path.
---@param path string
---@return string
local function nearest_folder(path)
  local folder = paths.folder(path)
  return (folder == path or exists(folder)) and folder or nearest_folder(folder)
end

---@param answers lfx.Answers
---@return string[] files those read, sorted
---@return string[] folders those listed, or searched for a file that is not there
function journal.inputs(answers)
  local files, folders = {}, {}
  for question, answer in pairs(answers) do
    local path, letter = journal.path_of(question), question:sub(-1)
    if READS[letter] and exists(path) then
      files[paths.tidy(path)] = true
    elseif answer == ABSENT and letter ~= "p" and letter ~= IS_VARIABLE then
      folders[paths.tidy(nearest_folder(path))] = true
    elseif letter == IS_LISTING then
      folders[paths.tidy(path)] = true
    end
  end
  return tables.sorted_keys(files), tables.sorted_keys(folders)
end

return journal
