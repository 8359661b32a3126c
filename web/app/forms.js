// A form whose fields are values of the address. A field's name is its key there, and in the request.
// A part with data-when="source=files" is shown, and counts, only while that field has one of those values.

import { button, find, html, setText } from "../parts/dom.js";
import * as api from "./api.js";
import { onChoice } from "./files.js";
import { messageOf } from "./notices.js";

/** @import { Changes, Values } from "./address.js" */
/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */
/** @typedef {[id: string, name: string, isEdit?: boolean]} Chosen A file that the daemon has. */

const SITES = ["lichess", "chesscom"];

/** @param {HTMLFormElement} form @param {() => unknown} action */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** @param {Field} field @returns {Chosen[]} */
function filesIn(field) {
  try {
    return JSON.parse(field.value).filter(Array.isArray);
  } catch {
    return [];
  }
}

/** @param {Field} field */
function usualValue(field) {
  if (field instanceof HTMLSelectElement) return field.dataset.usual ?? field.options[0]?.value ?? "";
  return field.type === "hidden" ? "" : field.defaultValue;
}

export class Form {
  element;
  #alert = html("p", { class: "bad", role: "alert" });
  #status = html("p", { class: "faint", role: "status" });
  #onChange;
  /** @type {Promise<unknown>} */
  #uploading = Promise.resolve();
  #isBusy = false;

  /** @param {HTMLFormElement} element @param {(changes: Changes) => void} onChange @param {() => Promise<unknown>} submit */
  constructor(element, onChange, submit) {
    this.element = element;
    this.#onChange = onChange;
    element.append(this.#status, this.#alert);
    for (const kind of ["input", "change"]) element.addEventListener(kind, () => this.#changed());
    for (const input of element.querySelectorAll("input[type=file]")) {
      if (input instanceof HTMLInputElement) onChoice(input, (files) => this.#add(input, files));
    }
    onSubmit(element, async () => {
      if (this.#isBusy) return;
      this.#isBusy = true;
      await this.#uploading;
      await this.#saying("Starting…", submit);
      this.#isBusy = false;
    });
    this.#draw();
  }

  /** What goes wrong is said in the form. @param {string} status @param {() => Promise<unknown>} action */
  async #saying(status, action) {
    setText(this.#status, status);
    this.complain("");
    await action().catch((error) => this.complain(messageOf(error)));
    setText(this.#status, "");
  }

  /** @param {string} message */
  complain(message) {
    setText(this.#alert, message);
    // The field that a message names may be among the further ones.
    for (const details of this.element.querySelectorAll("details")) details.open ||= message.includes("“");
  }

  /** @returns {Field[]} */
  #fields() {
    return /** @type {Field[]} */ ([...this.element.querySelectorAll("[name]")]);
  }

  /** @param {string} name */
  field(name) {
    return /** @type {Field} */ (find(this.element, `[name=${name}]`, HTMLElement));
  }

  /** @param {HTMLInputElement} input @param {File[]} files */
  #add(input, files) {
    const field = this.field(input.dataset.files ?? "");
    const [chooser, value] = input.closest("[data-when]")?.getAttribute("data-when")?.split("=") ?? [];
    if (chooser) this.field(chooser).value = value;
    const upload = async () => {
      for (const file of files) {
        const id = await api.upload(file);
        const others = input.multiple ? filesIn(field).filter(([other, , isEdit]) => other !== id && !isEdit) : [];
        field.value = JSON.stringify([...others, [id, file.name]]);
        this.#changed();
      }
    };
    this.#uploading = this.#uploading.then(() => this.#saying("Sending the file…", upload));
  }

  #changed() {
    this.#draw();
    this.#onChange(this.values);
  }

  #draw() {
    for (const part of this.element.querySelectorAll("[data-when]")) {
      const [name, values] = part.getAttribute("data-when")?.split("=") ?? [];
      part.toggleAttribute("hidden", !values.split(",").includes(this.field(name).value));
    }
    for (const field of this.#fields()) {
      const part = field.closest("[data-when][hidden]");
      field.disabled = Boolean(part);
      const list = field.type === "hidden" && field.parentElement?.querySelector(".chips");
      if (!(list instanceof HTMLElement) || list.dataset.shown === field.value) continue;
      list.dataset.shown = field.value;
      list.replaceChildren(...filesIn(field).map(([id, name]) => this.#chip(field, id, name)));
    }
  }

  /** @param {Field} field @param {string} id @param {string} name */
  #chip(field, id, name) {
    const remove = () => {
      const rest = filesIn(field).filter(([other]) => other !== id);
      field.value = rest.length > 0 ? JSON.stringify(rest) : "";
      this.#changed();
    };
    return button(`${name} ×`, remove, { class: "chip", "aria-label": `Remove ${name}` });
  }

  /** For the address. @returns {Changes} */
  get values() {
    /** @param {Field} field */
    const valueOf = (field) =>
      field instanceof HTMLInputElement && field.type === "checkbox" ? field.checked : field.value;
    return Object.fromEntries(this.#fields().map((field) => [field.name, valueOf(field)]));
  }

  /** @param {Values} values */
  show(values) {
    for (const field of this.#fields()) {
      const value = values[field.name] ?? usualValue(field);
      if (field instanceof HTMLInputElement && field.type === "checkbox") field.checked = field.name in values;
      else if (field.value !== value) field.value = value;
      if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.value = usualValue(field);
    }
    this.#draw();
  }

  /** @param {string} name */
  files(name) {
    return filesIn(this.field(name));
  }

  /**
   * The fields that are shown. A site's user stands under the key that `data-gives` names.
   * @returns {api.Query}
   */
  query() {
    /** @type {api.Query} */
    const query = {};
    for (const field of this.#fields().filter(({ disabled }) => !disabled)) {
      const text = field.value.trim();
      if (!text && field.dataset.missing) throw new Error(field.dataset.missing);
      if (field instanceof HTMLInputElement && field.type === "checkbox") query[field.name] = field.checked;
      else if (!text || "own" in field.dataset) continue;
      else if (field.type === "hidden") query[field.name] = filesIn(field).map(([id]) => id);
      else if (field.name === "user") query[field.dataset.gives ?? ""] = [`${this.field("source").value}:${text}`];
      else if (field.name.endsWith("rating")) query[field.name] = `${this.field("scale").value}:${text}`;
      else query[field.dataset.gives ?? field.name] = field.type === "number" ? Number(text) : text;
    }
    return query;
  }

  /** The values that would ask this again. @param {api.Query} query @param {string} filesName @returns {Changes} */
  valuesFor(query, filesName) {
    /** @type {Changes} */
    const values = {};
    for (const field of this.#fields()) {
      const given = query[field.dataset.gives ?? field.name];
      if (given === undefined) continue;
      const texts = [given].flat().map(String);
      const [prefix, rest] = texts[0]?.split(":") ?? [];
      const isUser = SITES.includes(prefix);
      const [chooser, when] = field.closest("[data-when]")?.getAttribute("data-when")?.split("=") ?? [];
      if (field.name === "user") Object.assign(values, isUser && { source: prefix, user: rest });
      else if (field.name.endsWith("rating"))
        Object.assign(values, { [field.name]: rest ?? prefix, scale: rest && prefix });
      else if (field.type !== "hidden") values[field.name] = given !== false && texts.join("\n");
      else if (texts.every((text) => /^[0-9a-f]{32}$/.test(text))) {
        Object.assign(
          values,
          { [field.name]: JSON.stringify(texts.map((id) => [id, filesName, true])) },
          chooser && { [chooser]: when },
        );
      }
      if (field.matches("[data-players]") && chooser) values[chooser] ??= when;
    }
    return values;
  }
}
