// A control for each key. Each says beforehand what a change would do.

const MOST_BUTTONS = 4;

/**
 * In a few words, what keeps a key from the value that it has among `values`.
 * @param {EffectData} effect
 * @param {KeyData} key
 * @param {KeyValues} values
 */
function obstacleTo(effect, key, values) {
  const subject = key.is_flag ? "" : `${values[key.name]}: `;
  const names = brokenRule(effect, values)?.names.filter((name) => name !== key.name);
  if (!names?.[0]) return subject + (names ? "ruled out" : "not built");
  if (!names[1] && values[names[0]] === "false") return `${subject}needs ${names[0]}`;
  const others = names.map((name) => (values[name] === "true" ? name : `${name}=${values[name]}`));
  const verb = values[key.name] === "false" ? "needed by" : "not with";
  return `${subject}${verb} ${others.join(", ")}`;
}

class KeysPanel {
  /**
   * @param {Settings} settings
   * @param {() => void} changed
   */
  constructor(settings, changed) {
    this.settings = settings;
    this.changed = changed;
    this.element = el("section", { className: "keys" });
  }

  /**
   * A value that the effect no longer has gives way to the first one.
   * @param {EffectData} effect
   */
  values(effect) {
    /** @type {KeyValues} */
    const values = byName();
    for (const { name, values: known, start } of effect.keys)
      values[name] = known.includes(this.settings.keys[name]) ? this.settings.keys[name] : start;
    return values;
  }

  /**
   * @param {KeyData} key
   * @param {string} value
   */
  set(key, value) {
    if (value === key.start) delete this.settings.keys[key.name];
    else this.settings.keys[key.name] = value;
    this.changed();
  }

  /**
   * @param {KeyData} key
   * @param {string} value
   * @param {string[]} ruledOut
   */
  control(key, value, ruledOut) {
    const { name, values } = key;
    if (values.length === 1) return el("span", { className: "muted" }, value);
    if (key.is_flag) {
      const onchange = () => this.set(key, String(value !== "true"));
      return el("input", {
        type: "checkbox",
        role: "switch",
        name,
        checked: value === "true",
        onchange,
      });
    }
    if (values.length > MOST_BUTTONS || values.join("").length > 20)
      return menu(name, values, value, (option) => this.set(key, option));
    const buttons = values.map((option) =>
      button(option, () => this.set(key, option), {
        name: `${name}=${option}`,
        ariaPressed: String(option === value),
        className: ruledOut.includes(option) ? "ruled-out" : "",
      }),
    );
    return el("span", { className: "segments", role: "group", ariaLabel: name }, buttons);
  }

  /**
   * @param {EffectData} effect
   * @param {Platform} platform
   * @param {KeyData} key
   * @param {Chosen | undefined} now
   */
  row(effect, platform, key, now) {
    const values = this.values(effect);
    const others = key.values
      .filter((value) => value !== values[key.name])
      .map((value) => ({ value, values: { ...values, [key.name]: value } }))
      .map((other) => ({ ...other, chosen: platform.choose(other.values) }));
    const ruledOut = now ? others.filter((other) => !other.chosen) : [];
    const isIdle =
      now &&
      others[0] &&
      others.every(({ chosen }) => chosen && identityOf(chosen) === identityOf(now));
    const obstacle = ruledOut[0] && obstacleTo(effect, key, ruledOut[0].values);
    const remark = obstacle ?? (isIdle ? "no effect now" : "");
    const isAtFault = !now && brokenRule(effect, values)?.names.includes(key.name);
    const marks = [
      "key",
      values[key.name] !== key.default && "changed",
      isIdle && "idle",
      isAtFault && "at-fault",
    ];
    return el(
      key.is_flag ? "label" : "div",
      { className: marks.filter(Boolean).join(" "), title: `Default: ${key.default}` },
      el("span", { className: "name" }, key.name),
      el("small", { title: remark }, remark),
      this.control(
        key,
        values[key.name],
        ruledOut.map((other) => other.value),
      ),
    );
  }

  /**
   * @param {EffectData} effect
   * @param {Platform} platform
   */
  show(effect, platform) {
    const now = platform.choose(this.values(effect));
    const reset = () => {
      this.settings.keys = byName();
      this.changed();
    };
    const isChanged = Object.keys(this.settings.keys).length > 0;
    this.element.hidden = effect.keys.length === 0;
    refill(
      this.element,
      heading("Keys", button("Reset", reset, { name: "reset keys", disabled: !isChanged })),
      effect.keys.map((key) => this.row(effect, platform, key, now)),
    );
  }

  /**
   * Says why the values cannot be drawn, with a button for each change of one key that mends it.
   * @param {EffectData} effect
   * @param {Platform} platform
   */
  explanation(effect, platform) {
    const values = this.values(effect);
    const { title, rule, names } = whyNot(effect, platform, values);
    const suspects = effect.keys.filter(
      (key) => names?.includes(key.name) ?? key.name in this.settings.keys,
    );
    const mends = suspects.flatMap((key) => {
      const value = key.values.find((each) => platform.choose({ ...values, [key.name]: each }));
      return value ? button(`Set ${key.name}=${value}`, () => this.set(key, value)) : [];
    });
    return el(
      "div",
      { className: "message forbidden" },
      el("strong", {}, title),
      rule?.place &&
        el("pre", {}, el("span", { className: "muted" }, `${rule.place}\n`), rule.text),
      el("div", { className: "actions" }, mends),
    );
  }
}
