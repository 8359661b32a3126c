// Builds elements. Text only ever becomes a text node, so nothing pasted can become markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page lacks #${id}`);
  return element;
}

/** @param {string} id @param {...(Node | string)} children */
export function fill(id, ...children) {
  byId(id, Element).replaceChildren(...children);
}

/**
 * @template {Element} Kind
 * @param {Kind} element @param {Attributes} attributes @param {(Node | string)[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {...(Node | string)} children */
export function html(tag, attributes, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {...(Node | string)} children */
export function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Calls back with the value of `data-NAME` on whatever is clicked inside an element.
 * @param {string} id @param {string} name @param {(value: string) => void} action
 */
export function onPick(id, name, action) {
  byId(id, Element).addEventListener("click", ({ target }) => {
    const value = target instanceof Element && target.closest(`[data-${name}]`)?.getAttribute(`data-${name}`);
    if (value) action(value);
  });
}

/**
 * Refills an element, and keeps the keyboard's focus on the button with the same `data-key`.
 * @param {string} id @param {Node[]} children
 */
export function refill(id, children) {
  const holder = byId(id, Element);
  const key = holder.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  holder.replaceChildren(...children);
  if (key) {
    const buttons = [...holder.querySelectorAll("button")];
    (buttons.find((button) => button.dataset.key === key) ?? buttons[0])?.focus({ preventScroll: true });
  }
}
