--- luafx variants [PATH] [-p PLATFORM] [--json]
local build_command = require("luafx.commands.build")
local json = require("luafx.util.json")
local project_targets = require("luafx.project.targets")
local projects = require("luafx.project")
local recipes = require("luafx.project.recipe")
local variant_search = require("luafx.search")
local wording = require("luafx.log.wording")

local variants =
  { summary = "Count each effect's variants and list the keys read; compile nothing." }

local counted, grouped = wording.counted, wording.grouped

local WIDTH = 100

---@param command table
function variants.declare(command)
  command
    :argument("path", "A project's folder, or one effect file. By default this folder.")
    :args("?")
  command:option("-p --platform", "The platform; by default the project's first.")
  build_command.declare_include_dirs(command)
  command:flag("--json", "Print JSON.")
end

--- A list of names, folded to the width of a page.
---@param lines string[]
---@param heading string
---@param names string[]
local function add_names(lines, heading, names)
  local line = heading
  for _, name in ipairs(names) do
    if #line > #heading and #line + 1 + #name > WIDTH then
      table.insert(lines, line)
      line = (" "):rep(#heading)
    end
    line = line .. " " .. name
  end
  if names[1] then table.insert(lines, line) end
end

---@param search lfx.Search
---@return integer
local function total_of(search)
  local total = 0
  for _, shader in ipairs(search.shaders) do
    total = total + shader.count
  end
  return total
end

---@param search lfx.Search
---@return string
local function as_text(search)
  local target = search.target
  local lines = {
    ("%s: %s, %s (limit %s)"):format(
      target.name,
      counted(search.combinations, "combination"),
      counted(total_of(search), "variant"),
      grouped(target.limit)
    ),
  }
  for _, shader in ipairs(search.shaders) do
    local stage = target.techniques[shader.technique].passes[shader.pass].stages[shader.stage]
    local count = counted(shader.count, "variant")
    local technique = target.techniques[shader.technique]
    local where = target.techniques[2] and ("technique %s, "):format(technique.name) or ""
    if technique.passes[2] then where = ("%spass %d, "):format(where, shader.pass) end
    table.insert(lines, ("  %s%s: %s of %s"):format(where, shader.stage, count, stage.spelled))
    add_names(lines, "    reads", shader.keys_read)
  end
  add_names(lines, "  never read:", search.unread)
  return table.concat(lines, "\n") .. "\n"
end

---@param searches lfx.Search[]
---@param platform string
---@return string
local function as_json(searches, platform)
  local effects = json.object()
  for _, search in ipairs(searches) do
    local stages = json.object()
    for _, shader in ipairs(search.shaders) do
      if shader.technique == 1 and shader.pass == 1 then
        stages[shader.stage] = { variants = shader.count, keys_read = shader.keys_read }
      end
    end
    effects[search.target.name] = {
      combinations = search.combinations,
      limit = search.target.limit,
      stages = stages,
      unread = search.unread,
      variants = total_of(search),
    }
  end
  return json.encode({ effects = effects, platform = platform }) .. "\n"
end

---@param args { path: string?, platform: string?, include_dir: string[], json: boolean? }
---@param log lfx.Log
function variants.run(args, log)
  local project = projects.open(args.path or ".", log, args.include_dir)
  if not project then return end
  local recipe = recipes.load(project, args.platform or project.platforms[1], log)
  if not recipe then return end
  local targets = project_targets.load(project, { recipe }, log)[recipe.name]
  if not targets[1] and not log:failed() then
    local message = "there is no effect here that names a shader and is built for " .. recipe.name
    return log:error({ file = args.path or "." }, message)
  end

  -- A faulty effect's counts would leave out the variants that have the fault.
  local sound = {}
  for _, search in ipairs(variant_search.run(targets, log)) do
    if not search.failed then table.insert(sound, search) end
  end
  if args.json then
    io.stdout:write(as_json(sound, recipe.name))
    return
  end
  for i, search in ipairs(sound) do
    io.stdout:write(i > 1 and "\n" or "", as_text(search))
  end
end

return variants
