// Who a player is: the form that adds one, and their sources, repertoires and portable file.

import { change, go } from "../app/address.js";
import * as api from "../app/api.js";
import { notesOf } from "../app/document.js";
import { download, onChoice } from "../app/files.js";
import { Form } from "../app/forms.js";
import { ask, attempt } from "../app/notices.js";
import * as players from "../app/players.js";
import { find, onPick, setText } from "../parts/dom.js";

/** @param {Form} form */
function sourceIn(form) {
  const { as, ...query } = form.query();
  return { ...query, as: as ? [as] : [] };
}

/** The form of a first visit, and of a coach's next pupil. @param {HTMLElement} root */
export function welcome(root) {
  /** @type {Form} */
  const form = new Form(
    find(root, "form", HTMLFormElement),
    () => {},
    async () => {
      const query = sourceIn(form);
      const typed = form.field("source").value === "files" ? query.as[0] : form.field("user").value.trim();
      // A name that is known already is that player, who gains these games.
      const { name } = await api.addPlayer({ name: typed, keep_games: true, ...query });
      const isNew = !players.names.includes(name);
      await players.load();
      const { id } = await api.submit({ task: "update", player: name });
      form.show({ source: form.field("source").value });
      go("home", { player: name, job: id, fresh: isNew });
    },
  );
  const file = find(form.element, "[type=file]", HTMLInputElement);
  file.addEventListener("change", () => form.element.requestSubmit());
  onChoice(find(root, "[data-import]", HTMLInputElement), ([chosen]) =>
    attempt(async () => {
      const {
        players: [player],
      } = await api.importPlayer(await api.upload(chosen));
      await players.load();
      go("home", { player });
    }),
  );
  return form;
}

export class Profile {
  #root = find(document, "#profile", HTMLElement);
  #notes = find(document, "#repertoire-notes", HTMLElement);
  #name = "";

  /** @param {(fetches: boolean) => Promise<unknown>} onChange */
  constructor(onChange) {
    /** @type {Form} */
    const form = new Form(
      find(this.#root, "form", HTMLFormElement),
      () => {},
      async () => {
        await api.addPlayer({ name: this.#name, keep_games: true, ...sourceIn(form) });
        form.show({});
        await onChange(true);
      },
    );
    for (const input of document.querySelectorAll("input[data-repertoire]")) {
      const side = input.getAttribute("data-repertoire") ?? "";
      onChoice(/** @type {HTMLInputElement} */ (input), ([file]) =>
        attempt(async () => {
          const { notes = [] } = await api.addPlayer({ name: this.#name, [side]: await api.upload(file) });
          this.#notes.replaceChildren(notesOf(notes));
          await onChange(true);
        }),
      );
    }
    /** @type {Record<string, (button: HTMLElement) => unknown>} */
    const actions = {
      export: async () => download(`${this.#name}.player`, await api.file(api.route`players/${this.#name}/export`)),
      download: async ({ dataset: { side = "" } }) =>
        download(`${side}.pgn`, await api.file(api.route`players/${this.#name}/repertoires/${side}`)),
      audit: ({ dataset: { side } }) => go("audit", { source: "player", player: this.#name, side }),
      clear: async ({ dataset: { side } }) => {
        if (!(await ask("Remove this repertoire, with the changes that you made to it here?", "Remove"))) return;
        await api.addPlayer({ name: this.#name, clear: [side] });
        this.#notes.replaceChildren();
        await onChange(false);
      },
      rename: async () => {
        const rename = await ask("What should this player be called?", "Rename", this.#name);
        if (!rename) return;
        const { name } = await api.addPlayer({ name: this.#name, rename });
        change("home", { player: name, job: "" });
      },
      undrop: async () => {
        await api.beginDrill({ player: this.#name, undrop: true });
        await onChange(false);
      },
      remove: async () => {
        if (
          !(await ask(
            `Remove ${this.#name}, with all their games, repertoires and progress? This cannot be undone.`,
            "Remove",
          ))
        )
          return;
        await api.remove(api.route`players/${this.#name}`);
        await players.load();
        change("home", { player: "", job: "" });
      },
    };
    onPick(find(document, "#dashboard", HTMLElement), "[data-profile]", (button) =>
      attempt(() => actions[button.dataset.profile ?? ""](button)),
    );
  }

  /** @param {api.Player} player */
  show({ name, sources, uploads, repertoires, drills }) {
    if (name !== this.#name) this.#notes.replaceChildren();
    this.#name = name;
    const files = uploads > 0 ? [`${uploads} uploaded ${uploads === 1 ? "file" : "files"}`] : [];
    const named = sources.map((source) =>
      source.replace(/^lichess:(.*)/, "$1 on Lichess").replace(/^chesscom:(.*)/, "$1 on chess.com"),
    );
    setText(
      find(this.#root, "#sources", HTMLElement),
      `Games come from ${[...named, ...files].join(", ") || "nowhere yet"}.`,
    );
    find(this.#root, "[data-profile=undrop]", HTMLElement).hidden = drills.dropped === 0;
    for (const [side, repertoire] of Object.entries(repertoires)) {
      const row = find(document, `#repertoires [data-row=${side}]`, HTMLElement);
      for (const button of row.querySelectorAll("button")) button.hidden = !repertoire;
      setText(find(row, "label span", HTMLElement), repertoire ? "Replace" : "Choose a file");
    }
  }
}
