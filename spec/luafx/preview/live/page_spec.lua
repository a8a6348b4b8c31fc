local browser = require("spec.support.browser")
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local live = require("spec.support.live")
local pictures = require("spec.support.pictures")

local BACKGROUND, RED, GREEN, BLUE = { 41, 41, 46 }, { 255, 0, 0 }, { 0, 255, 0 }, { 0, 0, 255 }
local EFFECTS = files.real_path("effects")

--- The canvas as it is seen, which may be turned over.
local SEEN = [[((from) => {
  const to = Object.assign(document.createElement("canvas"), { width: from.width, height: from.height });
  const context = to.getContext("2d");
  if (getComputedStyle(from).transform !== "none") context.setTransform(1, 0, 0, -1, 0, to.height);
  context.drawImage(from, 0, 0);
  return context;
})(document.querySelector(".surface canvas"))]]

--- Waits for a colour at a place, given in parts of the picture's sides.
local function await_color(page, color, u, v)
  local at = "c.getImageData(c.canvas.width * args[1], c.canvas.height * args[2], 1, 1).data"
  local test =
    "document.querySelector('.surface canvas') && ((c) => args[0].every((part, i) => Math.abs(%s[i] - part) <= 2))(%s)"
  page:wait(test:format(at, SEEN), color, u or 0.5, v or 0.5)
end

local function picture_of(page, at)
  page:evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
  at:write("page.txt", page:evaluate(SEEN .. ".canvas.toDataURL().split(',')[1]"))
  at:shell("base64 -d page.txt >page.png")
  return pictures.read(at, "page.png")
end

--- As a person would, who first scrolls it out from under the picture.
local function press(page, name)
  local selector = ("[name=%q]"):format(name)
  page:evaluate("document.querySelector(args[0]).scrollIntoView({ block: 'end' })", selector)
  page:click(selector)
end

local function drop(page, selector, name, at)
  local event = [[((dataTransfer) => {
    dataTransfer.items.add(new File([Uint8Array.from(atob(args[2]), (c) => c.charCodeAt(0))], args[1]));
    const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    return document.querySelector(args[0]).dispatchEvent(drop);
  })(new DataTransfer())]]
  page:evaluate(event, selector, name, at:shell("base64 -w 0 " .. folder.quote(name)).out)
end

local function text_of(page, selector)
  return table.concat(page:texts(selector), "\n")
end

local function write(at, effect, ...)
  local result = at:luafx("preview", effect, "-o", "a.html", ...)
  assert.equal(0, result.status, result.err)
  return at:path("a.html")
end

local function project_with_image()
  local at = live.project()
  at:shell("printf 'P3 1 2 255  0 255 0  0 0 255\n' | pnmenlarge 15 | pnmtopng >two.png")
  return at
end

--- The picture's size is fixed, so one width will do.
local function draws_as_the_viewer(view)
  local function assert_same_picture(at, effect, platform, ...)
    local shared =
      { "-p", platform, "--size", "96", "--samples", "1", "--variable", "u_time=1", ... }
    local wanted = pictures.preview(at, effect, table.unpack(shared))
    local page <close> = view:open(write(at, effect, table.unpack(shared)))
    page:evaluate("new Promise((done) => setTimeout(done, 200))") -- for images to be decoded
    local part = picture_of(page, at):part_differing(wanted, 12)
    assert.is_true(wanted:count_colors() > 2)
    assert.is_true(part < 0.01, ("%s %s: %f"):format(effect, table.concat(shared, " "), part))
    assert.equal(
      0,
      page:evaluate(
        "(c => c.getContext('webgl2') ?? c.getContext('webgl'))(document.querySelector('.surface canvas')).getError()"
      )
    )
  end

  it("draws HLSL with row vectors and a shadow map as the viewer does", function()
    local previewed = require("spec.fixtures.previewed_hlsl")
    for _, way in ipairs({ "mul(v, M) and an affine matrix", "mul(v, M) and luafx's variables" }) do
      local at <close> = folder.new(previewed.hlsl(previewed.WAYS[way]))
      assert_same_picture(at, "a.effect", "gles3", "--mesh", "cube")
    end
  end)

  it("draws the starter library as the viewer does", function()
    local at <close> = folder.new()
    for _, row in ipairs({
      {
        "lit",
        "gles3",
        "COLOR_MAP=true",
        "NORMAL_MAP=true",
        "SKINNING=true",
        "SHADOWS=true",
        "FOG=true",
      },
      {
        "lit",
        "gles3",
        "INSTANCING=true",
        "MORPH=true",
        "VERTEX_COLOR=true",
        "LIGHT_COUNT=16",
        "--mesh",
        "cube",
      },
      { "lit", "gles2", "BAKED_LIGHT=true", "COLOR_MAP=true" },
      { "unlit", "gles3", "ALPHA_MODE=BLEND", "--background", "0,0,1" },
      { "water", "gles3" },
      { "car_paint", "gles2", "FLAKES=false", "DECAL=true" },
      { "post", "gles2" },
      { "sprites/single", "gles3" },
      { "sprites/batched", "gles2" },
    }) do
      assert_same_picture(at, ("%s/%s.effect"):format(EFFECTS, row[1]), table.unpack(row, 2))
    end
  end)

  it("draws blocks, structs, passes, a mesh file and a turned clip space as it does too", function()
    local at <close> = project_with_image()
    at:write("luafx.lua", "return { clip_space = 'direct3d' }")
    at:write(
      "shape.obj",
      "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 3 0\nv 1 1 1\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n"
    )
    at:write(
      "b.vert",
      [[
      in vec3 a_position, a_normal; in ivec4 a_joints; out vec3 normal;
      layout(std140, row_major) uniform Camera { mat4 world_to_clip; mat3 normal_matrix; };
      void main() {
          gl_Position = world_to_clip * vec4(a_position * SCALE * float(a_joints.y), 1);
          normal = normal_matrix * a_normal;
      }
    ]]
    )
    at:write(
      "b.frag",
      [[
      struct Light { vec4 position; vec3 color; };
      struct Haze { float amount; vec3 color; };
      layout(std140) uniform Lighting { Light lights[4]; int light_count; };
      uniform Haze haze = Haze(0.25, vec3(1, 0, 1));
      uniform sampler2D u_maps[2]; uniform samplerCube u_sky; uniform sampler2DShadow u_shadow;
      uniform sampler2DArray u_layers; uniform bool u_wet = true; uniform uvec2 u_steps;
      in vec3 normal; out vec4 result;
      void main() {
          vec3 sum = haze.amount * haze.color + 0.3 * texture(u_sky, normal).rgb;
          for (int i = 0; i < light_count; i++)
              sum += 0.2 * lights[i].color * max(dot(normal, lights[i].position.xyz), 0.0);
          sum *= texture(u_shadow, vec3(0.5)) * textureLod(u_layers, vec3(0.19, 0.06, 0), 0.0).r;
          sum += 0.1 * texture(u_maps[1], vec2(0.25)).rgb;
          result = vec4(u_wet ? sum * SCALE * float(u_steps.y) / 2.0 : vec3(0), 1);
      }
    ]]
    )
    at:write(
      "b.effect",
      [[return {
      VertexShader = "b.vert", FragmentShader = "b.frag", Variables = { u_steps = { 1, 2 } },
      Passes = {
        { Defines = { SCALE = 1.0 } },
        { Defines = { SCALE = 0.5 }, RenderStates = { DepthTesting = false } },
      },
    }]]
    )
    assert_same_picture(
      at,
      "b.effect",
      "gles3",
      "--mesh",
      "shape.obj",
      "--texture",
      "u_maps[1]=two.png"
    )
  end)

  it("draws the glTF shader as it does #workloads", function()
    local at <close> = folder.new()
    local effect = os.getenv("LUAFX_WORKLOADS") .. "/gltf_small.effect"
    assert_same_picture(
      at,
      effect,
      "gles3",
      "HAS_NORMAL_VEC3=true",
      "USE_SKINNING=true",
      "USE_PUNCTUAL=true"
    )
  end)

  it("draws again when the browser gives a lost context back", function()
    local at <close> = live.project()
    local page <close> = view:open(write(at, "a.effect"))
    await_color(page, RED)
    page:evaluate([[new Promise((done) => {
      const canvas = document.querySelector(".surface canvas");
      const switches = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      canvas.addEventListener("webglcontextlost", () => setTimeout(() => done(switches.restoreContext())));
      switches.loseContext();
    })]])
    await_color(page, RED)
  end)

  it("shows what `luafx show` gives, and rules out the same, for seeded keys", function()
    local at <close> = folder.new()
    local lit, hits, misses = EFFECTS .. "/lit.effect", 0, 0
    local page <close> = view:open(write(at, lit, "-p", "d3d11"))
    assert.equal(0, at:luafx("build", lit, "-p", "d3d11", "-o", "out", "--no-cache").status)
    local keys = assert(require("luafx.core.runtime").open(at:read("out/d3d11.fxb"))):keys("lit")
    math.randomseed(19)
    for _ = 1, 20 do
      local words = {}
      for _, key in ipairs(keys) do
        local value = key.values[math.random(key.built)]
        words[#words + 1] = math.random() < 0.6 and ("%s=%s"):format(key.name, value) or nil
      end
      page:evaluate(
        "new Promise((done) => { addEventListener('hashchange', () => done()); location.hash = args[0]; })",
        table.concat(words, "&")
      )
      local shown = at:luafx("show", "out/d3d11.fxb", "lit", "fragment", table.unpack(words))
      if shown.status == 0 then
        assert.equal(shown.out, text_of(page, ".code pre"))
        hits = hits + 1
      else
        assert.matches("^A rule forbids", text_of(page, ".message"))
        misses = misses + 1
      end
    end
    assert.is_true(hits > 3 and misses > 3)
  end)
end

browser.describe("the live page", function(view)
  if not view.is_phone then draws_as_the_viewer(view) end

  it("has a control for each key, which the picture, the code and the address follow", function()
    local at <close> = live.project()
    local page <close> = view:open(write(at, "a.effect", "-p", "gles3", "-p", "metal"))
    await_color(page, RED)
    assert.same({ "INVERTED", "MAPPED", "SHARES" }, page:texts(".key .name"))
    press(page, "SHARES=2")
    await_color(page, { 128, 0, 0 })
    assert.matches("2.0", text_of(page, ".line.new"), 1, true)
    page:run("await page.reload()")
    await_color(page, { 128, 0, 0 })
    page:run("await page.select('[name=platform]', 'metal')")
    press(page, "vertex")
    assert.matches("vertex main0_out main0", text_of(page, ".code pre"))
    press(page, "reset keys")
    await_color(page, RED)
  end)

  it("says why a combination is ruled out, over the last picture, and offers a way out", function()
    local at <close> = live.project()
    local page <close> = view:open(write(at, "a.effect", "SHARES=4"))
    assert.same({ "needs MAPPED", "not with SHARES=4", "" }, page:texts(".key small"))
    press(page, "MAPPED")
    assert.matches(
      "^A rule forbids MAPPED=true with SHARES=4.a.effect:6\n.*k.SHARES == 4",
      text_of(page, ".message")
    )
    await_color(page, { 64, 0, 0 })
    page:screenshot("live-forbidden")
    page:click("[name='Set SHARES=1']")
    page:wait("!document.querySelector('.message') && document.querySelector('.image')")
  end)

  it("sets uniforms from sliders, fields and colour pickers", function()
    local at <close> = live.project()
    local page <close> = view:open(write(at, "a.effect"))
    page:evaluate(
      "((e) => (e.value = '#00ff00', e.dispatchEvent(new Event('input'))))(document.querySelector('[name=u_tint]'))"
    )
    await_color(page, GREEN)
    page:type("[name=u_gain]", "0.2")
    await_color(page, { 0, 51, 0 })
    page:run("await page.focus('[name=\"u_tint.b slider\"]')")
    page:press("End")
    await_color(page, { 0, 51, 51 })
    local copied = page:evaluate([[new Promise((done) => {
      navigator.clipboard.writeText = async (text) => done(text);
      document.querySelector("[name='Copy changes']").click();
    })]])
    assert.same(
      { u_gain = 0.2, u_tint = { 0, 1, 1 } },
      load("return {" .. copied .. "}")().Variables
    )
    press(page, "reset u_tint")
    await_color(page, { 51, 0, 0 })
  end)

  it("orbits its mesh, and shows another", function()
    local at <close> = live.project()
    local page <close> = view:open(write(at, "a.effect", "--mesh", "quad"))
    await_color(page, RED)
    page:run(
      [[
      const { x, y, width, height } = await (await page.$(".surface")).boundingBox();
      const [from, to, row] = [x + width / 2 - 160, x + width / 2 + 160, y + height / 2];
      if (args[0]) {
        const finger = await page.touchscreen.touchStart(from, row);
        await finger.move(to, row);
        return finger.end();
      }
      await page.mouse.move(from, row);
      await page.mouse.down();
      await page.mouse.move(to, row);
      await page.mouse.up();
    ]],
      view.is_phone
    )
    await_color(page, BACKGROUND) -- its back is culled
    page:run("await page.select('[name=mesh]', 'cube')")
    await_color(page, RED)
  end)

  it("takes a texture by drag and drop, and saves it in a copy with the rest", function()
    local at <close> = project_with_image()
    local page <close> = view:open(write(at, "a.effect", "--mesh", "quad"))
    press(page, "MAPPED")
    drop(page, ".image", "a.frag", at)
    page:wait("document.querySelector('.message')?.textContent.includes('cannot read a.frag')")
    drop(page, ".surface", "two.png", at)
    await_color(page, GREEN, 0.5, 0.35)
    await_color(page, BLUE, 0.5, 0.65)
    assert.same({}, page:texts(".message"))
    page:type("[name=u_gain]", "0.2")
    at:write(
      "copy.html",
      page:evaluate([[new Promise((done) => {
      URL.createObjectURL = (blob) => (done(blob.text()), "#");
      HTMLAnchorElement.prototype.click = () => {};
      document.querySelector("[name='Save a copy']").click();
    })]])
    )
    local copy <close> = view:open(at:path("copy.html"))
    await_color(copy, { 0, 51, 0 }, 0.5, 0.35)
  end)

  it("fits its width, and keeps the picture in sight of every control", function()
    local at <close> = folder.new()
    local page <close> = view:open(write(at, EFFECTS .. "/lit.effect", "COLOR_MAP=true"))
    page:run("await page.focus('[name=u_roughness]')")
    assert.same(
      { 0, true, true, 0 },
      page:evaluate([[((all, isOnTop) => [
      document.documentElement.scrollWidth - document.documentElement.clientWidth,
      isOnTop(document.activeElement),
      isOnTop(document.querySelector(".surface canvas")),
      all.filter((name) => name.offsetHeight > 30 || name.scrollWidth > name.clientWidth).length,
    ])([...document.querySelectorAll(".key .name")], (e) => {
      const { x, y, width, height } = e.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) === e;
    })]])
    )
    page:screenshot("live")
  end)

  it(
    "shows a save with the controls as they were, and a fault over the last good picture",
    function()
      local at <close> = live.project()
      local watch <close> = live.watch(at)
      local page <close> = view:open(watch.url)
      press(page, "SHARES=2")
      page:type("[name=u_gain]", "0.4")
      await_color(page, { 51, 0, 0 })
      at:write("a.frag", (live.FRAGMENT:gsub("vec3%(1, 0, 0%)", "vec3(0, 1, 0)")))
      await_color(page, { 0, 51, 0 })
      assert.equal("u_gain", page:evaluate("document.activeElement.name"))

      at:write(
        "a.frag",
        (live.FRAGMENT:gsub("= u_tint;", "= oops; // <img src=x onerror=alert(1)>"))
      )
      page:wait("document.querySelector('.status.failed')")
      assert.matches(
        "^a.frag:7:18: error: 'oops'.* 7 |  +vec3 color = oops; // <img src=x",
        text_of(page, ".message")
      )
      page:type("[name=u_gain]", "0.8")
      await_color(page, { 0, 102, 0 })
      page:screenshot("live-fault")

      at:write("a.frag", live.FRAGMENT)
      await_color(page, { 102, 0, 0 })
      assert.same({}, page:texts(".message"))
      watch:__close()
      page:wait("document.querySelector('.status.stopped')")
    end
  )

  it("shows the variant on the screen first, where the whole effect is slow to build", function()
    local at <close> = live.project()
    -- Each reading of the project file takes a while, and the third after a save waits for `go`.
    at:write(
      "luafx.lua",
      [[
      os.execute("sleep 0.5; echo >>readings; while [ $(wc -l <readings) = 4 -a ! -e go ]; do sleep 0.1; done")
      return {}
    ]]
    )
    local watch <close> = live.watch(at)
    local page <close> = view:open(watch.url .. "#SHARES=2")
    page:wait("document.querySelector('.status.live')")
    at:write("a.frag", (live.FRAGMENT:gsub("vec3%(1, 0, 0%)", "vec3(0, 1, 0)")))
    local is_shown, problem = pcall(await_color, page, { 0, 128, 0 })
    local status, buttons = text_of(page, ".status"), page:texts(".key button")
    at:write("go", "")
    assert(is_shown, problem)
    assert.same({ "Building the rest", { "1", "2", "4" } }, { status, buttons })
    page:wait("document.querySelector('.status.live')")
    press(page, "SHARES=4")
    await_color(page, { 0, 64, 0 })
  end)

  it("leaves names and code as text", function()
    local at <close>, nasty = project_with_image(), "<img src=x onerror=alert(1)><!--<script>$&%1"
    local value = "</script><b>/*@style@*/"
    at:write(nasty .. ".obj", "v 0 0 0\nv 2 0 0\nv 1 2 0\nf 1 2 3\n")
    at:write(nasty .. ".png", at:read("two.png"))
    at:write(nasty .. ".frag", (live.FRAGMENT:gsub("u_gain", "constructor")))
    at:write(
      nasty .. ".effect",
      ([[return {
      VertexShader = "a.vert", FragmentShader = %q, Defines = { SHARES = 1 },
      Keys = { MAPPED = true, INVERTED = false, toString = { "a", %q } },
      Exclusive = { { "INVERTED", "MAPPED" } }, -- %s
    }]]):format(nasty .. ".frag", "<b>x</b></script>", value)
    )
    local page <close> = view:open(
      write(
        at,
        nasty .. ".effect",
        "--mesh",
        nasty .. ".obj",
        "--texture",
        "u_map=" .. nasty .. ".png"
      )
    )
    page:type("[name=constructor]", "0.2")
    await_color(page, { 0, 0, 51 }, 0.5, 0.6)
    assert.equal(nasty, text_of(page, "h1"))
    assert.equal(nasty .. ".frag", text_of(page, ".code small"))
    assert.equal(nasty .. ".png", text_of(page, ".image label small"))
    assert.equal(nasty .. ".obj", text_of(page, "[name=mesh] :checked"))
    press(page, "toString=<b>x</b></script>")
    assert.equal("toString=<b>x</b></script>", text_of(page, ".request"))
    press(page, "INVERTED")
    assert.matches(value, text_of(page, ".message"), 1, true)
    assert.same({}, page:texts("img, b"))
  end)
end)
