--- luafx init [SHADER]... [--name NAME] [--entry NAME]... [--editor]
--- A file named init.lua would be the folder's own module, so this one is named otherwise.
local draft = require("luafx.scaffold")
local editor = require("luafx.scaffold.editor")
local files = require("luafx.core.files")
local guess = require("luafx.scaffold.guess")
local paths = require("luafx.util.paths")
local projects = require("luafx.project")
local sample = require("luafx.scaffold.starter")
local scaffold_text = require("luafx.scaffold.text")
local shader_stages = require("luafx.scaffold.stages")
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")
local wording = require("luafx.log.wording")

local command = { summary = "Start a project here, or draft an effect for shaders that you have." }

local WRONG_USAGE = 2
--- The compiler may stop at the first name that it misses.
local MOST_ROUNDS = 16
local IGNORED = { path = ".gitignore", text = "/out/\n/.luafx-cache/\n" }

---@param parser table
function command.declare(parser)
  parser
    :argument(
      "shaders",
      "A vertex and a fragment shader, a file with both, or a compute shader. Default: a sample."
    )
    :argname("<shader>")
    :args("*")
  parser:option("--name", "The drafted effect's name; by default the last shader's.")
  parser:option("--entry", "An entry point to use, where HLSL has several for a stage."):count("*")
  parser:flag("--editor", "Only write the files for lua-language-server, or bring them up to date.")
end

---@param format string
---@param ... any
local function say(format, ...)
  io.stdout:write((format:format(...):gsub("[\0-\9\11-\31\127]", "?")), "\n")
end

---@param path string
---@param text string
---@param log lfx.Log
local function save(path, text, log)
  local how, problem = files.save(path, text)
  if not how then log:error({ file = path }, "cannot write this file: " .. problem) end
end

--- Nothing that the user may have written is ever replaced.
---@param root string
---@param file lfx.NewFile
---@param log lfx.Log
---@return boolean is_new
local function create(root, file, log)
  local path = paths.join(root, file.path)
  if log:failed() or files.kind(path) then return false end
  save(path, file.text, log)
  if not log:failed() then say("wrote %s", path) end
  return true
end

---@param root string
---@param log lfx.Log
local function set_up_editor(root, log)
  local folder = paths.join(root, editor.FOLDER)
  for _, file in ipairs(editor.annotations()) do
    if not log:failed() then save(paths.join(folder, file.path), file.text, log) end
  end
  for _, file in ipairs(editor.settings()) do
    local path = paths.join(root, file.path)
    local own = not create(root, file, log) and files.read_text(path)
    if own and not own:find("*.effect", 1, true) then
      say("kept %s; for editor support, add to it:\n%s", path, file.text:match("^{\n(.*)\n}"))
    end
  end
end

---@param log lfx.Log
local function start_sample(log)
  for _, file in ipairs(sample) do
    if files.kind(file.path) then
      local help = "'luafx init A.vert A.frag' adds an effect to a project, and"
        .. " 'luafx init --editor' adds editor support"
      return log:error(
        { file = file.path },
        "this file is here already, so nothing was written",
        help
      )
    end
  end
  for _, file in ipairs(tables.joined(sample, { IGNORED })) do
    create(".", file, log)
  end
  set_up_editor(".", log)
  if not log:failed() then say("next: luafx build") end
end

--- The project that the working folder is in.
---@param log lfx.Log
---@return lfx.Project?
local function project_here(log)
  local root = projects.root_for(".")
  if not files.kind(paths.join(root, "luafx.lua")) then return projects.empty(".") end
  return (root == "." or projects.check_trust(root, log)) and projects.open(root, log) or nil
end

---@param drafted lfx.Draft
---@return string
local function kinds_of(drafted)
  local counts, words = { boolean = 0, number = 0, table = 0 }, {}
  for _, key in ipairs(drafted.keys) do
    counts[type(key.value)] = counts[type(key.value)] + 1
  end
  for i, kind in ipairs({ { "boolean", "flag" }, { "number", "number" }, { "table", "choice" } }) do
    words[i] = wording.counted(counts[kind[1]], kind[2])
  end
  return table.concat(words, ", ")
end

--- What a project file that is already there would need.
---@param project lfx.Project
---@param wanted { include_dirs: string[], usage: string? }
local function ask_for_fields(project, wanted)
  local literal, file = scaffold_text.literal, paths.join(project.root, "luafx.lua")
  for _, folder in ipairs(wanted.include_dirs) do
    say("to do: in %s, add %s to include_dirs", file, literal(folder))
  end
  if wanted.usage then say("to do: in %s, add %s to usage", file, literal(wanted.usage)) end
end

--- HLSL is for Direct3D. GLSL is for OpenGL, unless it has what only Vulkan's has.
---@param stages lfx.GivenStage[]
---@return string
local function guess_clip_space(stages)
  if stages[1].entry then return "direct3d" end
  for _, stage in ipairs(stages) do
    local source = files.read_text(stage.file) or ""
    for _, sign in ipairs({
      "[(,]%s*set%s*=",
      "push_constant",
      "gl_VertexIndex",
      "gl_InstanceIndex",
    }) do
      if source:find(sign) then return "vulkan" end
    end
  end
  return "opengl"
end

--- Settles what only the compiler can tell: the version, and the macros in small letters.
---@param path string
---@param drafted lfx.Draft
---@param has_version boolean
---@param log lfx.Log
---@return lfx.Diagnostic? fault the first that remains
local function complete(path, drafted, has_version, log)
  local has_grown, fault
  for _ = 1, MOST_ROUNDS do
    if not (has_version or drafted.version) then drafted.version = draft.best_version(path) end
    save(path, scaffold_text.effect(drafted), log)
    has_grown, fault = draft.add_undeclared(path, drafted)
    if not has_grown then return fault end
    save(path, scaffold_text.effect(drafted), log)
  end
  return fault
end

---@param project lfx.Project
---@param stages lfx.GivenStage[]
---@param name string
---@param log lfx.Log
local function write_draft(project, stages, name, log)
  local drafted, include_dirs, has_version = draft.new(project, stages)
  local path, fields = name .. ".effect", { include_dirs = include_dirs, domains = drafted.domains }
  fields.clip_space = guess_clip_space(stages)
  local is_new =
    create(project.root, { path = "luafx.lua", text = scaffold_text.project(fields) }, log)
  create(".", { path = path, text = scaffold_text.effect(drafted) }, log)
  if log:failed() then return end

  local count, is_past_limit = draft.count(path)
  if is_past_limit then
    drafted.usage = name .. ".usage"
    local way = paths.way(project.root, ".")
    local example = drafted.keys[1] and " " .. drafted.keys[1].name .. "=..." or ""
    local head =
      "# One line for each combination to build. A game's log of misses has this form.\n# %s\n"
    create(".", { path = drafted.usage, text = head:format(paths.join(way, name) .. example) }, log)
    fields.usage = paths.join(way, drafted.usage)
    if is_new then save("luafx.lua", scaffold_text.project(fields), log) end
    save(path, scaffold_text.effect(drafted), log)
  end
  local fault = complete(path, drafted, has_version, log)
  if fault and is_past_limit and drafted.domains[1] then
    guess.lower_counts(drafted, drafted.found)
    save(path, scaffold_text.effect(drafted), log)
    fault = complete(path, drafted, has_version, log)
  end
  if is_new then create(".", IGNORED, log) end
  set_up_editor(project.root, log)
  if log:failed() then return end

  local variants = count and not is_past_limit and "; " .. wording.counted(count, "variant") or ""
  say("%s: %s%s", path, kinds_of(drafted), variants)
  if is_past_limit then
    say(
      "That is too many variants to build, so it is OnDemand: list what you need in %s.",
      drafted.usage
    )
  end
  for _, macro in ipairs(drafted.unknown) do
    say("to do: in %s, give %s its text under Defines", path, macro)
  end
  if drafted.guesses[1] then
    local guesses = wording.counted(#drafted.guesses, "value")
    say("to do: in %s, check the %s under Guesses", path, guesses)
  end
  if fault then say("to do: the draft does not build yet: %s", fault.message) end
  if not is_new then ask_for_fields(project, fields) end
end

---@class lfx.InitArguments
---@field shaders string[]
---@field entry string[]
---@field name string?
---@field editor boolean?

---@param args lfx.InitArguments
---@param log lfx.Log
---@return lfx.Project?
---@return lfx.GivenStage[]?
---@return string[]? others entry points
local function stages_given(args, log)
  local given, are_hlsl = shader_stages.read(args.shaders, log)
  local project = given and project_here(log)
  if not (given and project) then return nil end
  if not are_hlsl and args.entry[1] then
    return log:error(nil, "--entry is for HLSL, and these shaders are GLSL")
  elseif not are_hlsl then
    return project, shader_stages.of_glsl(given, log)
  end
  return project,
    shader_stages.of_hlsl(given, args.entry, function(path)
      return (draft.survey(project, { path }, "hlsl"))
    end, log)
end

---@param args lfx.InitArguments
---@param log lfx.Log
local function start_draft(args, log)
  if files.kind(args.shaders[1]) == "folder" then
    local help = "run 'luafx init' inside it, or name shader files"
    return log:error(nil, ("'%s' is a folder"):format(args.shaders[1]), help)
  end
  local project, stages, others = stages_given(args, log)
  if not (stages and project) then return end
  local name = args.name or shader_stages.effect_name(stages)
  name = name:gsub("%.effect$", "")
  if not name:find("^[^./\\%c][^/\\%c]*$") then
    local help = "give --name a file's name with no folder; the effect goes in the working folder"
    return log:error(nil, ("an effect cannot be named '%s'"):format(name), help)
  elseif files.kind(name .. ".effect") then
    local help = "remove it, or choose another name with --name"
    return log:error({ file = name .. ".effect" }, "this effect is here already", help)
  end
  write_draft(project, stages, name, log)
  if log:failed() then return end
  if others and others[1] then
    say(
      "For another entry point, run this again with --name and --entry: %s.",
      spelling.list(others, "or")
    )
  end
  say("next: luafx build")
end

---@param args lfx.InitArguments
---@param log lfx.Log
---@return integer?
function command.run(args, log)
  local option = args.name and "--name" or args.entry[1] and "--entry"
  if args.editor and args.shaders[1] or option and not args.shaders[1] then
    log:error(
      nil,
      args.editor and "--editor takes no shaders" or option .. " needs shaders to draft for"
    )
    return WRONG_USAGE
  elseif args.editor then
    local root = projects.root_for(".")
    set_up_editor(root, log)
    if not log:failed() then say("%s is up to date", paths.join(root, editor.FOLDER)) end
  elseif args.shaders[1] then
    start_draft(args, log)
  else
    start_sample(log)
  end
end

return command
