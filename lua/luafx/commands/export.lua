--- luafx export BUNDLE -o DIR
---
--- Files are named after their content and never after effects, so equal code is written once and
--- no name can lead out of DIR.
local bundle_files = require("luafx.bundle.file")
local journal = require("luafx.files.journal")
local json = require("luafx.util.json")
local manifest = require("luafx.files.manifest")
local saving = require("luafx.files.saving")
local stage_list = require("luafx.util.stages")
local system = require("luafx.core.system")
local tables = require("luafx.util.tables")

local export =
  { summary = "Write a bundle's code and reflection as loose files, with a JSON index." }

local LANGUAGE_EXTENSIONS = { spirv = "spv", essl = "glsl", msl = "metal" }

---@param command table
function export.declare(command)
  command:argument("bundle", "A .fxb file.")
  command:option("-o --output", "The folder to write to."):argname("<dir>"):count(1)
end

---@class lfx.Exporter
---@field bundle lfx.Bundle
---@field extension string
---@field reflections table<lfx.Reflection, string> the paths of those already written
---@field log lfx.Log nothing is written after its first error
---@field read lfx.Answers
---@field manifest lfx.Manifest
---@field saved table<string|integer, { path: string }> both a list, and by path
local Exporter = {}
Exporter.__index = Exporter

---@param path string below the folder
---@param bytes string
---@return string path
function Exporter:save(path, bytes)
  if self.log:failed() or self.saved[path] then return path end
  local file = { path = self.manifest.folder .. "/" .. path, bytes = bytes, role = "exported" }
  if saving.check({ file }, self.read, self.log) and saving.save({ file }, self.log) then
    manifest.add(self.manifest, file)
    file.bytes, self.saved[path], self.saved[#self.saved + 1] = nil, file, file
  end
  return path
end

---@param reflection lfx.Reflection
---@return string path
function Exporter:reflection(reflection)
  if not self.reflections[reflection] then
    local text = json.encode(reflection) .. "\n"
    local hash = (">i8"):unpack(system.hash(text))
    self.reflections[reflection] = self:save(("reflection/%016x.json"):format(hash), text)
  end
  return self.reflections[reflection]
end

---@param variant lfx.Hit
---@param stage lfx.StageName
---@return string path
function Exporter:registers(variant, stage)
  local text = json.encode(self.bundle:registers({ [stage] = variant.index })) .. "\n"
  return self:save(("registers/%016x.json"):format((">i8"):unpack(system.hash(text))), text)
end

---@param index integer
---@param stage lfx.StageName
---@param path string of the bundle
---@return table?
function Exporter:variant(index, stage, path)
  if self.log:failed() then return nil end
  local variant, message = self.bundle:variant(index)
  if not variant then return self.log:error({ file = path }, tostring(message)) end
  local hash = ("%016x"):format(variant.hash)
  local name = ("code/%s.%s.%s"):format(hash, stage_list.BY_NAME[stage].extension, self.extension)
  local unread = {}
  for _, resource in ipairs(variant.reflection.resources) do
    local is_loose = resource.kind == "uniform_block" and resource.name == "Globals"
    for position, member in ipairs(is_loose and resource.field.members or {}) do
      if not self.bundle:reads_loose(index, position) then table.insert(unread, member.name) end
    end
  end
  return {
    unread_uniforms = unread[1] and unread,
    code = self:save(name, variant.code),
    hash = hash,
    reflection = self:reflection(variant.reflection),
    registers = self.bundle:language() == "hlsl" and self:registers(variant, stage) or nil,
    size = #variant.code,
  }
end

--- The effect's tables, with keys and values counted from 0, as readers of JSON expect.
---@param name string
---@param path string of the bundle
---@return table
function Exporter:effect(name, path)
  local effect = assert(self.bundle:tables(name))
  local function count_keys_from_zero(list)
    for _, item in ipairs(list) do
      item.key = item.key - 1
    end
  end
  effect.name = nil
  effect.layout_hash = effect.layout_hash and ("%016x"):format(effect.layout_hash)
  count_keys_from_zero(effect.nodes)
  count_keys_from_zero(effect.ties)
  for _, program in ipairs(effect.programs) do
    local technique = effect.techniques[program.technique]
    local pass = technique and technique.passes[program.pass] or { stages = {} }
    for stage_name, index in pairs(json.object(program.variants)) do
      local stage = pass.stages[stage_name]
      program.variants[stage_name] = stage and stage.variants[1] and index - stage.variants[1]
    end
    program.technique, program.pass = program.technique - 1, program.pass - 1
  end
  for _, key in ipairs(effect.keys) do
    key.default = key.default - 1
  end
  for _, technique in ipairs(effect.techniques) do
    for _, pass in ipairs(technique.passes) do
      count_keys_from_zero(pass.states.selector.reads)
      for stage_name, stage in tables.sorted(pass.stages) do
        count_keys_from_zero(stage.selector.reads)
        for position, index in ipairs(stage.variants) do
          stage.variants[position] = self:variant(index, stage_name, path)
        end
      end
    end
  end
  return effect
end

--- In the order of their bits in core/runtime/engine_format.h.
local REPLACEABLE =
  { "blend", "color_mask", "cull", "depth_test", "depth_write", "depth_compare", "stencil" }

---@param bundle lfx.Bundle
---@return table
local function setups_of(bundle)
  local setups = json.object(bundle:setups())
  for _, setup in pairs(setups) do
    for _, layer in ipairs(setup.layers) do
      local keys, replaces = json.object(), {}
      for position = 1, #layer.keys - 1, 2 do
        keys[layer.keys[position]] = layer.keys[position + 1]
      end
      for bit, group in ipairs(REPLACEABLE) do
        if layer.replaces >> bit - 1 & 1 == 1 then table.insert(replaces, group) end
      end
      layer.keys, layer.replaces = keys, replaces
    end
  end
  return setups
end

---@param args { bundle: string, output: string }
---@param log lfx.Log
function export.run(args, log)
  if args.output == "" then return log:error(nil, "-o needs a folder's name") end
  local read = {}
  local _ <close> = journal.keep(read)
  local bundle = bundle_files.open(args.bundle, log)
  if not bundle then return end
  local language = bundle:language()
  local exporter = setmetatable({
    bundle = bundle,
    log = log,
    read = read,
    manifest = { folder = args.output, owner = "export", lines = {} },
    saved = {},
    extension = LANGUAGE_EXTENSIONS[language] or language:match("^%w+$") or "bin",
    reflections = {},
  }, Exporter)
  local effects = json.object()
  for _, name in ipairs(bundle:effects()) do
    effects[name] = exporter:effect(name, args.bundle)
  end
  -- Last, so that an index never names a file that is not there.
  local index = { format = 1, platform = bundle:platform(), language = language, effects = effects }
  index.optimized, index.shared = bundle:is_optimized(), bundle:is_shared()
  index.setups = setups_of(bundle)
  exporter:save("index.json", json.encode(index) .. "\n")
  if not log:failed() then manifest.settle(exporter.manifest, exporter.saved, read, log) end
end

return export
