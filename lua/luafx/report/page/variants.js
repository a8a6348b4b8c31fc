// Finds an effect's variants on one platform, and gives their code, from what report/variants.lua
// wrote. A diagram at or above 0 is a leaf. Below 0 it is a node: a key, then a child for each value.

/**
 * @typedef {ReturnType<typeof unpackStage>} Stage
 * @typedef {{ stage: Stage, leaf: number, positions: number[] }} Variant positions: each key's value
 * @typedef {{ cost: number, before?: Way, number: number, position: number }} Way
 */

/** @param {PackedStage} stage */
function unpackStage(stage) {
  return {
    ...stage,
    runs: numbers(stage.runs),
    sets: numbers(stage.sets),
    sizes: numbers(stage.sizes),
    reflections: numbers(stage.reflections),
    listings: stage.listings.split(";"),
    new: new Set(numbers(stage.new)),
    changed: new Set(numbers(stage.changed)),
    /** @type {number[][]} by leaf, once they are asked for */
    sources: [],
  };
}

class Variants {
  /** @param {Code} code */
  constructor(code) {
    this.keys = code.keys;
    this.nodes = report.texts[code.nodes].split(";").map(numbers);
    this.stages = code.stages.map(unpackStage);
  }

  /**
   * @param {number} diagram
   * @param {number[]} positions
   */
  leafAt(diagram, positions) {
    while (diagram < 0) {
      const node = this.nodes[-diagram - 1];
      diagram = node[1 + positions[node[0]]];
    }
    return diagram;
  }

  /**
   * The variant that a request gives, if it is built.
   * @param {string} label the stage's
   * @param {Map<string, string>} values by key; the others are at their defaults
   * @returns {Variant | undefined}
   */
  at(label, values) {
    const stage = this.stages.find((each) => each.label === label);
    const positions = this.keys.map((key) =>
      key.values.indexOf(values.get(key.name) ?? key.values[key.default]),
    );
    const leaf = stage && !positions.includes(-1) && this.leafAt(stage.root, positions);
    return leaf ? { stage, leaf, positions } : undefined;
  }

  /**
   * Each variant that the fixed keys can reach, at the assignment nearest to the defaults.
   * @param {Stage} stage
   * @param {Map<number, number>} fixed from a key's number to a position
   */
  reachable(stage, fixed) {
    /** @type {Map<number, Way>} */
    const ways = new Map([[stage.root, { cost: 0, number: 0, position: 0 }]]);
    // A node's children come before it, so this meets every node after all its parents.
    for (let diagram = stage.root; diagram < 0; diagram++) {
      const before = ways.get(diagram);
      if (!before) continue;
      const [number, ...children] = this.nodes[-diagram - 1];
      const [key, only] = [this.keys[number], fixed.get(number)];
      for (const position of only === undefined ? key.values.keys() : [only]) {
        const cost = before.cost + Number(only === undefined && position !== key.default);
        const known = ways.get(children[position]);
        if (!known || cost < known.cost)
          ways.set(children[position], { cost, before, number, position });
      }
    }
    const start = this.keys.map((key, number) => fixed.get(number) ?? key.default);
    return [...ways]
      .filter(([leaf]) => leaf > 0)
      .map(([leaf, end]) => {
        const positions = start.slice();
        for (let way = end; way.before; way = way.before) positions[way.number] = way.position;
        return { stage, leaf, positions, cost: end.cost };
      });
  }

  /** @param {Variant} variant */
  values({ positions }) {
    return new Map(this.keys.map((key, number) => [key.name, key.values[positions[number]]]));
  }

  /**
   * The keys that are not at their defaults, as a request's name has them.
   * @param {Variant} variant
   */
  settings({ positions }) {
    return this.keys
      .map((key, number) => `${key.name}=${quoted(key.values[positions[number]])}`)
      .filter((_, number) => positions[number] !== this.keys[number].default)
      .join(" ");
  }

  /**
   * The numbers of the texts that make up its source.
   * @param {Variant} variant
   */
  source({ stage, leaf, positions }) {
    stage.sources[leaf] ??= stage.runs.filter((_, run) => this.leafAt(stage.sets[run], positions));
    return stage.sources[leaf];
  }

  /**
   * The same for the platform's code: none if it is binary, and undefined if it did not fit.
   * @param {Variant} variant
   */
  listing({ stage, leaf }) {
    if (leaf > stage.listings.length) return undefined;
    return numbers(stage.listings[leaf - 1]).flatMap(
      (group) => (Variants.groups[group] ??= numbers(report.texts[group])),
    );
  }

  /** @type {number[][]} */
  static groups = [];

  /**
   * @param {Variant} variant
   * @returns {Reflection}
   */
  reflection({ stage, leaf }) {
    const read = (/** @type {number} */ number) => JSON.parse(report.texts[number]);
    const { resources, workgroup } = read(stage.reflections[leaf - 1]);
    return { resources: resources.map(read), workgroup };
  }
}
