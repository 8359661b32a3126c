// Files, in and out.

import { html } from "../parts/dom.js";

/** @param {string} name @param {Blob} file */
export function download(name, file) {
  const href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Without this, a browser leaves the page to show a file that is dropped on it. @param {(files: FileList) => void} take */
export function onDrop(take) {
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take(event.dataTransfer.files);
  });
}

/** The field is emptied, so that the same file can be chosen again. @param {HTMLInputElement} input @param {(files: File[]) => unknown} take */
export function onChoice(input, take) {
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) take(files);
  });
}
