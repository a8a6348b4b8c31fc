export { packBlock } from "./blocks.js";
export { Bundle, Effect, openBundle } from "./bundle.js";
export { LuafxError } from "./error.js";
