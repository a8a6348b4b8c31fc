local base64 = require("luafx.util.base64")
local json = require("dkjson")
local live = require("spec.support.live")
local pictures = require("spec.support.pictures")

local BACKGROUND, RED, BLUE = { 41, 41, 46 }, { 255, 0, 0 }, { 0, 0, 255 }

--- A triangle that points up, far from the origin, with the top of the texture at its tip.
local OBJ = "v 100 0 0\nv 120 0 0\nv 110 20 0\nvt 0 0.1\nvt 1 0.1\nvt 0.5 0.9\nf 1/1 2/2 3/3\n"

--- The same, but it points down until its node turns it. glTF counts v from the top.
local BUFFER =
  string.pack("<" .. ("f"):rep(15), 1, 0, 0, -1, 0, 0, 0, -2, 0, 0, 0.9, 1, 0.9, 0.5, 0.1)

local function gltf(uri)
  return json.encode({
    asset = { version = "2.0" },
    scene = 0,
    scenes = { { nodes = { 0 } } },
    nodes = { { mesh = 0, rotation = { 0, 0, 1, 0 } } },
    meshes = { { primitives = { { attributes = { POSITION = 0, TEXCOORD_0 = 1 } } } } },
    accessors = {
      { bufferView = 0, componentType = 5126, count = 3, type = "VEC3" },
      { bufferView = 0, byteOffset = 36, componentType = 5126, count = 3, type = "VEC2" },
    },
    bufferViews = { { buffer = 0, byteLength = #BUFFER } },
    buffers = { { uri = uri, byteLength = #BUFFER } },
  })
end

local function glb()
  local text = gltf(nil)
  text = text .. (" "):rep(-#text % 4)
  local chunks = string.pack("<I4c4", #text, "JSON")
    .. text
    .. string.pack("<I4c4", #BUFFER, "BIN")
    .. BUFFER
  return string.pack("<c4I4I4", "glTF", 2, 12 + #chunks) .. chunks
end

describe("luafx preview --mesh FILE #slow", function()
  it("draws one triangle, fitted and upright, from each form of file", function()
    local at <close> = live.project()
    at:shell(
      "printf 'P3 1 4 255  255 0 0  255 0 0  0 0 255  0 0 255\n' | pnmtopng >red_over_blue.png"
    )
    at:write("my meshes/shape.bin", BUFFER)
    local first
    for name, bytes in pairs({
      ["plain.obj"] = OBJ,
      ["my meshes/très.OBJ"] = "\239\187\191" .. OBJ:gsub("\n", "\r\n"),
      ["lost material.obj"] = "mtllib gone.mtl\nusemtl gone\n" .. OBJ .. "l 1 2\n",
      ["whole.gltf"] = gltf("data:application/octet-stream;base64," .. base64(BUFFER)),
      ["my meshes/parts.gltf"] = gltf("shape.bin"),
      ["binary.glb"] = glb(),
    }) do
      at:write(name, bytes)
      local picture = pictures.preview(
        at,
        "a.effect",
        "MAPPED=true",
        "--size",
        "64",
        "-p",
        "gles2",
        "--mesh",
        name,
        "--texture",
        "u_map=red_over_blue.png"
      )
      pictures.assert_color(RED, picture:at(32, 21))
      pictures.assert_color(BLUE, picture:at(32, 44))
      pictures.assert_color(BACKGROUND, picture:at(18, 18))
      first = first or picture
      assert.is_true(picture:part_differing(first, 2) < 0.002, name)
    end
  end)

  it("names a file that it cannot use", function()
    local at <close> = live.project()
    for name, bytes in pairs({
      ["empty.obj"] = "",
      ["points.obj"] = "v 0 0 0\nv 1 0 0\nv 0 1 0\np 1 2 3\n",
      ["wild.obj"] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n",
      ["cut.glb"] = glb():sub(1, -30),
      ["lost.gltf"] = gltf("gone.bin"),
      ["marked.gltf"] = "\239\187\191" .. gltf("gone.bin"),
    }) do
      at:write(name, bytes)
      local result = at:luafx("preview", "a.effect", "--mesh", name, "-o", "a.html")
      assert.equal(1, result.status)

      assert.matches("^" .. name .. ": error: cannot read this mesh: %S", result.err)
    end
    assert.matches(
      "there is no file 'b.obj'",
      at:luafx("preview", "a.effect", "--mesh", "b.obj", "-o", "a.png").err
    )
    assert.matches(
      "or a .gltf, .glb or .obj file",
      at:luafx("preview", "a.effect", "--mesh", "b.fbx", "-o", "a.png").err
    )
    assert.is_nil(at:read("a.html"))
  end)
end)
