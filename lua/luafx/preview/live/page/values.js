// Sliders and colour pickers for the uniforms that are being drawn.

const MOST_ELEMENTS = 16;

/** @param {number} number */
const tidy = (number) => (Number.isInteger(number) ? number : Number(number.toPrecision(4)));

/**
 * A slider's ends: round numbers, with room on both sides of where it starts.
 * @param {Uniform} uniform
 * @param {number[]} numbers
 */
function rangeOf(uniform, numbers) {
  const largest = Math.max(...numbers.map(Math.abs));
  const isWhole = uniform.scalar !== "float";
  const isPart = !isWhole && largest <= 1 && (uniform.is_color || largest === 0 || largest > 0.05);
  const wanted = Math.max(2 * largest, isWhole ? 8 : 0);
  const power = 10 ** Math.floor(Math.log10(wanted));
  const round = power * ([1, 2, 5].find((factor) => factor * power >= wanted) ?? 10);
  const most = isPart && (largest < 1 || uniform.is_color) ? 1 : tidy(round);
  const isSigned = uniform.scalar !== "uint" && (uniform.is_signed || Math.min(...numbers) < 0);
  return { min: String(isSigned ? -most : 0), max: String(most), step: isWhole ? "1" : "any" };
}

class ValuesPanel {
  /**
   * @param {Settings} settings
   * @param {() => void} changed
   */
  constructor(settings, changed) {
    this.settings = settings;
    this.changed = changed;
    this.element = el("section", { className: "values" });
    /** @type {Set<string>} the names of the lists that are unfolded */
    this.open = new Set();
    /** @type {Draw[]} */
    this.draws = [];
  }

  /**
   * All its numbers, with the user's changes.
   * @param {Uniform} uniform
   */
  numbersOf(uniform) {
    const length = uniform.rows * uniform.columns * (uniform.array_length || 1);
    const changes = this.settings.numbers[uniform.name];
    return Array.from({ length }, (_, at) => changes?.[at] ?? uniform.numbers?.[at] ?? 0);
  }

  /**
   * The controls of one vector.
   * @param {Uniform} uniform
   * @param {number} element
   */
  vector(uniform, element) {
    const name = uniform.array_length ? `${uniform.name}[${element}]` : uniform.name;
    const { rows, scalar } = uniform;
    const first = element * rows;
    const now = () => this.numbersOf(uniform).slice(first, first + rows);
    const changes = () => (this.settings.numbers[uniform.name] ??= {});
    const row = el("div", {
      className: "value",
      title: uniform.guess ? `Guessed: ${uniform.guess}` : "",
    });
    /** @type {((numbers: number[]) => void)[]} */
    const followers = [];
    const follow = () => {
      followers.forEach((each) => each(now()));
      const own = this.settings.numbers[uniform.name] ?? {};
      row.classList.toggle(
        "changed",
        now().some((_, part) => first + part in own),
      );
    };
    /** @type {(part: number, numbers: (number | undefined)[]) => void} */
    const set = (part, numbers) => {
      numbers.forEach((number, at) => {
        if (number === undefined) delete changes()[first + part + at];
        else changes()[first + part + at] = number;
      });
      follow();
      this.changed();
    };

    const range = rangeOf(uniform, [...(uniform.numbers ?? []).slice(first, first + rows), 0]);
    const parts = now().map((_, part) => {
      const label = rows > 1 ? `${name}.${(uniform.is_color ? "rgba" : "xyzw")[part]}` : name;
      /** @type {(more: Partial<HTMLInputElement>) => HTMLInputElement} */
      const input = (more) => el("input", { name: label, ariaLabel: label, ...more });
      if (scalar === "bool") {
        const box = input({ type: "checkbox", role: "switch" });
        box.onchange = () => set(part, [Number(box.checked)]);
        followers.push((numbers) => (box.checked = numbers[part] !== 0));
        return el("span", { className: "part" }, box);
      }
      const slider = input({ type: "range", name: `${label} slider`, ...range });
      const field = input({ type: "number", step: range.step });
      slider.oninput = () => set(part, [tidy(slider.valueAsNumber)]);
      field.oninput = () => {
        if (field.value && field.validity.valid) set(part, [field.valueAsNumber]);
      };
      field.onblur = () => (field.value = String(tidy(now()[part])));
      followers.push((numbers) => {
        slider.min = String(Math.min(Number(slider.min), numbers[part]));
        slider.max = String(Math.max(Number(slider.max), numbers[part]));
        slider.value = String(numbers[part]);
        if (field !== document.activeElement) field.value = String(tidy(numbers[part]));
      });
      return el("span", { className: "part" }, slider, field);
    });

    // A picker has nothing brighter than white, so it keeps the strength of a light.
    const picker = uniform.is_color && el("input", { type: "color", name, ariaLabel: name });
    if (picker) {
      let strength = 1;
      let isPicking = false;
      picker.oninput = () => {
        isPicking = true;
        set(
          0,
          fromHex(picker.value).map((part) => tidy(part * strength)),
        );
        isPicking = false;
      };
      followers.push((numbers) => {
        if (isPicking) return;
        strength = Math.max(1, ...numbers.slice(0, 3));
        picker.value = toHex(numbers.map((part) => part / strength));
      });
    }
    const reset = button("Reset", () => set(0, Array(rows).fill(undefined)), {
      name: `reset ${name}`,
    });
    fill(
      row,
      el("span", { className: "name" }, name),
      reset,
      picker,
      el("div", { className: "parts" }, parts),
    );
    follow();
    return row;
  }

  /**
   * Its contents are made when it is unfolded, since a shader may have 64 lights.
   * @param {string} title
   * @param {() => Content} contents
   */
  folded(title, contents) {
    const summary = el("summary", {}, title);
    const details = el("details", { open: this.open.has(title) }, summary);
    const complete = () =>
      details.open && !summary.nextSibling && summary.after(el("div", {}, contents()));
    complete();
    details.ontoggle = () => {
      complete();
      this.open[details.open ? "add" : "delete"](title);
    };
    return details;
  }

  /** @param {Uniform} uniform */
  controls(uniform) {
    const length = Math.min(uniform.array_length || 1, MOST_ELEMENTS);
    return Array.from({ length }, (_, element) => this.vector(uniform, element));
  }

  /** The changes as an effect file or a command line takes them. */
  changesAsLua() {
    const changed = this.uniforms().filter(
      ({ name }) => Object.keys(this.settings.numbers[name] ?? {})[0],
    );
    const lines = changed.map((uniform) => {
      const name = /^\w+$/.test(uniform.name) ? uniform.name : `["${uniform.name}"]`;
      const numbers = this.numbersOf(uniform).map(tidy);
      return `  ${name} = ${numbers.length > 1 ? `{ ${numbers.join(", ")} }` : numbers[0]},\n`;
    });
    return `Variables = {\n${lines.join("")}},\n`;
  }

  uniforms() {
    const all = this.draws.flatMap((draw) => [...draw.uniforms.keys()]);
    return [...new Map(all.map((uniform) => [uniform.name, uniform])).values()];
  }

  /** @param {Draw[]} draws */
  show(draws) {
    this.draws = draws;
    const editable = this.uniforms().filter((uniform) => !uniform.view && uniform.columns === 1);
    editable.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    /** @param {Uniform} uniform */
    const listOf = ({ name, array_length }) =>
      array_length || name.includes("[") ? `${name.split("[")[0]}[]` : "";
    const lists = [...new Set(editable.map(listOf))].filter(Boolean);
    /** @param {string} list */
    const controlsOf = (list) =>
      editable
        .filter((uniform) => listOf(uniform) === list)
        .map((uniform) => this.controls(uniform));
    const attributes = draws.flatMap((draw) =>
      draw.resources.flatMap((each) => each.attribute ?? []),
    );
    const guesses = new Map(
      [...attributes, ...this.uniforms()].flatMap(({ name, guess }) =>
        guess ? [[name, guess]] : [],
      ),
    );
    const guessList = () =>
      el(
        "dl",
        {},
        [...guesses].map(([name, guess]) => [el("dt", {}, name), el("dd", {}, guess)]),
      );
    const copy = copyButton("Copy changes", () => this.changesAsLua());
    copy.title = "As Variables, for the effect file";
    this.element.hidden = editable.length + guesses.size === 0;
    refill(
      this.element,
      heading("Uniforms", editable.length > 0 && copy),
      controlsOf(""),
      lists.map((list) => this.folded(list, () => controlsOf(list))),
      guesses.size > 0 && this.folded("Guessed from names", guessList),
    );
  }
}
