const globals = require("globals");

module.exports = [
  require("@eslint/js").configs.recommended,
  // tsc holds the source to what its own host has.
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: { "no-redeclare": ["error", { builtinGlobals: false }] },
  },
  // The scripts that luafx embeds are joined into a page, so they use each other's top-level names.
  {
    files: ["lua/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
    },
  },
];
