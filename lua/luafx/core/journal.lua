---@meta luafx.core.journal
--- Notes what luafx.core.files learns from the file system.
local journal = {}

--- From a question, which is a path and a letter, to a hash of its answer. The answer is "" if
--- nothing was there, and false if it changed between two askings. The letters are k for `kind`,
--- p for `real_path`, t for `read_text`, b for `read_bytes`, l for `list`, s for a source,
--- and e for a variable of the environment.
---@alias lfx.Answers table<string, string|false>

--- From now on, notes go to this table, or nowhere.
---@param answers lfx.Answers?
---@return lfx.Answers? previous
function journal.switch(answers) end

--- Today's answer. It is not noted.
---@param question string
---@return string
function journal.ask(question) end

return journal
