// Who a player is: the form that adds one, and their sources, repertoires and portable file.

import { change, go } from "../app/address.js";
import * as api from "../app/api.js";
import { download, onChoice } from "../app/files.js";
import { Form } from "../app/forms.js";
import { ask, attempt } from "../app/notices.js";
import * as players from "../app/players.js";
import { find, onPick, setText } from "../parts/dom.js";

/** A name that no player has yet. @param {string} wanted */
function freeName(wanted) {
  const taken = players.names.map((name) => name.toLowerCase());
  for (let number = 1; ; number++) {
    const name = number > 1 ? `${wanted} ${number}` : wanted;
    if (!taken.includes(name.toLowerCase())) return name;
  }
}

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
      const { name } = await api.addPlayer({
        name: freeName(String(typed ?? (players.names.length > 0 ? "Player" : "Me"))),
        ...query,
      });
      await players.load();
      const { id } = await api.submit({ task: "update", player: name });
      go("home", { player: name, job: id, fresh: true });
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
          await api.addPlayer({ name: this.#name, [side]: await api.upload(file) });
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
