// Does the work, away from the page. The page cancels by ending this worker.
import { compare } from "./lib/index.js";

/** @import { Progress, Redline, Warning } from "./lib/index.js" */

/** @type {{ id: number, redline: Redline } | undefined} */
let last;

/** @type {(progress: Progress) => void} */
const onProgress = (progress) => postMessage({ progress });

/** @type {(task: import("./tasks.js").Task) => Promise<import("./tasks.js").Answer>} */
async function perform({ pair, form, clean, decisions }) {
  if (last?.id !== pair.id) {
    last = { id: pair.id, redline: await compare(pair.old, pair.new, { passwords: pair.passwords, onProgress }) };
  }
  const isDecided = decisions && decisions.accept.length + decisions.reject.length > 0;
  const redline = isDecided ? await last.redline.decide(decisions) : last.redline;
  /** @type {Warning[]} */
  const warnings = isDecided ? [...redline.warnings] : [];
  const bytes = await redline.render(form, { clean, onProgress, onWarning: (warning) => warnings.push(warning) });
  return { bytes, warnings, changes: redline.changes.length, findings: redline.findings.map((finding) => finding.message) };
}

addEventListener("message", ({ data }) => {
  perform(data).then(
    (answer) => postMessage({ answer }),
    ({ message, file, remedy }) => postMessage({ failure: { message, file, remedy } }),
  );
});
