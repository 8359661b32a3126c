// The page's one state: the part of the address after "#", with a view's name and what it shows.
// A view changes it with `go`, and draws itself from it, so a reload, Back and a second tab all show the same.

/**
 * @typedef {Record<string, string>} Values
 * @typedef {Record<string, string | number | boolean | null | undefined>} Changes
 * @typedef {{view: string, values: Values}} Address
 * @typedef {"link" | "back" | "own"} Cause Whether it was arrived at, returned to, or changed by its view.
 * @typedef {object} View
 * @property {(values: Values, cause: Cause) => unknown} show
 * @property {() => void} [leave] Ends all that it is waiting for.
 * @property {() => unknown} [refresh] Another window may have changed what it shows.
 * @property {(event: KeyboardEvent) => void} [press]
 */

/** Browsers limit how often the address may change. */
const LEAST_MILLISECONDS = 150;

/** Values without a view's name are the analysis board's, and may come after "?". @returns {Address} */
function read(hash = location.hash || location.search.slice(1)) {
  const [, view, query] = hash.match(/^#?(?:([a-z]+)(?:\?|$))?(.*)$/s) ?? [];
  return { view: view ?? (query ? "analyse" : "home"), values: Object.fromEntries(new URLSearchParams(query)) };
}

/** @param {string} view @param {Changes} values */
export function addressOf(view, values) {
  const given = Object.entries(values).filter(([, value]) => value || value === 0);
  const query = new URLSearchParams(given.map(([key, value]) => [key, value === true ? "1" : String(value)]));
  return given.length > 0 ? `#${view}?${query}` : `#${view}`;
}

export let address = read();
/** @type {(cause: Cause) => void} */
let onChange = () => {};
let timer = 0;
let isBehind = false;

/** A view's link leads back to where it was left: in this tab, or else in any. @param {string} view */
export function lastAddressOf(view) {
  return sessionStorage.getItem(`#${view}`) ?? localStorage.getItem(`#${view}`) ?? `#${view}`;
}

/** @param {Address} left */
function remember({ view, values }) {
  // The form for another player is a detour, and no place to come back to.
  const link = addressOf(view, { ...values, add: "" });
  for (const storage of [sessionStorage, localStorage]) storage.setItem(`#${view}`, link);
}

/** The history's entry is marked as the page's own, and says whether one of the same view is before it. */
export function flush(state = history.state) {
  isBehind = false;
  history.replaceState({ ...state }, "", location.pathname + addressOf(address.view, address.values));
}

function flushSoon() {
  isBehind = true;
  if (timer) return;
  flush();
  timer = setTimeout(() => {
    timer = 0;
    if (isBehind) flushSoon();
  }, LEAST_MILLISECONDS);
}

/** Opens a view with these values, as a new entry of the history. @param {string} view @param {Changes} values */
export function go(view, values) {
  flush();
  const follows = view === address.view;
  address = read(addressOf(view, values));
  history.pushState({ follows }, "", addressOf(view, values));
  remember(address);
  onChange("link");
}

/**
 * Changes some of a view's values in place. For a view that has been left, it changes where its link leads.
 * @param {string} view @param {Changes} changes
 */
export function change(view, changes) {
  const isOpen = view === address.view;
  const changed = read(addressOf(view, { ...(isOpen ? address : read(lastAddressOf(view))).values, ...changes }));
  remember(changed);
  if (!isOpen) return;
  address = changed;
  flushSoon();
  onChange("own");
}

/** @param {(cause: Cause) => void} listener */
export function follow(listener) {
  onChange = listener;
  /** @param {Cause} cause */
  const arrive = (cause) => {
    address = read();
    remember(address);
    flush();
    listener(cause);
  };
  addEventListener("popstate", ({ state }) => arrive(state ? "back" : "link"));
  arrive("link");
}
