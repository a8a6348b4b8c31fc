--- Seeded random compute shaders, for comparing the scan with other preprocessors.
local random_shader = {}

--- Every value that the shaders are valid for.
random_shader.KEYS = {
  { name = "A", values = { false, true } },
  { name = "B", values = { false, true } },
  { name = "C", values = { false, true } },
  { name = "M", values = { "LOW", "HIGH", false } },
  { name = "N", values = { 1, 2, 5 } },
}

random_shader.FIELDS = [[
  Keys = { A = false, B = false, C = true, M = { "LOW", "HIGH", false }, N = 1 },
]]

--- A grammar maps each rule to its choices, the first of which ends the recursion. "<rule>" is
--- replaced by one of them, and "@" by a number that is new for each use of a choice.
local function generate(grammar, seed, start)
  local state, uses = seed * 0x9E3779B97F4A7C15, 0
  local function expand(text, depth)
    return (
      text:gsub("<([%l_]+)>", function(rule)
        state, uses = state * 6364136223846793005 + 1442695040888963407, uses + 1
        local choices = assert(grammar[rule], rule)
        local ends = depth > 4 and choices[1]:find("<") or depth > 7
        local choice = choices[ends and 1 or (state >> 33) % #choices + 1]
        return expand(choice:gsub("@", uses), depth + 1)
      end)
    )
  end
  return expand(start, 0)
end

local CONDITIONS = {
  flag = { "A", "B", "C", "M", "G1", "G2" },
  number = {
    "N",
    "M",
    "A",
    "X1",
    "X2",
    "X3",
    "2",
    "0x1",
    "4u",
    "UNKNOWN",
    "ADD(N, X1)",
    "CAT(X, 2)",
  },
  operator = { "<", ">=", "==", "!=", "+", "-", "*", "&", "|", "^" },
  test = {
    "defined(<flag>)",
    "defined <flag>",
    "!defined(<flag>)",
    "<number> <operator> <number>",
    "<number> % 2 == <number> >> 1",
    "<test> && <test>",
    "<test> || <test>",
    "!(<test>)",
    "(<test> ? <number> : <test>)",
    "HAS_B",
  },
  branch = { "#if <test>", "#if <test>", "#ifdef <flag>", "#ifndef <flag>" },
}

local VALID = setmetatable({
  atom = { "N", "1", "3", "X1", "X2", "X3", "__LINE__" },
  definition = {
    "#undef G1\n#define G1\n",
    "#undef G1\n",
    "#undef G2\n#define G2 1\n",
    "#undef B\n",
    "#undef A\n#define A 1\n",
    "#undef N\n#define N 2\n",
    "#undef X1\n#define X1 N\n",
    "#undef X1\n#define X1 7\n",
    "#undef X2\n#define X2 X1 + N\n",
    "#undef X2\n#define X2 (X1 * 2)\n",
    "#undef X3\n#define X3 ADD(X2, 1)\n",
    "#undef X3\n#define X3 -X1\n",
    "#undef ADD\n#define ADD(p, q) q + p\n",
  },
  value = {
    "<atom>",
    "<atom> + <value>",
    "ADD(<value>, <value>)",
    "TWICE(f1, <value>)",
    "f1(<value>)",
    "f2(<value>)",
    "CAT(f, 3)(<value>)",
    "u1",
    "data.size",
    "k1",
    "ADD(<atom>,\n<branch>\n<atom>\n#else\n<value>\n#endif\n)",
    "ADD(\n<branch>\n1, <atom>\n#else\n<atom>, 2\n#endif\n)",
  },
  statement = {
    "r += <atom>;\n",
    "r += <value>;\n",
    "{ int list[N]; list[0] = <value>; r -= list[0]; }\n",
    "<branch>\n<statement>#endif\n",
    "<branch>\n<statement><statement>#else\n<statement>#endif\n",
    "<branch>\n<statement>#elif <test>\n<statement>#endif\n",
    "<branch>\nif (r > 1) {\n#else\nfor (int i = 0; i < N; i++) {\n#endif\n<statement>}\n",
    "#ifdef C\nif (r < 9) {\n#endif\nr++;\n#ifdef C\n}\n#endif\n",
    "<branch>\n<definition>#endif\n",
  },
  global = {
    "<definition>",
    "<branch>\n<definition><global>#else\n<global>#endif\n",
    "<branch>\n<global><global>#endif\n",
    "int dead@(int r) {\n<statement>return r; }\n",
    "const int unused@ = <atom>, other@[2] = int[2](1, <atom>);\n",
    "<branch>\nint forked@(int r) {\n#else\nfloat forked@(int r, int s) {\n#endif\n"
      .. "<statement>return r; }\n",
    "<branch>\nshared\n#endif\nint cell@[N];\n",
    "int noisy@ = <value>;\n",
    '#include "part.h"\n',
  },
}, { __index = CONDITIONS })

local PRELUDE = [[
#define LOW 1
#define HIGH 2
#define X1 1
#define X2 N
#define X3 (X2 + 1)
#define ADD(a, b) ((a) + (b))
#define CAT(a, b) a ## b
#define TWICE(f, x) f(f(x))
#define HAS_B defined(B)
]]

local VALID_SHADER = PRELUDE
  .. [[
struct Box { int size;
<branch>
int more[N];
#endif
};
layout(binding = 0) buffer Result { int result; };
layout(binding = 1) uniform Loose { int u1; };
layout(binding = 2) uniform Data { Box box; int size; } data;
const int k0 = <atom>;
const int k1 =
<branch>
k0 +
#endif
<atom>;
int f1(int r);
int f2(int r) { return
<branch>
f1(r) +
#endif
r; }
<branch>
int f3(int r) { return f2(r) * <atom>; }
#else
int f3(int r) { return r; }
#endif
<global><global><global><global>
int f1(int r) {
<branch>
r += data.box.size;
#endif
return r; }
void main() { int r = 0;
<statement><statement><statement><statement>
result = r; }
]]

local PART = [[
#ifndef PART
#define PART
<branch>
<definition>#endif
int in_part() { return <atom>; }
#endif
]]

--- The files of a shader, a.comp, that compiles under every assignment.
function random_shader.valid(seed)
  return {
    ["a.comp"] = generate(VALID, seed, VALID_SHADER),
    ["part.h"] = generate(VALID, -seed, PART),
  }
end

local TANGLED = setmetatable({
  object = { "P", "Q", "R" },
  callee = { "F", "G", "H" },
  words = {
    "<object>",
    "x",
    "N",
    "M",
    "<callee> ;",
    "<callee>()",
    "<callee>(<words>)",
    "<callee>(<callee>)(<words>)",
    "<object> (<words>)",
    "<words> <words>",
    "CAT(<object>, )",
    "JOIN(n, N)",
  },
  body = { "<words>", "<words> <words>", "", "<callee>" },
  definition = {
    "#undef P\n#define P <body>\n",
    "#undef Q\n#define Q <body>\n",
    "#undef R\n#define R <body>\n",
    "#undef F\n#define F(x) x <body>\n",
    "#undef G\n#define G(x) <words> x\n",
    "#undef H\n#define H(x) <callee>(x)\n",
    "#undef <callee>\n",
    "#undef <object>\n",
  },
  line = {
    "<words> ;\n",
    "<definition>",
    "<branch>\n<definition>#endif\n",
    "<branch>\n<definition><line>#else\n<definition>#endif\n",
    "<callee>(\n<branch>\n<words>\n#endif\n) ;\n",
    "<line><line>",
  },
}, { __index = CONDITIONS })

--- The files of a shader whose macros call each other and themselves. It is not GLSL.
function random_shader.tangled(seed)
  local shader = PRELUDE
    .. "#define JOIN(a, b) CAT(a, b)\nvoid main() {\n"
    .. ("<definition>"):rep(6)
    .. ("<line>"):rep(8)
    .. "<words> ; P ; Q ; F(R) ; G(H(1)) ; }\n"
  return { ["a.comp"] = generate(TANGLED, seed, shader) }
end

return random_shader
