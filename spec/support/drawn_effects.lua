--- The files of a project whose pictures can be worked out by hand.
local files = {}

local function effect(name, vertex, fragment, more)
  files[name .. ".vert"], files[name .. ".frag"] = vertex, "out vec4 result;\n" .. fragment
  local text = "{ VertexShader = '%s.vert', FragmentShader = '%s.frag', %s }"
  files[name .. ".effect"] = text:format(name, name, more or "")
end

local FLAT = [[
  in vec2 position;
  out vec2 uv;
  void main() { gl_Position = vec4(position, 0.0, 1.0); uv = 0.5 + 0.5 * position; }
]]

effect(
  "swapped",
  [[
  in vec2 position;
  out vec3 first;
  out vec3 second;
  void main() {
    gl_Position = vec4(position, 0.0, 1.0);
    first = vec3(1.0, 0.0, 0.0);
    second = vec3(0.0, 0.0, 1.0);
  }
]],
  [[
  in vec3 second;
  in vec3 first;
  void main() { result = vec4(first + 0.2 * second, 1.0); }
]]
)

effect(
  "gradient",
  FLAT,
  [[
  in vec2 uv;
  void main() { result = vec4(uv, gl_FragCoord.y < 8.0 && gl_FrontFacing ? 1.0 : 0.0, 1.0); }
]]
)

-- Each column of pixels shows one of the block's 16 numbers.
effect(
  "packing",
  FLAT,
  [[
  layout(std140) uniform Probe { vec2 p[3]; mat3 m; float f; };
  float pick(vec4 numbers, float at) {
    return dot(numbers, vec4(equal(vec4(at), vec4(0, 1, 2, 3))));
  }
  void main() {
    float at = floor(gl_FragCoord.x);
    float number = pick(vec4(p[0], p[1]), at) + pick(vec4(p[2], m[0].xy), at - 4.0)
      + pick(vec4(m[0].z, m[1]), at - 8.0) + pick(vec4(m[2], f), at - 12.0);
    result = vec4(number / 255.0, 0.0, 0.0, 1.0);
  }
]]
)

effect(
  "kinds",
  FLAT,
  [[
  struct Part { vec3 tint; float weights[2]; };
  uniform Part parts[2];
  uniform bool is_on;
  uniform int level;
  uniform float preset = 0.6;
  void main() {
    float red = is_on ? parts[1].tint.z * parts[1].weights[1] : 0.0;
    result = vec4(red, float(level) / 255.0, preset, 1.0);
  }
]]
)

effect(
  "paint",
  [[
  in vec2 position;
  uniform vec3 place = vec3(1.0, 1.0, 0.5);
  void main() { gl_Position = vec4(position * place.xy, place.z, 1.0); }
]],
  [[
  uniform vec4 paint;
  void main() { result = paint; }
]],
  [[
  Keys = { MODE = { "plain", "alpha", "add", "both", "green", "mark", "marked" } },
  RenderStates = function(k)
    return ({
      plain = {},
      alpha = { AlphaTransparency = true },
      add = { Blend = "Additive" },
      both = { DrawBothTriangleSides = true },
      green = { ColorMask = "G" },
      mark = {
        ColorMask = "", DepthWriting = false, Stencil = { Reference = 5, Pass = "Replace" },
      },
      marked = { Stencil = { Reference = 5, Compare = "Equal" } },
    })[k.MODE]
  end,
]]
)

local LIT = [[
  in vec2 uv;
  uniform vec4 light_position[ROOM];
  uniform vec3 light_color[ROOM];
  uniform float base_pass;
  void main() {
    vec3 sum = vec3(0.1 * base_pass);
    for (int i = 0; i < ROOM; i++)
      sum += light_color[i] * (1.0 - 0.7 * distance(uv, light_position[i].xy));
    result = vec4(sum, 1.0);
  }
]]
effect("four_lights", FLAT, LIT, "Defines = { ROOM = 4 }, Lights = 9")
effect("nine_lights", FLAT, LIT, "Defines = { ROOM = 9 }")

local CORNER_COLOR = "in vec3 shade; void main() { result = vec4(shade, 1.0); }"
local TWO_SIDED = "RenderStates = { DrawBothTriangleSides = true }"

effect(
  "sprite",
  [[
  out vec3 shade;
  void main() {
    vec2 corner = vec2(float(gl_VertexID >> 1), float(gl_VertexID % 2));
    gl_Position = vec4(corner, 0.0, 1.0);
    shade = vec3(corner, 1.0);
  }
]],
  CORNER_COLOR,
  TWO_SIDED
)

effect(
  "centered_sprite",
  [[
  out vec3 shade;
  void main() {
    vec2 offset = vec2(float(gl_VertexID >> 1) - 0.5, float(gl_VertexID % 2) - 0.5);
    gl_Position = vec4(offset, 0.0, 1.0);
    shade = vec3(offset + 0.5, 1.0);
  }
]],
  CORNER_COLOR,
  TWO_SIDED
)

effect(
  "batched_sprites",
  [[
  uniform vec3 sprites[2] = vec3[](vec3(-1.0, -1.0, 0.2), vec3(0.0, 0.0, 1.0));
  out vec3 shade;
  void main() {
    vec3 sprite = sprites[gl_VertexID / 6];
    vec2 corner = vec2(float(((gl_VertexID + 2) / 3) % 2), float(((gl_VertexID + 1) / 3) % 2));
    gl_Position = vec4(sprite.xy + corner, 0.0, 1.0);
    shade = vec3(corner, sprite.z);
  }
]],
  CORNER_COLOR,
  TWO_SIDED
)

return files
