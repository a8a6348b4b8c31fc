--- Learns what a function of the keys gives, at the cost of only the keys that it reads.
---
--- The function gets a proxy that answers each key with its first value, and notes the order of
--- the reads. Then the last key read moves on to its next value and the function runs again, like
--- an odometer whose wheels appear as they are needed. The runs are the leaves of a decision tree,
--- in which equal subtrees are one.
local faults = require("luafx.script.faults")
local keys = require("luafx.effect.keys")
local sandbox = require("luafx.script.sandbox")
local tables = require("luafx.util.tables")
local values = require("luafx.util.values")

local explore = {}

local MAX_RUNS = 65536

--- A leaf has a `value`. A branch has a `key`, and a child for each position that was tried.
---@class lfx.Tree
---@field id integer
---@field value any
---@field key lfx.Key?
---@field children lfx.Tree[]?

---@class lfx.Question
---@field ask fun(k: table): any, any gives a value, and what identifies it if it is a table
---@field unbuilt boolean? try the known values that are not built too; a fault there gives false

---@class lfx.Wheel
---@field key lfx.Key
---@field position integer
---@field children lfx.Tree[]

---@param scope lfx.Scope
---@param read fun(key: lfx.Key): lfx.Value
---@return table
local function new_proxy(scope, read)
  local meta = { __metatable = false }
  function meta.__index(_, name)
    if scope.keys[name] then return read(scope.keys[name]) end
    if scope.pinned[name] ~= nil then return scope.pinned[name] end
    faults.raise(keys.unknown(scope, type(name) == "string" and name or values.describe(name)))
  end
  function meta.__newindex()
    faults.raise({ message = "a function cannot change the keys" })
  end
  function meta.__pairs(proxy)
    local next_name = tables.sorted(tables.merged(scope.keys, scope.pinned))
    return function()
      local name = next_name()
      if name then return name, proxy[name] end
    end
  end
  return setmetatable({}, meta)
end

---@param wheels lfx.Wheel[]
---@return string when
---@return boolean all_built
local function describe(wheels)
  local words, all_built = {}, true
  for index, wheel in ipairs(wheels) do
    words[index] = wheel.key.name .. "=" .. values.text(wheel.key.values[wheel.position])
    all_built = all_built and wheel.position <= wheel.key.built
  end
  return table.concat(words, " "), all_built
end

--- Makes trees, and gives the same table for an equal one.
---@return fun(value: any, identity: any): lfx.Tree leaf
---@return fun(wheel: lfx.Wheel): lfx.Tree branch
local function tree_makers()
  local leaves, branches, count = {}, {}, 0
  local function intern(known, identity, tree)
    if not known[identity] then
      count = count + 1
      tree.id, known[identity] = count, tree
    end
    return known[identity]
  end
  local function leaf(value, identity)
    return intern(leaves, identity or value, { value = value })
  end
  local function branch(wheel)
    local ids = { wheel.key.name }
    for position, child in ipairs(wheel.children) do
      ids[position + 1] = child.id
    end
    return intern(branches, table.concat(ids, " "), { key = wheel.key, children = wheel.children })
  end
  return leaf, branch
end

local UNSTEADY = {
  message = "this function acts differently from one call to the next",
  help = "it must depend on the keys alone, and change no variable outside itself",
}
local TOO_MANY = {
  message = ("this function has more than the limit of %d cases"):format(MAX_RUNS),
  help = "it is run for every combination of the keys that it reads; split it into smaller ones",
}

--- Call it within `sandbox.limited`.
---@param question lfx.Question
---@param scope lfx.Scope
---@return lfx.Tree?
---@return lfx.Diagnostic?
function explore.tree(question, scope)
  local leaf, branch = tree_makers()
  ---@type lfx.Wheel[], table<lfx.Key, integer>
  local wheels, depth_of = {}, {}
  local reads, steady = 0, true
  local proxy = new_proxy(scope, function(key)
    local depth = depth_of[key]
    if not depth then
      depth = #wheels + 1
      wheels[depth], depth_of[key] = { key = key, position = 1, children = {} }, depth
    end
    if depth > reads then
      steady, reads = steady and depth == reads + 1, depth
    end
    return key.values[wheels[depth].position]
  end)
  local function run()
    return leaf(question.ask(proxy))
  end
  for _ = 1, MAX_RUNS do
    reads = 0
    local fault, tree = sandbox.try(run)
    if not steady or reads < #wheels then return nil, UNSTEADY end
    if fault then
      local when, all_built = describe(wheels)
      if all_built then return nil, tables.merged(fault, { when = when }) end
      tree = leaf(false)
    end
    while true do
      local wheel = wheels[#wheels]
      if not wheel then return tree end
      wheel.children[wheel.position], wheel.position = tree, wheel.position + 1
      if wheel.position <= (question.unbuilt and #wheel.key.values or wheel.key.built) then
        break
      end
      tree = branch(wheel)
      wheels[#wheels], depth_of[wheel.key] = nil, nil
    end
  end
  return nil, TOO_MANY
end

--- The ways down a tree. Positions that lead to the same subtree go together.
---@param tree lfx.Tree
---@return lfx.Case[]
function explore.cases(tree)
  local cases, where = {}, {}
  local function descend(node)
    local key = node.key
    if not key then
      return table.insert(cases, { where = tables.merged(where), value = node.value })
    end
    local positions_of, children = {}, {}
    for position, child in ipairs(node.children) do
      if not positions_of[child] then table.insert(children, child) end
      positions_of[child] = positions_of[child] or {}
      table.insert(positions_of[child], position)
    end
    for _, child in ipairs(children) do
      where[key.name] = positions_of[child]
      descend(child)
    end
    where[key.name] = nil
  end
  descend(tree)
  return cases
end

--- A function to explore, and what to do with its cases.
---@class lfx.Job: lfx.Question
---@field spot lfx.Spot
---@field done fun(cases: lfx.Case[])

--- Explores all the functions of one effect, within one effect's limits.
---@param jobs lfx.Job[]
---@param scope lfx.Scope
---@param file string
---@param log lfx.Log
function explore.all(jobs, scope, file, log)
  if #jobs == 0 then return end
  local trees, problems, current = {}, {}, 1
  local over_limit = sandbox.limited(file, function()
    for index, job in ipairs(jobs) do
      current = index
      trees[index], problems[index] = explore.tree(job, scope)
    end
  end)
  problems[current] = over_limit or problems[current]
  for index, job in ipairs(jobs) do
    if problems[index] then faults.report(log, problems[index], job.spot:name()) end
    if trees[index] then job.done(explore.cases(trees[index])) end
  end
end

return explore
