--- PS Vita: Cg.
return {
  language = "cg",
  options = {
    attribute_semantics = {
      "POSITION",
      "NORMAL",
      "COLOR0",
      "TEXCOORD0",
      "TEXCOORD1",
      "TEXCOORD2",
      "TEXCOORD3",
      "TEXCOORD4",
      "TEXCOORD5",
      "TEXCOORD6",
      "TEXCOORD7",
      "COLOR1",
      "BLENDWEIGHT",
      "BLENDINDICES",
    },
  },
  rewrites = { "vertex_id" },
  limits = { attributes = 14, varyings = 8, outputs = 1, samplers = 16 },
  binding_spaces = {
    uniform_block = "block",
    sampler = "texture",
    texture = "texture",
    sampler_state = "sampler",
  },
}
