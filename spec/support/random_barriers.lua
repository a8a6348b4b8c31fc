--- Seeded random compute shaders with barriers, of which some stand where threads may differ.
local random_barriers = {}

-- stylua: ignore
local GRAMMAR = {
  V = { "a", "b", "a", "b", "c.x", "same", "same", "2", "int(gl_WorkGroupID.x)", "table[a & 1]",
        "$V + $V", "pass($V)", "($C ? $V : $V)", "$V", "$V", "$D" },
  D = { "int(gl_LocalInvocationIndex)", "kept", "global", "sink", "atomicAdd(kept, 1)" },
  C = { "$V > 1", "$V > 1", "$V > 1 && pass($V) < 3" },
  S = { "a = $V;", "b = $V;", "b += $V;", "c.x = $V;", "barrier();", "sink = $V;", "put(a, $V);",
        "if ($C) { $S }", "if ($C) { $S } else { $S }", "if ($C) return;", "wait($V);",
        "for (int i = 0; i < $V; i++) { $S $S $J $S }", "do { $S $J $S } while ($C);",
        "switch ($V) { case 0: $S case 1: $S if ($C) break; $S break; default: $S }" },
  J = { "", "if ($C) break;", "if ($C) continue;", "if ($C) return;" },
}

local SHADER = [[
#version 450
layout(local_size_x = 4) in;
uniform int same; readonly buffer Table { int table[2]; }; buffer Sink { int sink; };
shared int kept; int global = 1;
int pass(int n) { if (n > 5) return 1; return 2; }
void put(out int to, int n) { to = n; }
void wait(int n) { if (n > 0) barrier(); }
void main() { int a = same, b = 0; ivec2 c = ivec2(0); $S $S $S if ($C) barrier(); }
]]

function random_barriers.shader(seed)
  local state = seed * 0x9E3779B97F4A7C15
  local function fill(text, depth)
    return (
      text:gsub("%$(%u)", function(kind)
        state = state * 6364136223846793005 + 1442695040888963407
        local choices = GRAMMAR[kind]
        local count = depth > 0 and #choices or math.min(#choices, 5)
        return fill(
          choices[(state >> 33) % (kind == "C" and depth <= 0 and 1 or count) + 1],
          depth - 1
        )
      end)
    )
  end
  return fill(SHADER, 4)
end

return random_barriers
