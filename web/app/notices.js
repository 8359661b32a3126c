// What the page has to tell the user, whichever view is open.

import { find, setText } from "../parts/dom.js";

const problem = find(document, "#problem", HTMLElement);
const connection = find(document, "#connection", HTMLElement);
const signIn = find(document, "#sign-in", HTMLFormElement);
/** @type {Promise<string> | undefined} */
let awaitedToken;

/** The daemon names a setting by its key in a request. These are the page's names for them. @type {Record<string, string>} */
const LABELS = {
  after: "Start after",
  as: "Name in the files",
  last: "Latest games",
  max_loss: "Most to give up",
  no_repertoire: "Keep my moves from: nothing",
  notation: "Piece letters",
  opponent: "Name in the files",
  player: "Name in the files",
  rating: "Rating",
  rating_scale: "Ratings in the files",
  side: "I play",
  size: "Moves to learn",
  time_control: "Clock",
};
const SETTING = /(?:\b(give|with|Give) )?"([a-z_]+)"(?:: "([^"]*)")?/g;
const FEN = /"?(?:[1-8a-zA-Z]{1,8}\/){7}[1-8a-zA-Z]{1,8}(?: [wb] \S+ [-a-h1-8]+(?: \d+ \d+)?)?"?/g;

/** A message of the daemon's as a sentence for this page. @param {string} message */
export function inOurWords(message) {
  const text = message
    .replace(SETTING, (whole, verb, key, value) => {
      if (!Object.hasOwn(LABELS, key)) return whole;
      const label = `“${LABELS[key]}${value ? `: ${value[0].toUpperCase()}${value.slice(1)}` : ""}”`;
      return { give: `choose ${label}`, Give: `Choose ${label}`, with: `under ${label}` }[String(verb)] ?? label;
    })
    .replace(FEN, "this position")
    .replace("position this position", "position")
    .replace(/^bad JSON body: .*/s, "one of the fields has a value that cannot be used");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Empty for work that was only given up. @param {unknown} error */
export function messageOf(error) {
  if (error instanceof DOMException && error.name === "AbortError") return "";
  return inOurWords(error instanceof Error ? error.message : String(error));
}

/** @param {unknown} error */
export function complain(error) {
  if (!messageOf(error)) return;
  setText(find(problem, "p", HTMLElement), messageOf(error));
  problem.hidden = false;
}

export function clearProblem() {
  setText(find(problem, "p", HTMLElement), "");
  problem.hidden = true;
}

find(problem, "button", HTMLElement).addEventListener("click", clearProblem);
addEventListener("keydown", ({ key }) => key === "Escape" && clearProblem());

/** Runs what the user asked for, and says so if it fails. @param {() => unknown} action */
export async function attempt(action) {
  clearProblem();
  try {
    await action();
  } catch (error) {
    complain(error);
  }
}

/** @param {boolean} isConnected */
export function showConnection(isConnected) {
  setText(connection, isConnected ? "" : "The daemon does not answer. The page goes on as soon as it does.");
}

/** @param {boolean} wasWrong */
export function askForToken(wasWrong) {
  const input = find(signIn, "input", HTMLInputElement);
  setText(find(signIn, "[role=alert]", HTMLElement), wasWrong ? "That token is wrong." : "");
  signIn.hidden = false;
  input.focus();
  return (awaitedToken ??= new Promise((resolve) => {
    signIn.onsubmit = (event) => {
      event.preventDefault();
      signIn.hidden = true;
      awaitedToken = undefined;
      resolve(input.value.trim());
      signIn.reset();
    };
  }));
}

/** Asks before something that cannot be undone, or for a name. It gives nothing if the user backs out.
 * @param {string} question @param {string} verb @param {string} [text] @returns {Promise<string | undefined>} */
export function ask(question, verb, text) {
  const dialog = find(document, "#asking", HTMLDialogElement);
  const input = find(dialog, "input", HTMLInputElement);
  setText(find(dialog, "h2", HTMLElement), question);
  setText(find(dialog, "[value=yes]", HTMLElement), verb);
  input.hidden = text === undefined;
  input.value = text ?? verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes" ? input.value.trim() : undefined);
  });
}
