// Fills uniform blocks by name, from their reflection.
import { LuafxError } from "./error.js";

/** @import { Field, Program, Resource, Uniforms } from "./types.js" */

/**
 * A scalar, a vector or a matrix of a block, or an array of them.
 * @typedef {object} Leaf
 * @property {string[]} names its own, and each that the effect's Variables give it in turn
 * @property {string} apiName
 * @property {Field} field
 * @property {number} offset in the block
 * @property {readonly number[]} initial from Variables, or else from its initialiser
 */

const MOST_ALIASES = 16;

/** The spelling that all the spellings of a name share. @param {string} name */
export const fold = (name) => name.replace(/[ .]/g, "_");

/** @param {Field} field */
export const countOf = (field) => field.rows * field.columns * Math.max(field.arrayLength, 1);

/** @param {Resource} resource */
export const isBlock = ({ kind }) => kind === "uniform_block" || kind === "push_constants";

/**
 * A name, and each that Variables give it in turn.
 * @param {Program} program
 * @param {string} name
 */
export function aliasesOf({ variables }, name) {
  const names = [name];
  for (;;) {
    const variable = variables.find((each) => fold(each.name) === fold(names[names.length - 1]));
    if (!variable?.alias || names.length > MOST_ALIASES) return { names, variable };
    names.push(variable.alias);
  }
}

/**
 * What the variant reads of a block.
 * @param {Program} program
 * @param {Resource} block
 * @returns {Leaf[]}
 */
export function leavesOf(program, block) {
  /** @type {(field: Field, paths: string[], apiName: string, at: number, rest: number[]) => Leaf[]} */
  function walk(field, paths, apiName, at, rest) {
    const resolved = paths.map((path) => aliasesOf(program, path));
    const names = resolved.flatMap((each) => each.names);
    const offset = at + field.offset;
    if (field.members.length === 0) {
      const own = rest.splice(0, countOf(field));
      return [
        { names, apiName, field, offset, initial: resolved.at(-1)?.variable?.numbers ?? own },
      ];
    }
    return Array.from({ length: Math.max(field.arrayLength, 1) }).flatMap((_, element) =>
      field.members.flatMap((member) => {
        const step = (field.arrayLength ? `[${element}]` : "") + (member.name && ".");
        const own = names.map((name) => name + step + member.name);
        return walk(
          member,
          own,
          apiName + step + member.apiName,
          offset + element * field.arrayStride,
          rest,
        );
      }),
    );
  }
  return block.field.members
    .filter((member) => !block.unread?.includes(member.name))
    .flatMap((member) => walk(member, [member.name], member.apiName, 0, [...member.default]));
}

/**
 * Pairs leaves with the numbers that are given for them. It checks all before it gives any, and
 * passes over names that no leaf has, since other variants may.
 * @template {Leaf} Own
 * @param {readonly Own[]} leaves
 * @param {Uniforms} uniforms
 * @returns {[Own, number[]][]}
 */
export function matched(leaves, uniforms) {
  const given = new Map(Object.entries(uniforms).map(([name, value]) => [fold(name), value]));
  return leaves.flatMap((leaf) => {
    const value = leaf.names
      .map((name) => given.get(fold(name)))
      .find((each) => each !== undefined);
    if (value === undefined) return [];
    const numbers = Array.from(typeof value === "object" ? value : [value], Number);
    const { rows, columns, arrayLength, type } = leaf.field;
    // An array's length is often a bucket's, so it may be given fewer elements.
    const fits = arrayLength
      ? numbers.length % (rows * columns) === 0
      : numbers.length === rows * columns;
    if (fits && numbers.length <= countOf(leaf.field)) return [[leaf, numbers]];
    const shape = type + (arrayLength ? `[${arrayLength}]` : "");
    throw new LuafxError(
      "bad_binding",
      `${leaf.names[0]} is a ${shape}, but is given ${numbers.length} numbers`,
    );
  });
}

/**
 * What `numbers` lacks becomes zero.
 * @param {DataView} bytes of the block
 * @param {Leaf} leaf
 * @param {readonly number[]} numbers
 */
export function write(bytes, { field, offset }, numbers) {
  const { rows, columns, scalar, matrixStride } = field;
  const [columnStep, rowStep] =
    field.rowMajor && columns > 1 ? [4, matrixStride] : [matrixStride, 4];
  for (let index = 0; index < countOf(field); index++) {
    const element = Math.floor(index / rows / columns);
    const column = Math.floor(index / rows) % columns;
    const at =
      offset + element * field.arrayStride + column * columnStep + (index % rows) * rowStep;
    const number = numbers[index] ?? 0;
    if (scalar === "float") bytes.setFloat32(at, number, true);
    else bytes.setInt32(at, scalar === "bool" ? Number(number !== 0) : number, true);
  }
}

/**
 * The bytes of a uniform block of a program's stage. A member that is not given has the value from
 * the effect's Variables, or its initialiser's, or zero.
 * @param {Program} program
 * @param {Resource} block
 * @param {Uniforms} [uniforms]
 * @returns {ArrayBuffer}
 */
export function packBlock(program, block, uniforms = {}) {
  const bytes = new DataView(new ArrayBuffer(Math.ceil(block.field.size / 16) * 16));
  const leaves = leavesOf(program, block);
  for (const leaf of leaves) write(bytes, leaf, leaf.initial);
  for (const [leaf, numbers] of matched(leaves, uniforms)) write(bytes, leaf, numbers);
  return bytes.buffer;
}

/**
 * A block's bytes, kept to be changed and uploaded again.
 * @param {Program} program
 * @param {Resource} block
 * @param {(bytes: DataView<ArrayBuffer>) => void} upload
 * @returns {(uniforms: Uniforms) => void}
 */
export function blockWriter(program, block, upload) {
  const bytes = new DataView(packBlock(program, block));
  const leaves = leavesOf(program, block);
  upload(bytes);
  return (uniforms) => {
    const changes = matched(leaves, uniforms);
    for (const [leaf, numbers] of changes) write(bytes, leaf, numbers);
    if (changes.length > 0) upload(bytes);
  };
}
