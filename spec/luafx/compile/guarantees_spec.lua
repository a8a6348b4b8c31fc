local building = require("spec.support.building")

local function fragment(head, body)
  return { fragment = ("%s\nout vec4 color;\nvoid main() { %s }\n"):format(head, body) }
end

local function compute(size, head, body)
  local text = "layout(%s) in;\n%s\nbuffer Out { vec4 o; };\nvoid main() { %s }"
  return { compute = text:format(size, head or "", body or "o = vec4(1);") }
end

local function images(count)
  return fragment(
    building.series("layout(rgba8) uniform writeonly image2D i@; ", count),
    building.series("imageStore(i@, ivec2(0), vec4(1)); ", count)
  )
end

local function nested(depth)
  local head = "struct S1 { vec4 v; }; "
  for level = 2, depth do
    head = ("%sstruct S%d { S%d v; }; "):format(head, level, level - 1)
  end
  return fragment(("%suniform S%d s;"):format(head, depth), "color = s" .. (".v"):rep(depth) .. ";")
end

--- Each row: the platform, a shader of some size, the largest size that passes, and what one more
--- gives.
local ROWS = {
  {
    "vulkan",
    function(n)
      return fragment(("uniform B { vec4 a[%d]; };"):format(n), "color = a[0];")
    end,
    1024,
    "e.frag:1:9: warning: the block 'B' passes 16384 bytes",
  },
  {
    "vulkan",
    function(n)
      return fragment(
        ("layout(push_constant) uniform P { float a[%d]; };"):format(n),
        "color.x = a[0];"
      )
    end,
    32,
    "e.frag:1:31: warning: this needs 132 bytes of push constants, and vulkan guarantees 128",
  },
  {
    "vulkan",
    function(n)
      return fragment(("uniform sampler2D s[%d];"):format(n), "color = texture(s[0], vec2(0));")
    end,
    16,
    "e.frag:1:19: warning: this needs 17 textures or samplers, and vulkan guarantees 16",
  },
  {
    "vulkan",
    function(n)
      return fragment(("layout(set = %d) uniform B { vec4 a; };"):format(n), "color = a;")
    end,
    3,
    "warning: this needs 5 descriptor sets, and vulkan guarantees 4",
  },
  {
    "vulkan",
    function(n)
      return compute("local_size_x = 1, local_size_y = " .. n)
    end,
    128,
    "e.comp:1:26: warning: this needs 129 threads along y, and vulkan guarantees 128",
  },
  {
    "d3d11",
    function(n)
      return compute("local_size_x = 32, local_size_y = " .. n)
    end,
    32,
    "e.comp:1:8: error: this needs 1056 threads in a group, and d3d11 has 1024",
  },
  {
    "d3d11",
    function(n)
      return compute("local_size_x = 1", ("shared vec3 t[%d];"):format(n), "o.xyz = t[1];")
    end,
    2730,
    "e.comp:2:13: error: this needs 32772 bytes of shared memory, and d3d11 has 32768",
  },
  {
    "metal",
    function(n)
      return compute("local_size_x = 1", ("shared vec3 t[%d];"):format(n), "o.xyz = t[1];")
    end,
    2048,
    "e.comp:2:13: error: this needs 32784 bytes of shared memory, and metal has 32768",
  },
  {
    "d3d11",
    function(n)
      return fragment(("uniform vec4 a[%d];"):format(n), "color = a[0];")
    end,
    4096,
    "e.frag:1:14: error: this needs 65552 bytes in one block, and d3d11 has 65536",
  },
  {
    "d3d11",
    images,
    7,
    "error: there is no slot for 'i8': d3d11 has 8 for colour outputs, images",
  },
  {
    "d3d11",
    function(n)
      local blocks = building.series("uniform B@ { vec4 b@; }; ", n)
      local sum = "color = p" .. building.series(" + b@", n) .. ";"
      return fragment("layout(push_constant) uniform P { vec4 p; }; " .. blocks, sum)
    end,
    13,
    "e.frag:1:31: error: there is no slot for 'P': d3d11 has 14 for blocks and push constants",
  },
  {
    "gles2",
    function(n)
      local head = ("uniform A { vec4 a[6]; }; uniform B { vec4 b[6]; }; uniform vec4 c[%d];"):format(
        n
      )
      return fragment(head, "color = a[0] + b[0] + c[0];")
    end,
    4,
    "warning: the uniforms of this stage take 272 bytes together, and gles2 guarantees 256",
  },
  { "gles3", nested, 4, "e.frag:3:23: error: on gles3, the structs in 'S5' are nested too deeply" },
  {
    "gles2",
    function(n)
      local name = ("a"):rep(n)
      return fragment(
        "uniform vec4 " .. name .. ";",
        ("vec4 %sb = %s; color = %sb;"):format(name, name, name)
      )
    end,
    256,
    "e.frag:1:14: error: on gles2, the name 'aaa",
  },
}

describe("a platform's limits and guarantees #slow", function()
  for _, row in ipairs(ROWS) do
    local platform, shader, most, message = table.unpack(row)
    it(("on %s: %s"):format(platform, message:match("%a+: (.*)")), function()
      building.ok(shader(most), { platform = platform })
      local outcome = building.run(shader(most + 1), { platform = platform })
      assert.matches(message, outcome.messages, 1, true)
      assert.equal(message:find("warning") ~= nil, outcome.bundle ~= nil)
    end)
  end

  it("name the keys under which they are passed", function()
    local parts = compute("local_size_x = N")
    parts.fields = "Keys = { N = { 64, 256 } }"
    assert.matches("256 threads.*when N=256", building.run(parts).messages)
  end)
end)
