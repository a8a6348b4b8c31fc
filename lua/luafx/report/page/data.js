// What luafx wrote into the page. The classes of lua/luafx/report/ and explain/ say what the fields
// mean. Long lists of numbers are packed into strings, with commas between.

/**
 * @typedef {{ name: string, values: string[], default: number }} Key
 * @typedef {{ label: string, file: string, root: number, runs: string, sets: string, sizes: string,
 *   reflections: string, listings: string, new?: string, changed?: string }} PackedStage
 * @typedef {{ keys: Key[], nodes: number, stages: PackedStage[] }} Code
 * @typedef {{ platform: string, variants?: number, bytes?: number, code?: Code }} Build
 * @typedef {{ file: string, line?: number, text?: string, through?: string, when: string }} Reading
 * @typedef {{ name: string, default: string, fixed_at: string, is_read: boolean, when?: string,
 *   guard?: string, values: { value: string, variants?: number }[], variants_saved?: number,
 *   bytes_saved?: number, factor?: number, alike: string[][], readings: Reading[],
 *   sets_states: boolean }} KeyCost
 * @typedef {{ file: string, platform: string, combinations: number, variants: number,
 *   is_lower_bound?: boolean, limit: number, bytes?: number, keys: KeyCost[] }} Explanation
 * @typedef {{ name: string, explanation?: Explanation, builds: Build[], preview?: string,
 *   budget?: { variants?: number, bytes?: number } }} Effect
 * @typedef {{ name: string, status: "same" | "changed" | "new" | "removed" | "broken",
 *   variants_before: number, variants?: number, is_lower_bound?: boolean, new_variants?: number,
 *   changed_variants?: number, notes: string[] }} Change
 * @typedef {{ variants: number, bytes?: number }} Totals
 * @typedef {{ name: string, platform: string, before: Totals, after?: Totals,
 *   effects: Change[] }} Comparison
 * @typedef {{ name: string, variants: number, bytes: number, broken: number,
 *   has_own_format: boolean }} Platform
 * @typedef {{ name: string, type: string, offset: number, size: number, array_length: number,
 *   members?: Field[] }} Field
 * @typedef {{ kind: string, name: string, set: number, slot?: number, field: Field }} Resource
 * @typedef {{ resources: Resource[], workgroup?: number[] }} Reflection
 */

/**
 * @type {{ title: string, effects: Effect[], platforms: Platform[], against?: Comparison,
 *   messages: string, texts: string[] }}
 */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @param {string | undefined} packed */
function numbers(packed) {
  return packed ? packed.split(",").map(Number) : [];
}
