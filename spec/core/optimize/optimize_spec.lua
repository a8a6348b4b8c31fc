local building = require("spec.support.building")
local folder = require("spec.support.folder")
local pictures = require("spec.support.pictures")
local platforms = require("spec.support.platforms")
local random_computation = require("spec.support.random_computation")
local random_program = require("spec.support.random_program")
local tables = require("luafx.util.tables")
local variants = require("spec.support.variants")

local HEAD = "#version 450\nuniform float u; uniform int n; out vec4 color;\n"

--- The optimised function of a fragment shader, and the whole module. Both are valid.
local function optimized(source, head)
  local outcome = building.ok({ fragment = (head or HEAD) .. source }, { optimize = true })
  local text = building.disassembly(outcome:hit("fragment"))
  return text:match("OpFunction .*"), text
end

local function count(text, word)
  return select(2, text:gsub(word .. "%f[%W]", ""))
end

describe("-O", function()
  it("inlines calls, and leaves no variable that it can hold", function()
    local _, text = optimized([[
      struct Light { vec3 tint; float power[2]; };
      float total = 0.0;
      void add(inout Light light, float more) { light.power[1] += more; total += more; }
      float first_above(float limit) {
        for (int i = 0; i < n; i++) if (float(i) * u > limit) return float(i);
        return -1.0;
      }
      void main() {
        Light light = Light(vec3(u), float[](1.0, 2.0));
        if (u > 0.5) add(light, first_above(3.0));
        color = vec4(light.tint * light.power[1], total);
      }]])
    assert.equal(1, count(text, "OpFunction"))
    assert.same({ 0, 0 }, { count(text, "OpVariable %S+ Function"), count(text, "Private") })
    assert.equal(1, count(text, "OpStore"))
    assert.matches("OpPhi", text)
  end)

  it("folds constants through variables, calls and branches", function()
    local code, text = optimized([[
      float halved(float x, bool really) { if (really) return x * 0.5; return u; }
      void main() {
        float k = 4.0; int mode = 2; vec2 v = vec2(1, 2);
        k = halved(k, mode > 1);
        if (k > 3.0) k = u;
        switch (mode) { case 1: k = u; break; case 2: k += 1.0; default: k *= 2.0; }
        v.y = dot(v, v);
        color = vec4(k, v, 1 << mode);
      }]])
    assert.same({ 1, 0 }, { count(code, "OpLabel"), count(code, "OpLoad") })
    assert.matches(
      "OpConstantComposite %v4float %float_6 %float_1 %float_5 %float_4",
      text,
      1,
      true
    )
  end)

  it("drops dead values, branches, loops and arrays, and keeps every resource", function()
    local code, text = optimized([[
      uniform sampler2D unread; layout(constant_id = 3) const int SPARE = 1;
      void main() {
        float list[4], sum = float(SPARE);
        for (int i = 0; i < n; i++) { if (u > sum) break; list[i] = sum += u; }
        if (u > 0.0) sum = texture(unread, vec2(sum)).x;
        color = vec4(1);
      }]])
    assert.same({ 1, 1 }, { count(code, "OpLabel"), count(code, "OpStore") })
    assert.matches("%unread Binding", text, 1, true)
    assert.matches("SpecId 3", text)
  end)

  it("computes a value once, but reads a buffer each time", function()
    local code = optimized([[
      buffer Counts { int counted; };
      void main() {
        color.xy = vec2(sin(u), counted);
        atomicAdd(counted, 1);
        if (n > 0) color.zw = vec2(sin(u), counted);
      }]])
    assert.equal(1, count(code, "Sin"))
    assert.equal(1, count(code, "OpAtomicIAdd"))
    assert.equal(2, count(code, "OpConvertSToF"))
  end)

  it("leaves to the device what is precise, undefined or specialised", function()
    local code, text = optimized([[
      layout(constant_id = 0) const bool FANCY = false;
      void main() {
        float zero = 0.0; int none = 0, far = 40;
        precise float exact = u * zero;
        color = vec4(exact, 1.0 / zero, 7 / none, 1 << far);
        if (FANCY) discard;
      }]])
    for _, word in ipairs({ "OpFMul", "OpFDiv", "OpSDiv", "OpShiftLeftLogical", "OpKill" }) do
      assert.equal(1, count(code, word), word)
    end
    assert.matches("NoContraction", text)
  end)

  it("keeps each value's precision", function()
    local source = [[#version 300 es
      precision mediump float; uniform highp float far; uniform float near; out highp vec4 color;
      void main() { float a = near; if (a > 0.0) a = sin(a); color = vec4(a, cos(far), 0, 0); }]]
    local _, text = optimized(source, "")
    local function is_relaxed(pattern)
      return text:find("OpDecorate " .. text:match("(%S+) = " .. pattern) .. " Relaxed", 1, true)
    end
    assert.truthy(is_relaxed("OpPhi") and is_relaxed("[^\n]* Sin"))
    assert.falsy(is_relaxed("[^\n]* Cos"))
  end)

  it("keeps an index marked as non-uniform", function()
    local _, text = optimized(
      [[uniform sampler2D all[4]; uniform int which; out vec4 color;
        void main() { nonuniformEXT int i = which; color = texture(all[i], vec2(0)); }]],
      "#version 450\n#extension GL_EXT_nonuniform_qualifier : require\n"
    )
    local sampler = text:match("OpImageSampleImplicitLod %S+ (%S+)")
    assert.matches("OpDecorate " .. sampler .. " NonUniform", text, 1, true)
  end)

  it("joins a texture to its sampler in the block that samples", function()
    local code = optimized([[
      uniform texture2D t; uniform sampler s;
      vec2 place() { if (u > 0.0) return vec2(u); return vec2(n); }
      void main() { color = texture(sampler2D(t, s), place()); }]])
    assert.matches("OpSampledImage[^\n]*\n[^\n]*OpImageSample", code)
  end)

  it("gives variants that differ only in dead code the same bytes", function()
    local outcome = building.ok({
      fields = "Keys = { A = false }",
      fragment = HEAD .. "void main() {\n#ifdef A\nfloat x = sin(u) * 7.0;\n#endif\ncolor.x = u; }",
    }, { optimize = true })
    assert.is_true(outcome:hit("fragment", { A = true }).code == outcome:hit("fragment").code)
  end)

  for name, source in
    tables.sorted({
      ["discards in a loop's last clause"] = [[
        int step_or_leave() { if (u > 0.0) discard; return 1; }
        void main() { for (int i = 0; i < n; i += step_or_leave()) color.x += u; }]],
      ["would double forty times"] = "void f1() { color.x += u; }\n" .. building
        .series("void f@ + 1() { f@(); f@(); }\n", 40)
        :gsub("(%d+) %+ 1", function(i)
          return tonumber(i) + 1
        end) .. "void main() { f41(); }",
    })
  do
    it(("leaves a shader as it is that %s"):format(name), function()
      local _, text = optimized(source)
      assert.matches("OpFunctionCall", text)
    end)
  end

  for seed = 1, 12 do
    it(("keeps random shader %d valid%s"):format(seed, seed > 2 and " #slow" or ""), function()
      building.ok(random_program.effect(seed), { optimize = true })
    end)
  end
end)

describe("-O and a plain build", function()
  local function expect_same_pixels(sources)
    local effects, items, drawn = {}, {}, {}
    for name, source in pairs(sources) do
      effects[name] = { fragment = source }
      items[name] = { effect = name, mesh = "quad" }
    end
    local project <close> = folder.new(platforms.files(effects))
    for _, flag in ipairs({ "-q", "-O" }) do
      local built = project:luafx("build", "-p", "vulkan", "-p", "gles3", flag)
      assert(built.status == 0, built.err)
      for _, platform in ipairs({ "vulkan", "gles3" }) do
        for name, picture in pairs((pictures.draw(project, platform, 8, items))) do
          local key = ("%s on %s"):format(name, platform)
          assert(picture:count_colors() > 1, key .. " draws one colour")
          assert((drawn[key] or picture.rgb) == picture.rgb, key .. " differs")
          drawn[key] = picture.rgb
        end
      end
    end
  end

  local function random_sources(first, last)
    local sources = {}
    for seed = first, last do
      sources["seed" .. seed] = random_computation.shader(seed)
    end
    return sources
  end

  it("draw the same pixels where SPIRV-Cross is easily misled #slow", function()
    local head = "#version 300 es\nprecision highp float; out vec4 color;\n"
    expect_same_pixels({
      test_leaves_loop = head .. [[
        void main() {
          float x = gl_FragCoord.x, y = 0.75;
          while (x > 3.0) { y = 0.25; break; }
          color = vec4(y);
        }]],
      swap_after_falling_through = head .. [[
        void main() {
          float a = 0.25, b = gl_FragCoord.y / 8.0;
          switch (int(gl_FragCoord.x) & 3) {
          case 0: if (b > 0.5) a = sin(b);
          case 1: for (int n = 0; n < int(gl_FragCoord.y); n++) { float t = a; a = b; b = t; }
          }
          color = vec4(a, b, 0, 1);
        }]],
      continue_in_switch = head .. [[
        void main() {
          float sum = 0.0; int mode = 1;
          for (int i = 0; i < 8; i++) {
            switch (mode) {
            case 0: sum = 9.0; break;
            case 1: if (i == 0) break; if (float(i) > gl_FragCoord.x) continue;
            }
            sum += 0.125;
          }
          color = vec4(sum);
        }]],
    })
  end)

  it("draw the same pixels of random shaders #slow", function()
    expect_same_pixels(random_sources(1, 8))
  end)

  it("draw the same pixels of more of them #slow #heavy", function()
    expect_same_pixels(random_sources(9, 60))
  end)

  for name, path in
    tables.sorted({
      ["the starter library"] = require("luafx.core.files").real_path("effects"),
      ["the glTF shader #workloads"] = (os.getenv("LUAFX_WORKLOADS") or "") .. "/gltf_small.effect",
    })
  do
    it(("draw the same pictures of %s #slow #heavy"):format(name), function()
      local at <close> = folder.new()
      local items, drawn = variants.items(variants.requests(path, "vulkan"), 6), {}
      for index, flag in ipairs({ "-q", "-O" }) do
        local built = at:luafx("build", path, "-p", "vulkan", "-o", "out", "--no-cache", flag)
        assert(built.status == 0, built.err)
        drawn[index] = pictures.draw(at, "vulkan", 48, items)
      end
      assert.is_true(drawn[1][1]:count_colors() > 8)
      for index, item in ipairs(items) do
        assert.equal(0, drawn[1][index]:part_differing(drawn[2][index], 1), item.effect)
      end
    end)
  end
end)
