// The two files: chosen, dropped or swapped.
import { byId, input, tell } from "./elements.js";

/** @typedef {"old" | "new"} Side */

/** @type {Side[]} */
const SIDES = ["old", "new"];
const PROMPT = byId("old-name").textContent;
const KINDS = byId("old-note").textContent;

/** @type {Partial<Record<Side, File>>} */
export const chosen = {};

/** @type {(side: Side, file: File | undefined) => void} */
export function choose(side, file) {
  chosen[side] = file;
  byId(`${side}-name`).textContent = file?.name ?? PROMPT;
  byId(`${side}-note`).textContent = file ? `${Math.ceil(file.size / 1000).toLocaleString("en")} kB · choose another` : KINDS;
  byId(`${side}-slot`).classList.toggle("filled", Boolean(file));
  tell("problem");
}

/** @type {(event: DragEvent) => Side | undefined} */
const sideUnder = (event) => SIDES.find((side) => byId(`${side}-slot`).contains(/** @type {Node} */ (event.target)));

/** @type {(side: Side | undefined) => void} */
const highlight = (side) => SIDES.forEach((own) => byId(`${own}-slot`).classList.toggle("over", own === side));

/** @type {(event: DragEvent) => void} */
function drop(event) {
  event.preventDefault();
  highlight(undefined);
  const files = Array.from(event.dataTransfer.files);
  if (byId("start").hidden || files.length === 0) return;
  if (files.length > 2) return tell("problem", "That is more than two files. Drop the two versions only");
  if (files.length === 1) return choose(sideUnder(event) ?? (chosen.old ? "new" : "old"), files[0]);
  files.sort((a, b) => a.lastModified - b.lastModified).forEach((file, position) => choose(SIDES[position], file));
}

for (const side of SIDES) {
  input(side).addEventListener("change", () => {
    choose(side, input(side).files[0] ?? chosen[side]);
    input(side).value = "";
  });
}
byId("swap").addEventListener("click", () => [chosen.new, chosen.old].forEach((file, position) => choose(SIDES[position], file)));
addEventListener("dragover", (event) => {
  event.preventDefault();
  highlight(sideUnder(event));
});
addEventListener("dragleave", () => highlight(undefined));
addEventListener("drop", drop);
