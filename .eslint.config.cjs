const globals = require("globals");

module.exports = [
  require("@eslint/js").configs.recommended,
  // The report's scripts are joined into one page, so they use each other's top-level names.
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
