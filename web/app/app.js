// Leads from two files to the review page, and from there to the downloads.
import { choose, chosen } from "./choosing.js";
import { byId, dialog, input, tell } from "./elements.js";
import { Review } from "./review.js";
import { perform, stopWorker } from "./tasks.js";

/** @import { Pair, Version } from "./tasks.js" */

// The engine is fetched for use offline once the user does something, or after so many milliseconds.
const ENGINE_DELAY = 10_000;
// The browser has started a download within so many milliseconds.
const DOWNLOAD_TIME = 60_000;

let pairs = 0;
/** @type {{ pair: Pair, review: Review, changes: number, hasUnsaved: boolean } | undefined} */
let shown;

/** @type {(name: string, wasWrong: boolean) => Promise<string | undefined>} */
function askPassword(name, wasWrong) {
  byId("locked-name").textContent = `Password for ${name}`;
  byId("wrong").hidden = !wasWrong;
  dialog("locked").showModal();
  return new Promise((resolve) => {
    /** @type {string | undefined} */
    let password;
    byId("unlock").onsubmit = (event) => {
      event.preventDefault();
      password = input("password").value;
      dialog("locked").close();
    };
    dialog("locked").onclose = () => {
      input("password").value = "";
      resolve(password);
    };
  });
}

/** @type {(file: File) => Promise<Version>} */
async function read(file) {
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name}: it cannot be read, or has changed since it was chosen; choose it again`);
  });
  return { name: file.name, bytes };
}

/** @type {(pair: Pair) => Promise<import("./tasks.js").Answer | undefined>} */
async function comparePair(pair) {
  const asked = new Set();
  for (;;) {
    try {
      return await perform({ pair, form: "html" });
    } catch (failure) {
      if (failure.remedy === "choose-mail-part") throw new Error(`${failure.file}: the e-mail has several documents attached; save the one that you mean, and choose that`);
      if (!failure.remedy?.endsWith("-password")) throw failure;
      const password = await askPassword(failure.file, asked.has(failure.file));
      if (password === undefined) return undefined;
      asked.add(failure.file);
      pair.passwords.push(password);
    }
  }
}

async function compareChosen() {
  if (!chosen.old || !chosen.new) return tell("problem", `Choose the ${chosen.old ? "later" : "earlier"} version first`);
  tell("problem");
  /** @type {Pair} */
  const pair = { id: ++pairs, old: await read(chosen.old), new: await read(chosen.new), passwords: [] };
  const answer = await comparePair(pair);
  if (!answer) return;
  shown = { pair, review: new Review(), changes: answer.changes, hasUnsaved: false };
  showResult(true);
  await shown.review.show(byId("result"), new TextDecoder().decode(answer.bytes), () => {
    shown.hasUnsaved = true;
    byId("tally").textContent = tally();
  });
  byId("tally").textContent = tally();
}

/** @type {(isShown: boolean) => void} */
function showResult(isShown) {
  byId("start").hidden = isShown;
  byId("result").hidden = byId("tools").hidden = !isShown;
}

function tally() {
  const { accept, reject } = shown.review.decisions();
  const open = shown.changes - accept.length - reject.length;
  return shown.changes > 0 ? `${accept.length} accepted, ${reject.length} rejected, ${open} undecided` : "";
}

/** @type {(button: HTMLElement) => Promise<void>} */
async function download(button) {
  const form = /** @type {"docx" | "pdf"} */ (button.dataset.form);
  const clean = "clean" in button.dataset;
  tell("output-problem");
  byId("notes").replaceChildren();
  const answer = await perform({ pair: shown.pair, form, clean, decisions: shown.review.decisions() });
  if (!answer) return;
  const name = `${shown.pair.new.name.replace(/\.[^.]*$/, "")} (${clean ? "redline, clean" : "redline"}).${form}`;
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (answer.bytes)], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
  shown.hasUnsaved = false;
  const notes = [
    `Downloaded “${name}”, which marks ${answer.changes} ${answer.changes === 1 ? "change" : "changes"}.`,
    ...answer.warnings.map((warning) => `Note: ${warning.message}.`),
    ...answer.findings.map((finding) => `To check: ${finding}`),
  ];
  byId("notes").replaceChildren(...notes.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
}

async function trySamples() {
  for (const side of /** @type {const} */ (["old", "new"])) {
    const response = await fetch(`samples/${side}.docx`);
    choose(side, new File([await response.blob()], `Supply agreement, ${side === "old" ? "our" : "their"} draft.docx`));
  }
  await compareChosen();
}

function startAgain() {
  if (shown.hasUnsaved && !confirm("Your decisions are in no download yet. Leave them?")) return;
  shown = undefined;
  stopWorker();
  byId("result").replaceChildren();
  showResult(false);
  input("old").focus();
}

async function prepareForOffline() {
  await navigator.serviceWorker.register("offline.js");
  const { active } = await navigator.serviceWorker.ready;
  navigator.serviceWorker.onmessage = () => (byId("offline").textContent = "Ready to work offline");
  await userActs;
  active.postMessage("keep the engine");
}

const userActs = new Promise((resolve) => {
  for (const kind of ["pointerdown", "keydown", "dragenter"]) addEventListener(kind, resolve);
  setTimeout(resolve, ENGINE_DELAY);
});

/** @type {(failure: Error) => void} */
const complain = (failure) => tell(shown ? "output-problem" : "problem", failure.message);

byId("start").addEventListener("submit", (event) => {
  event.preventDefault();
  compareChosen().catch(complain);
});
byId("samples").addEventListener("click", () => trySamples().catch(complain));
byId("again").addEventListener("click", startAgain);
byId("download").addEventListener("click", () => {
  byId("decided").textContent = tally();
  byId("notes").replaceChildren();
  tell("output-problem");
  dialog("outputs").showModal();
});
for (const button of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("dialog button"))) {
  if (button.dataset.form) button.addEventListener("click", () => download(button).catch(complain));
  if ("closes" in button.dataset) button.addEventListener("click", () => button.closest("dialog").close());
}
dialog("outputs").addEventListener("close", () => shown?.review.focus());
addEventListener("beforeunload", (event) => shown?.hasUnsaved && event.preventDefault());
// A private window may have no service workers. The app then works while it is online.
prepareForOffline().catch(() => {});
