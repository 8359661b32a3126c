// Builds elements. Text only ever becomes a text node, so nothing pasted can become markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} Kind
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(root, selector, kind) {
  const element = root.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page lacks ${selector}`);
  return element;
}

/** @param {Element} element @param {Attributes} attributes */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {...(Node | string)} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {...(Node | string)} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

/** @param {string} text @param {() => unknown} action @param {Attributes} attributes */
export function button(text, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, text);
  element.addEventListener("click", action);
  return element;
}

/** A text node that is replaced under the pointer loses the click. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Calls back with whatever is clicked inside an element and matches the selector.
 * @param {Element} root @param {string} selector @param {(picked: HTMLElement) => void} action
 */
export function onPick(root, selector, action) {
  root.addEventListener("click", ({ target }) => {
    const picked = target instanceof Element ? target.closest(selector) : null;
    if (picked instanceof HTMLElement) action(picked);
  });
}

/** After the first click of a double click, something else may be under the pointer. @param {HTMLElement} root */
export function ignoreSecondClicks(root) {
  root.addEventListener("click", (event) => event.detail > 1 && event.stopImmediatePropagation(), { capture: true });
}
