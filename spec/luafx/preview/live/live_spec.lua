local folder = require("spec.support.folder")
local json = require("dkjson")
local live = require("spec.support.live")

local function part_of(page, name)
  return json.decode(page:match('id="' .. name .. '">(.-)</script>'))
end

local function written(at, ...)
  local result = at:luafx("preview", "a.effect", "-o", "a.html", ...)
  assert.equal(0, result.status, result.err)
  return part_of(at:read("a.html"), "effect"), result
end

local function refusal(at, status, ...)
  local result = at:luafx("preview", "a.effect", ...)
  assert.equal(status, result.status, result.err)
  assert.is_nil(at:read("a.html"))
  return result.err
end

local function values_by_key(effect)
  local values = {}
  for _, key in ipairs(effect.keys) do
    values[key.name] = table.concat(key.values, " ") .. " from " .. key.start
  end
  return values
end

describe("luafx preview -o a.html", function()
  it("needs no viewer, and writes the same bytes wherever the project is", function()
    local at <close> = live.project()
    local other <close> = live.project()
    local result = at:shell(
      ("cp %s alone && ./alone preview a.effect -o a.html"):format(folder.quote(os.getenv("LUAFX")))
    )
    assert.matches("^a.html: a for gles3, in [%d,]+ bytes\n$", result.out)
    assert.equal(0, at:luafx("preview", other:path("a.effect"), "-o", "b.html").status)
    assert.is_true(at:read("a.html") == at:read("b.html"))
  end)

  it("starts at the keys that are given, and fixes the others only for --vary", function()
    local at <close> = live.project()
    at:write("a.effect", (at:read("a.effect"):gsub("{ 1, 2, 4 }", "1")))
    at:write("luafx.lua", "return { domains = { SHARES = { 1, 2, 4 } } }")
    assert.same({
      INVERTED = "false true from false",
      MAPPED = "false true from true",
      SHARES = "1 2 4 7 from 7",
    }, values_by_key(written(at, "MAPPED=true", "SHARES=7")))
    assert.same(
      { INVERTED = "false from false", MAPPED = "false true from false", SHARES = "2 from 2" },
      values_by_key(written(at, "--vary", "MAPPED", "SHARES=2"))
    )
  end)

  it("starts a tied key where its variable puts it", function()
    local at <close> = live.project()
    local ties = "Ties = { MAPPED = 'u map', SHARES = 'shares' }, Keys"
    at:write("a.effect", (at:read("a.effect"):gsub("Keys", ties)))
    at:write("a.png", "\137PNG")
    local keys = written(at, "--texture", "u_map=a.png", "--variable", "shares=2").keys
    assert.same({ "false", "true", "2" }, { keys[1].start, keys[2].start, keys[3].start })
  end)

  it("draws with gles3 when none of the named platforms is WebGL's", function()
    local at <close> = live.project()
    local effect = written(at, "-p", "metal")
    assert.same(
      { "metal", "gles3", 1, 2 },
      { effect.platforms[1].name, effect.platforms[2].name, effect.drawn, effect.webgl }
    )
    assert.equal(1, written(at, "-p", "metal", "-p", "gles2").webgl)
  end)

  it("points an effect that is past its Limit to --vary", function()
    local at <close> = live.project()
    at:write("a.effect", (at:read("a.effect"):gsub("Keys", "Limit = 4, Keys")))
    assert.matches("name the keys to build with --vary", refusal(at, 1, "-o", "a.html"), 1, true)
    written(at, "--vary", "SHARES")
  end)

  it("points an effect that WebGL cannot run to a picture", function()
    local at <close> = live.project()
    at:write(
      "a.effect",
      (
        at:read("a.effect")
          :gsub("Keys", "Techniques = { { Needs = { Platform = 'metal' } } }, Keys")
      )
    )
    assert.matches("cannot run it; write a .png", refusal(at, 1, "-o", "a.html"), 1, true)
  end)

  it("says what is wrong, and writes nothing", function()
    local at <close> = live.project()
    at:write("a.tga", "\0\0\2")
    for _, row in ipairs({
      { 2, "should end in .png for a picture, or in .html for a page", "-o", "a.gif" },
      { 2, "--watch needs an output that ends in .html", "-o", "a.png", "--watch" },
      { 2, "--sheet needs an output that ends in .png", "-o", "a.html", "--sheet" },
      { 2, "--port needs --watch", "-o", "a.html", "--port", "8000" },
      { 2, "for one platform", "-o", "a.png", "-p", "gles2", "-p", "gles3" },
      { 1, "which that of vulkan is not", "-o", "a.html", "-p", "vulkan" },
      { 1, "has no key 'MAPED'", "-o", "a.html", "--vary", "MAPED" },
      { 1, "this rule forbids INVERTED=true with MAPPED=false", "-o", "a.html", "INVERTED=true" },
      { 1, "2 numbers, but a vec3 takes 3", "-o", "a.html", "--variable", "u_tint=1,2" },
      { 1, "a browser cannot read this image", "-o", "a.html", "--texture", "u_map=a.tga" },
      { 1, "there is no file 'b.png'", "-o", "a.html", "--texture", "u_map=b.png" },
    }) do
      assert.matches(row[2], refusal(at, row[1], table.unpack(row, 3)), 1, true)
    end
    assert.matches(
      "there is no file",
      at:luafx("preview", "b.effect", "-o", "a.html", "--watch").err
    )
    assert.matches(
      "nothing that was drawn is named 'u_tin'",
      select(2, written(at, "--variable", "u_tin=1")).err
    )
  end)
end)

describe("luafx preview --watch #slow", function()
  --- Python's sockets are the client. `idle` others connect first, and say nothing.
  local CLIENT = [[
import socket, sys
address = ("127.0.0.1", int(sys.argv[1]))
idle = [socket.create_connection(address) for _ in range(int(sys.argv[2]))]
own = socket.create_connection(address, timeout=60)
own.sendall(open("request", "rb").read())
if sys.argv[3] == "reads":
    sys.stdout.buffer.write(own.makefile("rb").read())
]]

  local function ask(watch, request, idle, leaves)
    watch.at:write("client.py", CLIENT)
    watch.at:write("request", request)
    local line = "python3 client.py %d %d %s"
    return watch.at:shell(line:format(watch.port, idle or 0, leaves and "leaves" or "reads")).out
  end

  local function get(watch, more, ...)
    return ask(watch, "GET / HTTP/1.1\r\nHost: 127.0.0.1:1\r\n" .. (more or "") .. "\r\n", ...)
  end

  it("listens on the loopback address, and serves its page under that name alone", function()
    local at <close> = live.project()
    local watch <close> = live.watch(at)
    local listening =
      at:shell(("cat /proc/net/tcp* | grep -o '[0-9A-F]*:%04X [0:]* 0A'"):format(watch.port))
    assert.matches("^0100007F:[^\n]*\n$", listening.out)
    for status, requests in pairs({
      ["200"] = { "GET / HTTP/1.1\r\nhost: LOCALHOST\r\n\r\n" },
      ["400"] = { "hello\r\n\r\n" },
      ["403"] = {
        "GET / HTTP/1.0\r\n\r\n",
        "GET / HTTP/1.1\r\nHost: example.test\r\n\r\n",
        "GET / HTTP/1.1\r\nHost: localhost.example.test:80\r\n\r\n",
        "GET / HTTP/1.1\r\nHost: example.test\r\nHost: localhost\r\n\r\n",
        "GET / HTTP/1.1\r\nX-Host: localhost\r\n\r\nHost: localhost\r\n\r\n",
      },
      ["404"] = {
        "GET /a.frag HTTP/1.1\r\nHost: localhost\r\n\r\n",
        "GET /../a.html HTTP/1.1\r\nHost: localhost\r\n\r\n",
      },
      ["405"] = { "POST / HTTP/1.1\r\nHost: localhost\r\n\r\n" },
      ["431"] = { ("x"):rep(1 << 15) },
    }) do
      for _, request in ipairs(requests) do
        local reply = ask(watch, request)
        assert.equal(status, reply:match("^HTTP/1.1 (%d+)"), request:sub(1, 80))
        assert.equal(status == "200", reply:find("u_tint") ~= nil)
      end
    end
    local taken = at:luafx("preview", "a.effect", "-o", "b.html", "--watch", "--port", watch.port)
    assert.matches("cannot listen on port %d+: address already in use", taken.err)
  end)

  it("outlasts clients that say nothing, or leave before their reply", function()
    local at <close> = live.project()
    local watch <close> = live.watch(at)
    for _ = 1, 3 do
      get(watch, "", 0, true)
    end
    assert.matches("</html>\n$", get(watch, "", 100))
  end)

  it("keeps the last good effect beside a fault, and sends a page only when it is new", function()
    local at <close> = live.project()
    local watch <close> = live.watch(at)
    local good, file = get(watch), at:read("a.html")
    local known = ("If-None-Match: %s\r\n"):format(good:match("ETag: (%S+)"))
    assert.matches("^HTTP/1.1 304.*\r\n\r\n$", get(watch, known))
    assert.is_nil(part_of(file, "news"))

    at:write("a.frag", (live.FRAGMENT:gsub("= u_tint", "= u_tinted")))
    assert.equal("the build failed; the page is as it was", watch:line(3))
    local faulty = get(watch, known)
    assert.matches(
      "^a.frag:7:18: error: 'u_tinted' is not declared",
      part_of(faulty, "news").messages[1].text
    )
    assert.same(part_of(good, "effect"), part_of(faulty, "effect"))
    assert.is_true(file == at:read("a.html"))

    at:write("a.frag", (live.FRAGMENT:gsub("u_gain", "u_boost")))
    assert.matches("^a.html: ", watch:line(4))
    assert.same({}, part_of(get(watch, known), "news").messages)
    assert.matches("u_boost", at:read("a.html"))
  end)

  it("starts with an effect that is broken, and follows the include that mends it", function()
    local at <close> = live.project()
    at:write("a.frag", '#include "rest.glsl"\n')
    local watch <close> = live.watch(at)
    assert.is_nil(part_of(get(watch), "effect"))
    at:write("rest.glsl", live.FRAGMENT)
    assert.matches("^a.html: ", watch:line(3))
    assert.equal("a", part_of(get(watch), "effect").name)
  end)
end)
