--- Every warning's name, by which users silence it. docs/warnings.md has this table.
local types = require("luafx.schema.types")

local warnings = {}

---@type { [1]: string, [2]: string }[] a name, and when it is given
warnings.ALL = {
  { "near-miss", "A condition tests a name that nothing defines, one slip away from a known one." },
  {
    "undefined-value",
    "A choice's value is a name that `#if` takes for 0, as nothing defines it.",
  },
  { "always-defined", "`#ifdef` or `defined` tests a key whose off value is 0, not `false`." },
  { "unread-key", "No shader, define, rule or render state has a key that the effect declares." },
  { "forbidden-defaults", "A rule forbids the keys' defaults, so a request with no keys misses." },
  { "guessed-value", "An effect still lists macros under `Guesses`." },
  { "set-twice", "A table in a Lua file gives one field twice." },
  { "domain-value", "A domain has a value that the key lacks." },
  { "unused-domain", "A domain matches no key." },
  { "unused-exclude", "An item of a recipe's `exclude` matches no effect." },
  { "unused-variable", "`luafx preview` is given a uniform or a texture that nothing draws with." },
  {
    "misspelt-variable",
    "A name under `Variables` or `Ties` is nearly, but not quite, a known one.",
  },
  { "usage", "A line of a usage list, or a `--set`, asks for what cannot be built." },
  { "directive", "The shader has a `#warning`." },
  { "compiler", "glslang warns of something." },
  { "moved-binding", "A binding that the source sets cannot be kept on this platform." },
  { "uniform-storage", "A block, or a stage's uniforms, take more than the platform guarantees." },
  { "device-limit", "A variant needs more of something else than the platform guarantees." },
  {
    "clip-space",
    "The platforms differ in [clip space](platforms.md#one-source-one-picture), and the project "
      .. "does not name its own. `--werror` leaves this one a warning.",
  },
  { "depfile", "An input's name needs [a link](build-systems.md#depfiles), and none can be made." },
  { "cache", "The cache cannot be written to. `--werror` leaves this one a warning." },
}

local names = {}
for index, warning in ipairs(warnings.ALL) do
  names[index] = warning[1]
end

warnings.LIST = types.list(types.enum(names, "a warning's name"), "a list of warnings' names")

return warnings
