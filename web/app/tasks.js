// Hands work to the worker, and shows its progress with a way to cancel.
import { byId, dialog } from "./elements.js";

/** @import { Form, Warning } from "./lib/index.js" */
/** @typedef {{ name: string, bytes: ArrayBuffer }} Version */
/** @typedef {{ id: number, old: Version, new: Version, passwords: string[] }} Pair */
/** @typedef {{ pair: Pair, form: Form, clean?: boolean, decisions?: { accept: string[], reject: string[] } }} Task */
/** @typedef {{ bytes: Uint8Array, warnings: Warning[], changes: number, findings: string[] }} Answer */

/** @type {Record<string, string>} */
const STAGES = { reading: "Reading the files…", comparing: "Comparing…", writing: "Writing the redline…" };

/** @type {Worker | undefined} */
let worker;

// Also drops the documents that the worker holds.
export function stopWorker() {
  worker?.terminate();
  worker = undefined;
}

/** @type {(task: Task) => Promise<Answer | undefined>} Gives nothing if it is cancelled. */
export async function perform(task) {
  const busy = dialog("busy");
  const bar = /** @type {HTMLProgressElement} */ (byId("bar"));
  byId("stage").textContent = "Getting ready…";
  bar.removeAttribute("value");
  busy.showModal();
  worker ??= new Worker("worker.js", { type: "module" });
  try {
    return await new Promise((resolve, reject) => {
      busy.oncancel = byId("cancel").onclick = () => {
        stopWorker();
        resolve(undefined);
      };
      worker.onerror = () => {
        stopWorker();
        reject(new Error("The comparison could not be started; check the connection, and load this page again"));
      };
      worker.onmessage = ({ data: { progress, answer, failure } }) => {
        if (!progress) return answer ? resolve(answer) : reject(failure);
        byId("stage").textContent = STAGES[progress.stage];
        bar.value = progress.done / Math.max(progress.total, 1);
      };
      worker.postMessage(task);
    });
  } finally {
    busy.close();
  }
}
