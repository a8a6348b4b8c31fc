--- The small project that `luafx init` makes. docs/first-effect.md walks through it.
---@type lfx.NewFile[]
return {
  {
    path = "luafx.lua",
    text = [[
---@type lfx.ProjectFields
return {
  platforms = { "vulkan", "gles3" },
  clip_space = "opengl", -- what the game's matrices are made for; or "direct3d", "vulkan", "native"
  domains = { LIGHT_COUNT = { 1, 2, 4 } },
}
]],
  },
  {
    path = "simple.effect",
    text = [[
---@type lfx.EffectFields
return {
  VertexShader = "simple.vert",
  FragmentShader = "simple.frag",
  Keys = {
    TEXTURED = false, -- a flag: defined as 1, or undefined
    LIT = true,
    LIGHT_COUNT = 1, -- a number: luafx.lua gives its other values
  },
}
]],
  },
  {
    path = "simple.vert",
    text = [[
uniform mat4 u_model;
uniform mat4 u_view_projection;

in vec3 a_position;
in vec3 a_normal;
in vec2 a_uv;

out vec3 v_normal;
out vec2 v_uv;

void main() {
    v_normal = mat3(u_model) * a_normal;
    v_uv = a_uv;
    gl_Position = u_view_projection * u_model * vec4(a_position, 1.0);
}
]],
  },
  {
    path = "simple.frag",
    text = [[
uniform vec4 u_color = vec4(1.0, 0.6, 0.2, 1.0);
uniform sampler2D u_texture;
#ifdef LIT
uniform vec3 u_light_direction[LIGHT_COUNT];
#endif

in vec3 v_normal;
in vec2 v_uv;

out vec4 color;

void main() {
    color = u_color;
#ifdef TEXTURED
    color *= texture(u_texture, v_uv);
#endif
#ifdef LIT
    float light = 0.2;
    for (int i = 0; i < LIGHT_COUNT; i++)
        light += max(dot(normalize(v_normal), -u_light_direction[i]), 0.0);
    color.rgb *= light;
#endif
}
]],
  },
}
