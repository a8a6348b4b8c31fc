// All that the reader has chosen is in the address, so that it can be linked to and Back finds it:
//
//   #lit?search=FOG&stage=fragment&keys=FOG%3Dtrue&platform=metal&view=code
//
// A variant goes by its keys, which still mean something in the next build's report.

const NOWHERE = { effect: "", search: "", only: "", stage: "", keys: "", platform: "", view: "" };
/** @typedef {typeof NOWHERE} Place */

/** Browsers refuse a page that rewrites its address for every repeat of a held key. */
const SETTLING_MS = 120;

/** @param {Partial<Place>} place */
function hashOf({ effect = "", ...rest }) {
  const chosen = new URLSearchParams(Object.entries(rest).filter(([, value]) => value)).toString();
  return `#${encodeURIComponent(effect)}${chosen && "?"}${chosen}`;
}

/**
 * @param {string} hash
 * @returns {Place}
 */
function placeOf(hash) {
  // Unlike decodeURIComponent, this takes any text.
  const named = hash.slice(1).replace(/^[^?]*/, (name) => name.replaceAll("+", "%2B"));
  const fields = new URLSearchParams(`effect=${named.replace("?", "&")}`);
  return { ...NOWHERE, ...Object.fromEntries([...fields].filter(([name]) => name in NOWHERE)) };
}

const address = {
  place: placeOf(location.hash),
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  unwritten: undefined,
  /** @type {(isArrival: boolean) => void} draws the place; an arrival also scrolls to it */
  show: () => {},

  write() {
    clearTimeout(address.unwritten);
    address.unwritten = undefined;
    history.replaceState("seen", "", hashOf(address.place));
  },

  /**
   * A move that Back undoes.
   * @param {Partial<Place>} change
   */
  go(change, isArrival = false) {
    if (address.unwritten) address.write();
    const before = hashOf(address.place);
    address.place = { ...address.place, ...change };
    if (hashOf(address.place) !== before) history.pushState("seen", "", hashOf(address.place));
    address.show(isArrival);
  },

  /**
   * More of the last move, such as the next letter of a search.
   * @param {Partial<Place>} change
   */
  amend(change) {
    address.place = { ...address.place, ...change };
    clearTimeout(address.unwritten);
    address.unwritten = setTimeout(address.write, SETTLING_MS);
    address.show(false);
  },

  /** The browser itself scrolls back to where the reader was in an entry that has been seen. */
  read() {
    clearTimeout(address.unwritten);
    address.unwritten = undefined;
    address.place = placeOf(location.hash);
    address.show(!history.state && location.hash !== "");
    history.replaceState("seen", "");
  },
};

/**
 * @param {Partial<Place>} place
 * @param {...Content} content
 */
function link(place, ...content) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.go({ ...NOWHERE, ...place }, true);
  }
  return el("a", { href: hashOf(place), onclick }, content);
}
