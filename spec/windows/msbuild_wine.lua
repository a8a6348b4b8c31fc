--- The zip's luafx.targets, judged by the MSBuild of .NET. That runs on Linux, with Linux's luafx.
local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local studio = require("spec.support.studio")
local wine = require("spec.support.wine")

local DOTNET = wine.ROOT .. "/build/windows/dotnet"
local FOLDER = "it's (my) fx, 100% é"

local PROJECT = [[<Project DefaultTargets="ClCompile">
  <PropertyGroup>
    <OutDir>bin/</OutDir>
    <IntDir>obj/</IntDir>
    <LuafxExecutable>$(LUAFX_LINUX)</LuafxExecutable>
    <LuafxProject>../%s</LuafxProject>
    <LuafxOptions>-p gles3</LuafxOptions>
  </PropertyGroup>
  <Import Project="$(LUAFX_WINDOWS)/share/luafx/luafx.targets" />
  <Target Name="ClCompile" />
</Project>]]

describe("MSBuild", function()
  it("runs luafx once for each change, and shows its errors", function()
    local at <close> =
      folder.new({ ["game/game.proj"] = PROJECT:format(FOLDER:gsub("%%", "%%25")) })
    if not files.kind(DOTNET) then
      if at:shell("command -v micromamba").status ~= 0 then
        return pending("micromamba is not installed")
      end
      local line = "micromamba create -qy -p %s --override-channels -c conda-forge dotnet-sdk=10"
      wine.succeeds(at:shell(line:format(folder.quote(DOTNET))))
    end
    for path, text in pairs(studio.files(1)) do
      at:write(FOLDER .. "/" .. path, text)
    end
    local function msbuild()
      local line = "TMPDIR=/tmp HOME=$PWD DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"
        .. " %s/lib/dotnet/dotnet msbuild game/game.proj -v:n -nodeReuse:false"
      return at:shell(line:format(folder.quote(DOTNET)))
    end
    local function runs()
      return wine.succeeds(msbuild()):find("--depfile-format", 1, true) ~= nil
    end
    assert.same({ true, false }, { runs(), runs() })
    studio.replace(at, FOLDER .. "/common/tint.glsl", "0.125", "0.75")
    assert.same({ true, false }, { runs(), runs() })
    -- As a copy made in Explorer does, it has an old time.
    at:write(FOLDER .. "/b.effect", '{ Extends = "a.effect" }')
    at:shell("touch -d yesterday " .. folder.quote(FOLDER .. "/b.effect"))
    assert.is_true(runs())
    assert.matches(
      "0.75",
      at:shell(wine.LINUX .. " show game/bin/shaders/gles3.fxb b fragment").out
    )
    studio.replace(at, FOLDER .. "/a.frag", "tint()", "paint()")
    local failure = msbuild()
    assert.matches("a%.frag%(%d+,%d+%): error : [^\n]*paint", failure.out)
    assert.equal(1, failure.status)
  end)
end)
