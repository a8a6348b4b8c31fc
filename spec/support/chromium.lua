--- Headless Chromium, kept off the network.
local chromium = {}

function chromium.is_installed()
  return os.execute("command -v chromium >/dev/null")
end

--- The start of a line of shell. As root, Chromium starts only without its sandbox.
chromium.COMMAND = "timeout 300 chromium --headless --user-data-dir=profile --no-first-run"
  .. " --disable-quic --disable-background-networking --disable-component-update --disable-sync"
  .. " --host-resolver-rules='MAP * ~NOTFOUND' $([ $(id -u) != 0 ] || echo --no-sandbox)"

return chromium
