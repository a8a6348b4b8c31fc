export class LuafxError extends Error {
  /**
   * @param {import("./types.js").ErrorCode} code
   * @param {string} message
   * @param {{ request?: string, key?: string }} [about]
   */
  constructor(code, message, { request, key } = {}) {
    super(message);
    this.name = "LuafxError";
    /** @readonly */
    this.code = code;
    /**
     * Only a miss has it: the request's name, which is a line of a usage list.
     * @readonly
     */
    this.request = request;
    /**
     * The key at fault, if there is one.
     * @readonly
     */
    this.key = key;
  }
}
