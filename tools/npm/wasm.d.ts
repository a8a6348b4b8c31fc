/** The module, in base64. `pack` writes wasm.js, so that no bundler has to find a .wasm file. */
export const WASM: string;
