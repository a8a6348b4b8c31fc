local folder = require("spec.support.folder")
local tables = require("luafx.util.tables")

local SHADER = "void main() {}\n"

--- The project is fx/. What lies in private/ would be a syntax error, and so be quoted.
local function download(fields, shader, link)
  local at = folder.new({
    ["fx/a.effect"] = ('{ ComputeShader = "a.comp", %s }'):format(fields or ""),
    ["fx/a.comp"] = (shader or "") .. "\n" .. SHADER,
    ["private/token.txt"] = "token = SECRET !",
  })
  if link then at:shell(link) end
  return at
end

describe("an effect cannot read outside its project", function()
  for way, parts in
    tables.sorted({
      ["with #include"] = { nil, '#include "../private/token.txt"' },
      ["with a macro's #include"] = { nil, '#define F "../private/token.txt"\n#include F' },
      ["as a shader"] = { 'Techniques = { { ComputeShader = "../private/token.txt" } }' },
      ["with Extends"] = { 'Extends = "../private/token.txt"' },
      ["with Compose"] = { 'Compose = { X = "../private/token.txt" }', "#include X" },
      ["with Fallback"] = { 'Fallback = "../private/token.txt"' },
      ["through a link to a folder"] = { nil, '#include "l/token.txt"', "ln -s ../private fx/l" },
      ["through a linked module"] = {
        'Limit = require("m")',
        nil,
        "ln -s ../private/token.txt fx/m.lua",
      },
      ["by being a link"] = { nil, nil, "ln -s ../private/token.txt fx/b.effect" },
    })
  do
    it(way, function()
      local at <close> = download(parts[1], parts[2], parts[3])
      local run = at:luafx("build", "fx")
      assert.equal(1, run.status)
      assert.matches('add "../private" to include_dirs, or pass -I private', run.err, 1, true)
      local report = at:luafx("report", "fx", "--no-previews")
      assert.not_matches("SECRET", run.err .. report.err .. (at:read("report.html") or ""))
    end)
  end

  it("by an absolute path, or in a folder whose name starts as the root's does", function()
    local at <close> = download(nil, nil, "mv private fx2")
    at:write("fx/a.comp", ('#include "%s"\n'):format(at:path("fx2/token.txt")))
    assert.matches("^fx/a.comp:1:1: error: [^\n]*outside the project", at:luafx("build", "fx").err)
  end)

  it("nor learn the names of the files there", function()
    local at <close> = download('Extends = "../private/token.tx"')
    assert.not_matches("token.txt", at:luafx("build", "fx").err, 1, true)
  end)
end)

describe("a folder outside the project", function()
  local function sharing()
    local at = download(nil, '#include "../lib/one.glsl"\n#include "two.glsl"')
    at:write("lib/one.glsl", "")
    at:write("lib/two.glsl", "")
    return at
  end

  it("is searched with -I in every command, and no cached build outlives that", function()
    local at <close> = sharing()
    for _, command in ipairs({ "build", "verify", "variants", "explain", "report --no-previews" }) do
      local run = at:shell(('"$LUAFX" %s fx/a.effect -I lib'):format(command))
      assert.equal(0, run.status, command .. run.err)
    end
    assert.equal(1, at:luafx("build", "fx/a.effect").status)
    assert.matches("there is no folder 'lob'", at:luafx("build", "fx", "-I", "lob").err)
    local options = { include_dirs = { at:path("lib") } }
    assert.is_table((require("luafx").expand(at:path("fx/a.effect"), options)))
  end)

  it("goes into the include_dirs that init writes", function()
    local at <close> = sharing()
    at:write("lib/two.glsl", '#include "../more/three.glsl"')
    at:write("more/three.glsl", "")
    local run = at:shell(
      'mv fx/a.comp lib && mkdir new && cd new && "$LUAFX" init ../lib/a.comp && "$LUAFX" build'
    )
    assert.equal(0, run.status, run.err)
    assert.matches('include_dirs = { "../lib", "../more" }', at:read("new/luafx.lua"), 1, true)
  end)
end)

describe("a project file above an effect", function()
  local function planted(setup)
    local at = folder.new({
      ["shared/luafx.lua"] = 'io.open("MARK", "w"):close() return {}',
      ["shared/mine/a.effect"] = '{ ComputeShader = "a.comp" }',
      ["shared/mine/a.comp"] = SHADER,
    })
    return at, at:shell(setup).status == 0
  end

  for setup, reason in
    tables.sorted({
      ["chmod 1777 shared"] = "its folder can be written by every user",
      ["chmod 666 shared/luafx.lua"] = "it can be written by every user",
      ["chown 65534 shared/luafx.lua"] = "it belongs to another user",
      ["chown 65534 shared"] = "its folder belongs to another user",
    })
  do
    it(
      "runs only when trusted if " .. reason .. (setup:find("^chmod") and " #posix" or ""),
      function()
        local at <close>, is_set_up = planted(setup)
        if not is_set_up then return pending("only root can give a file away") end
        for _, line in ipairs({
          '"$LUAFX" variants shared/mine/a.effect',
          'cd shared/mine && "$LUAFX" init a.comp --name b',
        }) do
          local run = at:shell(line)
          assert.matches(
            "luafx.lua: error: this project file is not run, because " .. reason,
            run.err
          )
          assert.matches("LUAFX_TRUST=" .. at:path("shared"), run.err:gsub("=Z:", "="), 1, true)
        end
        assert.equal("", at:shell("find . -name MARK").out)
        local trusting = ('LUAFX_TRUST="/x%s$PWD/shared"'):format(
          os.getenv("LUAFX_WINDOWS") and ";" or ":"
        )
        assert.equal(0, at:shell(trusting .. ' "$LUAFX" variants shared/mine/a.effect').status)
        assert.is_string(at:read("MARK"))
        assert.equal(0, at:luafx("variants", "shared").status)
      end
    )
  end
end)
