--- lua5.4 materials_usage.lua FOLDER: prints 300 random requests for the effect "materials" of that
--- Babylon project. Each key is at its default in two requests of three.
local REQUESTS, SEED = 300, 300

--- The engine sets these keys only together with another.
local NEEDS = {
  CLEARCOAT_DEFAULTIOR = "CLEARCOAT",
  GAMMAALBEDO = "ALBEDO",
  GAMMAEMISSIVE = "EMISSIVE",
  HORIZONOCCLUSION = "REFLECTION",
  PARALLAX = "BUMP",
  PREMULTIPLYALPHA = "ALPHABLEND",
  RADIANCEOCCLUSION = "REFLECTION",
  SHEEN_ROUGHNESS = "SHEEN",
  USESPHERICALFROMREFLECTIONMAP = "REFLECTION",
  VERTEXALPHA = "VERTEXCOLOR",
}

local folder = ...
local keys, names = {}, {}
for _, effect in ipairs({ "base", "pbr", "materials" }) do
  for name, values in pairs(dofile(("%s/%s.effect"):format(folder, effect)).Keys) do
    keys[name] = values or { false, true }
    table.insert(names, name)
  end
end
table.sort(names)

math.randomseed(SEED)
for _ = 1, REQUESTS do
  local chosen, words = {}, { "materials" }
  for _, name in ipairs(names) do
    chosen[name] = math.random(3) == 1 and keys[name][math.random(2, #keys[name])]
  end
  for _, name in ipairs(names) do
    if chosen[name] and chosen[NEEDS[name] or name] then
      table.insert(words, ("%s=%s"):format(name, chosen[name]))
    end
  end
  print(table.concat(words, " "))
end
