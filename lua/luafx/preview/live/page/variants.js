// Picks the variants of some key values, as the runtime would, and says why there are none.

class Platform {
  /** @param {PlatformData} data */
  constructor(data) {
    this.data = data;
    /** Each is its key, and then a child for each of that key's values. @type {number[][]} */
    this.nodes = [];
    const numbers = integersOf(data.nodes);
    for (let at = 0; at < numbers.length; at += 2 + numbers[at + 1])
      this.nodes.push([numbers[at], ...numbers.subarray(at + 2, at + 2 + numbers[at + 1])]);
  }

  /**
   * The first technique that was built for these values.
   * @param {KeyValues} values
   * @returns {Chosen | undefined}
   */
  choose(values) {
    const positions = this.data.keys.map((key) => key.values.indexOf(values[key.name]));
    /** @param {Diagram} diagram */
    const leafOf = (diagram) => {
      while (diagram < 0) {
        const node = this.nodes[-diagram - 1];
        diagram = positions[node[0]] < 0 ? 0 : node[1 + positions[node[0]]];
      }
      return diagram;
    };
    if (positions.includes(-1) || !leafOf(this.data.allowed)) return undefined;
    for (const technique of this.data.techniques) {
      const passes = technique.passes.map((pass) => ({
        stages: pass.stages.map((stage) => ({ stage, leaf: leafOf(stage.root) })),
        states: pass.states.values[leafOf(pass.states.root) - 1],
        lights: leafOf(pass.lights ?? 0),
      }));
      const isBuilt = passes.every((pass) => pass.states && pass.stages.every(({ leaf }) => leaf));
      if (isBuilt && leafOf(technique.need)) return { technique: technique.name, passes };
    }
    return undefined;
  }
}

/**
 * The same text for the same code and states.
 * @param {Chosen} chosen
 */
function identityOf({ passes }) {
  return JSON.stringify(passes.map((pass) => [pass.stages.map(({ leaf }) => leaf), pass.states]));
}

/** @param {{ stage: StageData, leaf: number }} variant */
function codeOf({ stage, leaf }) {
  const list = new Int32Array(stringAt(stage.lists, leaf).slice().buffer);
  const decoder = new TextDecoder();
  /** @param {number} piece */
  const textOf = (piece) => decoder.decode(stringAt(stage.pieces, piece), { stream: true });
  return Array.from(list, textOf).join("");
}

/**
 * @param {EffectData} effect
 * @param {ChosenPass} pass
 */
function resourcesOf(effect, pass) {
  const numbers = pass.stages.flatMap(
    ({ stage, leaf }) => stage.reflections[integersOf(stage.reflection_of)[leaf - 1]],
  );
  return [...new Set(numbers)].map((number) => effect.resources[number]);
}

/**
 * The first rule that the values break, and the keys that break it.
 * @param {EffectData} effect
 * @param {KeyValues} values
 */
function brokenRule(effect, values) {
  for (const rule of effect.rules) {
    const names = Object.keys(rule.where).filter((name) => rule.where[name].includes(values[name]));
    if (names.length >= rule.least) return { rule, names };
  }
  return undefined;
}

/**
 * Says why a platform has nothing to draw for the values.
 * @param {EffectData} effect
 * @param {Platform} platform
 * @param {KeyValues} values
 * @returns {{ title: string, rule?: Rule, names?: string[] }}
 */
function whyNot(effect, platform, values) {
  const broken = brokenRule(effect, values);
  if (broken) {
    const settings = broken.names.map((name) => `${name}=${values[name]}`);
    return { title: `A rule forbids ${settings.join(" with ") || "every variant"}.`, ...broken };
  }
  const { name, keys } = platform.data;
  const lacking = keys.find((key) => !key.values.includes(values[key.name]));
  if (lacking) return { title: `${name} has no ${lacking.name}=${values[lacking.name]}.` };
  return {
    title:
      `This combination was not built for ${name}. Either no technique's Needs allow it, ` +
      "or it has a key in OnDemand, which --vary builds.",
  };
}
