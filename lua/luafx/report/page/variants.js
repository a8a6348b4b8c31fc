// Finds an effect's variants and puts their code together, from what report/variants.lua gives.
// A diagram at or above 0 is a leaf. Below 0 it is a node: a key, then a child for each value.

function numbers(packed) {
  return packed ? packed.split(",").map(Number) : [];
}

class Variants {
  constructor(code, change) {
    this.keys = code.keys;
    this.nodes = code.nodes ? code.nodes.split(";").map(numbers) : [];
    this.stages = code.stages.map((stage, index) => ({
      ...stage,
      sets: numbers(stage.sets),
      sizes: numbers(stage.sizes),
      reflection_of: numbers(stage.reflection_of),
      added: new Set(numbers(change?.added?.[index])),
    }));
  }

  leafAt(diagram, positions) {
    while (diagram < 0) {
      const node = this.nodes[-diagram - 1];
      diagram = node[1 + positions[node[0]]];
    }
    return diagram;
  }

  // Splits a search into the keys that it fixes and the words to look for in the code.
  parse(text) {
    const query = { fixed: new Map(), words: [], onlyNew: false };
    const same = (a, b) => a.toLowerCase() === b.toLowerCase();
    for (const term of text.match(/(?:[^\s"]|"[^"]*"?)+/g) ?? []) {
      const [, name, typed] = term.match(/^(\w+)(?:=(.*))?$/) ?? [];
      let number = this.keys.findIndex((key) => key.name === name);
      if (number < 0 && typed !== undefined)
        number = this.keys.findIndex((key) => same(key.name, name));
      const key = this.keys[number];
      const value = (typed ?? "true").replaceAll('"', "");
      let position = key ? key.values.indexOf(value) : -1;
      if (key && position < 0) position = key.values.findIndex((known) => same(known, value));
      if (term === "is:new") query.onlyNew = true;
      else if (position >= 0) query.fixed.set(number, position);
      else if (key) query.problem = `${key.name} is built as ${key.values.join(", ")}.`;
      else if (typed !== undefined) query.problem = `There is no key ${name}.`;
      else query.words.push(term.replaceAll('"', "").toLowerCase());
    }
    query.words = query.words.filter(Boolean);
    return query;
  }

  // For each variant that the fixed keys can reach, the assignment nearest to the defaults.
  reachable(stage, fixed) {
    const ways = new Map([[stage.root, { cost: 0 }]]);
    // A node's children come before it, so this meets every node after all its parents.
    for (let diagram = stage.root; diagram < 0; diagram++) {
      const before = ways.get(diagram);
      if (!before) continue;
      const [number, ...children] = this.nodes[-diagram - 1];
      const key = this.keys[number];
      for (const position of fixed.has(number) ? [fixed.get(number)] : key.values.keys()) {
        const cost = before.cost + (position !== key.default);
        const known = ways.get(children[position]);
        if (!known || cost < known.cost)
          ways.set(children[position], { cost, before, number, position });
      }
    }
    const start = this.keys.map((key, number) => fixed.get(number) ?? key.default);
    const found = [];
    for (const [leaf, end] of ways) {
      if (leaf <= 0) continue;
      const positions = start.slice();
      for (let way = end; way.before; way = way.before) positions[way.number] = way.position;
      found.push({ leaf, positions, cost: end.cost });
    }
    return found.sort((a, b) => a.cost - b.cost || a.leaf - b.leaf);
  }

  search(stage, query) {
    if (query.problem) return [];
    const setsByWord = query.words.map((word) => [
      ...new Set(stage.sets.filter((_, run) => stage.texts[run].toLowerCase().includes(word))),
    ]);
    return this.reachable(stage, query.fixed).filter(
      ({ leaf, positions }) =>
        (!query.onlyNew || stage.added.has(leaf)) &&
        setsByWord.every((sets) => sets.some((set) => this.leafAt(set, positions))),
    );
  }

  // The keys that are not at their defaults, as a request has them.
  settings(positions) {
    return this.keys.flatMap((key, number) => {
      const value = key.values[positions[number]];
      if (positions[number] === key.default) return [];
      return /\s/.test(value) ? `${key.name}="${value}"` : `${key.name}=${value}`;
    });
  }

  // A run may end in the middle of a statement, and knows nothing of the braces around it.
  code(stage, positions) {
    const runs = stage.texts.filter((_, run) => this.leafAt(stage.sets[run], positions));
    const joined = runs.map((text) =>
      /([;{}]|(^|\n) *#.*)\n$/.test(text) ? text : text.replace(/\n$/, " "),
    );
    let depth = 0;
    const lines = joined
      .join("")
      .replace(/ #/g, "\n#")
      .replace(/([[(]) | ([\]),;])/g, "$1$2")
      .split("\n");
    return lines
      .map((line) => line.trim())
      .filter(Boolean)
      .map((line) => {
        const indent = "    ".repeat(Math.min(Math.max(depth - line.startsWith("}"), 0), 16));
        depth += line.split("{").length - line.split("}").length;
        return indent + line;
      })
      .join("\n");
  }

  reflection(stage, leaf) {
    const { resources, workgroup } = stage.reflections[stage.reflection_of[leaf - 1]];
    return { resources: numbers(resources).map((number) => stage.resources[number]), workgroup };
  }
}
