--- Turns a search's diagrams into the lookup tables of an lfx.Built.
local lights = require("luafx.search.lights")
local space = require("luafx.search.space")

---@alias lfx.StageOf fun(shader: lfx.Shader): lfx.Variant[], string[], lfx.Labelled?

---@param search lfx.Search
---@param stage_of lfx.StageOf
---@return lfx.Built
return function(search, stage_of)
  local target = search.target

  -- All diagrams leave the job in one call, so that they share their nodes.
  local diagrams, homes = {}, {}
  local function export(owner, field, diagram)
    table.insert(diagrams, diagram)
    table.insert(homes, { owner = owner, field = field })
    return owner
  end

  local function selector(root, reads)
    local listed = {}
    for number, key in ipairs(target.keys) do
      if key.built < space.arity(key) and reads[number] ~= 0 then
        table.insert(listed, export({ key = number }, "where", reads[number]))
      end
    end
    return export({ reads = listed }, "root", root)
  end

  local built = { name = target.name, keys = target.keys, techniques = {} }
  built.requests = target.requests
  export(built, "allowed", search.permitted)
  for t, technique in ipairs(search.states) do
    local source, need = target.techniques[t], search.needs[t]
    local own = { name = source.name, priority = source.priority, passes = {} }
    own.capabilities, own.max_passes = source.capabilities, source.max_passes
    built.techniques[t] = export(own, "need", need)
    for p, choice in ipairs(technique) do
      local root = search.job:both(choice.diagram, need)
      local states = { selector = selector(root, choice.reads), values = choice.values }
      own.passes[p] = { stages = {}, states = states }
    end
  end
  local passes, finished = {}, {}
  for _, shader in ipairs(search.shaders) do
    local variants, pieces, diagram = stage_of(shader)
    local pass = target.techniques[shader.technique].passes[shader.pass]
    local own = built.techniques[shader.technique].passes[shader.pass]
    if passes[#passes] ~= own then
      passes[#passes + 1], finished[#passes + 1] = own, {}
    end
    finished[#passes][shader.stage] =
      { shader = shader, variants = variants, diagram = diagram or shader.diagram }
    own.stages[shader.stage] = {
      spelled = pass.stages[shader.stage].spelled,
      selector = selector(diagram or shader.diagram, shader.reads),
      variants = variants,
      pieces = pieces,
    }
  end
  local lit = lights.of_passes(search, finished)
  for index, pass in ipairs(passes) do
    if lit[index] then
      pass.most_lights, pass.can_repeat = lit[index].most, lit[index].can_repeat
      export(pass, "lights", lit[index].diagram)
      pass.light_uses = {}
      for i, use in ipairs(lit[index].uses) do
        pass.light_uses[i] = export({ kind = use.kind, name = use.name }, "room", use.room)
      end
    end
  end

  local nodes, roots = search.job:packed_nodes(diagrams)
  built.nodes = nodes
  for i, home in ipairs(homes) do
    home.owner[home.field] = roots[i]
  end
  return built
end
