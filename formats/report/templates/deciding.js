// Keeps which changes are accepted and which rejected, and spells that as the command's flags.
/* global all, byId, control */
/* exported deciding */
/** @typedef {Record<string, string>} Verdicts */
const deciding = (() => {
  "use strict";
  const entries = all("#changes > li");
  const field = control("selection");
  /** @type {Verdicts} */
  let verdicts = {};

  // 1, 2, 3 and 7 are "1-3,7".
  /** @type {(numbers: number[]) => string} */
  function ranges(numbers) {
    /** @type {number[][]} */
    const runs = [];
    for (const number of numbers) {
      const last = runs.at(-1);
      if (last?.[1] === number - 1) last[1] = number;
      else runs.push([number, number]);
    }
    return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(",");
  }

  function show() {
    if (!field) return;
    entries.forEach((entry, id) => (entry.querySelector(".verdict").textContent = verdicts[id] ? `${verdicts[id]}ed` : ""));
    const flags = ["accept", "reject"].map((verdict) => {
      const numbers = Object.keys(verdicts).filter((id) => verdicts[id] === verdict).map((id) => Number(id) + 1);
      return numbers.length > 0 ? `--${verdict} ${ranges(numbers)}` : "";
    });
    field.value = flags.join(" ").trim();
  }

  // The same verdict a second time takes it back.
  /** @type {(ids: number[], verdict: string) => void} */
  function decide(ids, verdict) {
    const isRepeated = ids.every((id) => verdicts[id] === verdict);
    ids.forEach((id) => (isRepeated ? delete verdicts[id] : (verdicts[id] = verdict)));
    show();
  }

  /** @type {(saved: Verdicts) => void} */
  function restore(saved) {
    verdicts = saved;
    show();
  }

  byId("copy")?.addEventListener("click", () => {
    field.select();
    navigator.clipboard?.writeText(field.value).catch(() => field.focus());
  });
  return { isOffered: field !== null, decide, restore, saved: () => verdicts };
})();
