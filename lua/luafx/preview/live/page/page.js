// Puts the panels together, keeps the keys in the address, and follows `luafx preview --watch`.

const POLL_MILLISECONDS = 100;
const RETRY_MILLISECONDS = 1000;

/**
 * @param {Document | Element} page
 * @param {string} name
 */
function partOf(page, name) {
  return /** @type {HTMLScriptElement} */ (page.querySelector(`script#${name}`));
}

/** @returns {Settings} */
function firstSettings() {
  const saved = JSON.parse(partOf(document, "settings").text) ?? {};
  const [keys, numbers, images] = [saved.keys, saved.numbers, saved.images].map(byName);
  return { orbit: { turn: 0, tilt: 0, zoom: 1 }, ...saved, keys, numbers, images };
}

class LivePage {
  constructor() {
    /** The page as it came, from which a copy is made. */
    this.blank = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
    const settings = (this.settings = firstSettings());
    const redraw = () => this.stage.redraw();
    const complain = (/** @type {string} */ problem) => {
      this.complaint = problem;
      this.showMessages();
    };
    this.keys = new KeysPanel(settings, () => this.showVariant());
    const values = new ValuesPanel(settings, redraw);
    const images = new ImagesPanel(settings, redraw, complain);
    /** @type {Stage} */
    this.stage = new Stage(settings, values, images, () => this.showVariant());
    this.code = new CodePanel();
    this.title = el("h1", {});
    this.request = el("code", { className: "request" });
    this.status = el("span", { className: "status" });
    this.save = button("Save a copy", () => this.saveCopy(), {
      title: "One file, with your changes and textures",
    });
    const inputs = el("div", { className: "inputs" }, images.element, values.element);
    document.body.append(
      el("header", {}, this.title, this.request, this.status, this.save),
      el("main", {}, this.stage.element, this.keys.element, inputs, this.code.element),
    );

    this.effectText = "";
    this.isAhead = false;
    /** @type {EffectData | null} */
    this.effect = null;
    /** @type {Platform[]} */
    this.platforms = [];
    /** @type {News | null} */
    this.news = null;
    /** @type {Content} why the keys' variant is not the one in the picture */
    this.obstacle = null;
    this.complaint = "";
    this.showsWarnings = false;

    // Or the browser would leave the page for a file that misses its place.
    window.ondragover = window.ondrop = (event) => event.preventDefault();
    window.onhashchange = () => {
      this.readAddress();
      this.showVariant();
    };
    if (location.hash) this.readAddress();
    this.take(document);
    if (this.news && location.protocol === "http:") this.follow();
  }

  readAddress() {
    this.settings.keys = byName(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  }

  /** @param {Document} page this one, or a newer one */
  take(page) {
    const { text } = partOf(page, "effect");
    this.news = JSON.parse(partOf(page, "news").text);
    if (this.news?.is_partial && this.effect) this.showAhead(JSON.parse(text));
    else if (text !== this.effectText || this.isAhead) {
      this.effectText = text;
      this.isAhead = false;
      this.effect = JSON.parse(text);
      this.platforms = this.effect?.platforms.map((data) => new Platform(data)) ?? [];
      this.showVariant();
    }
    this.title.textContent = this.effect?.name ?? "luafx preview";
    document.title = this.effect ? `${this.effect.name} - luafx preview` : "luafx preview";
    this.save.disabled = !this.effect;
    this.showMessages();
  }

  shownKeys() {
    return this.effect ? this.keys.values(this.effect) : {};
  }

  /**
   * Draws one variant of a newer effect, unless it is another tab's. The keys stay as they are.
   * @param {EffectData} effect
   */
  showAhead(effect) {
    const values = this.shownKeys();
    const platforms = effect.platforms.map((data) => new Platform(data));
    const chosen = platforms[effect.drawn].choose(values);
    if (!chosen) return;
    this.isAhead = true;
    this.draw(effect, chosen);
    this.code.show(effect, platforms, values);
  }

  /**
   * @param {EffectData} effect
   * @param {Chosen} chosen
   */
  draw(effect, chosen) {
    try {
      this.stage.show(effect, chosen);
      this.obstacle = null;
    } catch (error) {
      this.obstacle = el("pre", { className: "message error" }, reasonOf(error));
    }
  }

  showVariant() {
    const { effect } = this;
    if (!effect) return;
    const platform = this.platforms[effect.drawn];
    const values = this.keys.values(effect);
    const chosen = platform.choose(values);
    if (chosen) this.draw(effect, chosen);
    else this.obstacle = this.keys.explanation(effect, platform);
    const changed = effect.keys.filter((key) => values[key.name] !== key.default);
    const request = changed.map(({ name }) => `${name}=${values[name]}`).join(" ");
    this.request.textContent = this.request.title = request;
    this.keys.show(effect, platform);
    this.code.show(effect, this.platforms, values);
    this.complaint = "";
    this.showMessages();
    // A mail program's or a wiki's frame has an address that cannot be changed.
    const hash = String(new URLSearchParams(this.settings.keys));
    if (/^(file|https?):$/.test(location.protocol) && window.top === window)
      history.replaceState(null, "", location.href.replace(/#.*|$/, hash && `#${hash}`));
  }

  showMessages() {
    const all = this.news?.messages ?? [];
    /** @param {string} wanted */
    const listed = (wanted) =>
      all
        .filter(({ severity }) => severity === wanted)
        .map(({ text }) => {
          const [first, ...rest] = text.trimEnd().split("\n");
          return el(
            "div",
            { className: `message ${wanted}` },
            el("strong", {}, first),
            rest[0] && el("pre", {}, rest.join("\n")),
          );
        });
    const [errors, warnings] = [listed("error"), listed("warning")];
    const summary = el("summary", {}, `${warnings.length} warning${warnings[1] ? "s" : ""}`);
    const folded = el(
      "details",
      { className: "warnings", open: this.showsWarnings },
      summary,
      warnings,
    );
    folded.ontoggle = () => (this.showsWarnings = folded.open);
    const complaint =
      this.complaint && el("div", { className: "message error" }, el("strong", {}, this.complaint));
    fill(this.stage.messages, errors, this.obstacle, complaint, warnings[0] && folded);
  }

  /** @param {"live" | "building" | "failed" | "stopped"} state */
  showStatus(state) {
    const text = {
      live: "Watching",
      building: "Building the rest",
      failed: "Last good build",
      stopped: "luafx has stopped",
    }[state];
    if (this.status.textContent !== text)
      Object.assign(this.status, { className: `status ${state}`, textContent: text });
  }

  async follow() {
    for (;;) {
      let pause = POLL_MILLISECONDS;
      try {
        const keys = String(new URLSearchParams(this.shownKeys()));
        const headers = { "If-None-Match": `"${this.news?.tag}"`, "Luafx-Keys": keys };
        const reply = await fetch("/", { headers });
        const text = await reply.text();
        if (reply.status === 200) this.take(new DOMParser().parseFromString(text, "text/html"));
        const hasFailed = this.news?.messages.some(({ severity }) => severity === "error");
        this.showStatus(hasFailed ? "failed" : this.news?.is_partial ? "building" : "live");
      } catch {
        this.showStatus("stopped");
        pause = RETRY_MILLISECONDS;
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  saveCopy() {
    partOf(this.blank, "effect").text = this.effectText;
    partOf(this.blank, "news").text = "null";
    partOf(this.blank, "settings").text = JSON.stringify(this.settings).replaceAll("<", "\\u003c");
    const page = new Blob(["<!doctype html>\n", this.blank.outerHTML], { type: "text/html" });
    download(`${this.effect?.name.replace(/.*\//, "")}.html`, page);
  }
}

new LivePage();
