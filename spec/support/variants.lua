--- Lists what a project builds.
local logs = require("luafx.log")
local projects = require("luafx.project")
local recipes = require("luafx.project.recipe")
local searches = require("luafx.search")
local tables = require("luafx.util.tables")
local targets = require("luafx.project.targets")

local variants = {}

--- A request for every variant that `platform` builds: its effect, keys, stage, technique and pass.
function variants.requests(path, platform)
  local log, requests = logs.new(), {}
  local project = assert(projects.open(path, log))
  local recipe = assert(recipes.load(project, platform, log))
  for _, search in
    ipairs(searches.run(targets.load(project, { recipe }, log)[recipe.name], log, {}))
  do
    for _, shader in ipairs(search.shaders) do
      for variant = 1, shader.count do
        table.insert(requests, {
          effect = search.target.name,
          keys = search:values(search:variant_positions(shader, variant)),
          stage = shader.stage,
          technique = shader.technique,
          pass = shader.pass,
        })
      end
    end
  end
  return requests
end

--- So many of a list, evenly spread, with the last.
function variants.sample(list, count)
  local some = {}
  count = math.min(count, #list)
  for index = 1, count do
    some[index] = list[#list * index // count]
  end
  return some
end

--- A sample of the requests that can be drawn: so many of each effect, as items for the viewer.
function variants.items(requests, count)
  local of_effect, items = {}, {}
  for _, request in ipairs(requests) do
    of_effect[request.effect] = of_effect[request.effect] or {}
    if request.stage ~= "compute" then table.insert(of_effect[request.effect], request) end
  end
  for effect, own in tables.sorted(of_effect) do
    for _, request in ipairs(variants.sample(own, count)) do
      table.insert(items, { effect = effect, keys = request.keys })
    end
  end
  return items
end

return variants
