--- A private Slurm cluster of one node, on loopback, that runs from a temporary folder.
local folder = require("spec.support.folder")

local slurm = {}
slurm.__index = slurm

local CONFIGURATION = [[
ClusterName=luafx
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
CredType=cred/munge
AuthInfo=socket={root}/munge.socket
StateSaveLocation={root}/state
SlurmdSpoolDir={root}/spool
SlurmctldPidFile={root}/slurmctld.pid
SlurmdPidFile={root}/slurmd.pid
SlurmctldLogFile={root}/slurmctld.log
SlurmdLogFile={root}/slurmd.log
ProctrackType=proctrack/pgid
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 State=UNKNOWN
PartitionName=farm Nodes=ALL Default=YES State=UP
]]

local START = [[
chmod 755 . && mkdir state spool && (umask 077 && head -c 128 /dev/urandom >munge.key) &&
munged --force --socket="$PWD/munge.socket" --key-file="$PWD/munge.key" \
  --pid-file="$PWD/munged.pid" --log-file="$PWD/munged.log" --seed-file="$PWD/munge.seed" &&
slurmctld && slurmd &&
for _ in $(seq 150); do [ "$(sinfo -h -o %t)" = idle ] && exit; sleep 0.2; done
tail -n 20 ./*.log; exit 1
]]

local STOP = [[
for daemon in slurmd slurmctld munged; do
  pid=$(cat $daemon.pid) && kill "$pid" &&
    for _ in $(seq 50); do [ -e $daemon.pid ] && kill -0 "$pid" || break; sleep 0.1; done
done
]]

local PATH = 'PATH="$PATH:/usr/sbin"'

function slurm.is_installed()
  local at <close> = folder.new()
  return at:shell(
    PATH .. "; for p in munged slurmctld slurmd sbatch; do command -v $p || exit; done"
  ).status == 0
end

--- Two ports in a row, below those that the system hands out, that no socket has.
local function free_ports()
  local sockets = ""
  for _, path in ipairs({ "/proc/net/tcp", "/proc/net/tcp6" }) do
    local file <close> = io.open(path)
    sockets = sockets .. (file and file:read("a") or "")
  end
  local port = 20000 + os.time() % 5000 * 2
  while sockets:find((":%04X "):format(port)) or sockets:find((":%04X "):format(port + 1)) do
    port = port + 2
  end
  return port, port + 1
end

--- Close it to stop the daemons. `environment` is shell that points Slurm's commands at it.
function slurm.start()
  local at = folder.new()
  local values = { root = at.root }
  values.host, values.user = at:shell("hostname -s; id -un").out:match("(%S+)%s+(%S+)")
  values.port, values.node_port = free_ports()
  at:write("slurm.conf", (CONFIGURATION:gsub("{([%w_]+)}", values)))
  local environment = ("export %s SLURM_CONF=%s; "):format(
    PATH,
    folder.quote(at:path("slurm.conf"))
  )
  local self = setmetatable({ at = at, environment = environment }, slurm)
  local result = at:shell(environment .. START)
  if result.status ~= 0 then
    self:__close()
    error("Slurm did not start:\n" .. result.out .. result.err)
  end
  return self
end

function slurm:__close()
  local at <close> = self.at
  at:shell(STOP)
end

return slurm
