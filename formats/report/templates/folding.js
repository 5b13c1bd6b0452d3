// Folds the unchanged stretches of the text. The browser's search still finds them, and unfolds them.
/* global all, byId */
/* exported folding */
/**
 * @typedef {object} Fold
 * @property {HTMLElement[]} hidden
 * @property {HTMLElement} bar
 * @property {number} position
 */
const folding = (() => {
  "use strict";
  const text = byId("text");
  const lists = all("#text > table.columns").map((table) => all(":scope > tbody > tr", table));
  lists.push(all("#text > *"));
  // Everything that can be folded. A place in the text is a position in this list.
  const blocks = lists.flat().filter((block) => !block.matches("table.columns"));
  /** @type {Set<number>} */
  const opened = new Set();
  /** @type {Fold[]} */
  let folds = [];

  /** @type {(block: Element, selector: string) => boolean} */
  const has = (block, selector) => block.matches(selector) || block.querySelector(selector) !== null;
  /** @type {(block: Element) => boolean} */
  const isChanged = (block) => has(block, "[data-change]:not(.muted), [data-finding], th");
  /** @type {(block: Element) => boolean} */
  const isHeading = (block) => has(block, "h2, h3, h4");

  // What gives a change its meaning: the heading above it, and the first row of its table.
  /** @type {(siblings: HTMLElement[]) => Set<HTMLElement>} */
  function wanted(siblings) {
    const kept = new Set();
    /** @type {HTMLElement} */
    let heading = null;
    /** @type {HTMLElement} */
    let firstRow = null;
    siblings.forEach((block, index) => {
      if (isHeading(block)) heading = block;
      firstRow = block.tagName === "TR" && has(block, ".grid") ? firstRow ?? block : null;
      if (!isChanged(block)) return;
      [heading, firstRow, siblings[index - 1], block, siblings[index + 1]].forEach((own) => kept.add(own));
    });
    return kept;
  }

  /** @type {(fold: Fold) => void} */
  function unfold(fold) {
    fold.hidden.forEach((block) => block.removeAttribute("hidden"));
    fold.bar.remove();
    folds = folds.filter((other) => other !== fold);
  }

  /** @type {(fold: Fold) => void} */
  function open(fold) {
    opened.add(fold.position);
    unfold(fold);
  }

  /** @type {(hidden: HTMLElement[]) => void} */
  function hide(hidden) {
    const position = blocks.indexOf(hidden[0]);
    if (hidden.length < 2 || opened.has(position)) return;
    const isRow = hidden[0].tagName === "TR";
    const bar = Object.assign(document.createElement(isRow ? "tr" : "div"), { className: "fold" });
    const button = (isRow ? bar.appendChild(document.createElement("td")) : bar).appendChild(document.createElement("button"));
    const fold = { hidden, bar, position };
    button.textContent = `Show ${hidden.length} more paragraphs`;
    button.onclick = () => {
      open(fold);
      hidden[0].tabIndex = -1;
      hidden[0].focus({ preventScroll: true });
    };
    hidden.forEach((block) => block.setAttribute("hidden", "until-found"));
    hidden[0].before(bar);
    folds.push(fold);
  }

  /** @type {(isOn: boolean) => void} */
  function refold(isOn) {
    [...folds].forEach(unfold);
    for (const siblings of isOn ? lists : []) {
      const kept = wanted(siblings);
      /** @type {HTMLElement[]} */
      let run = [];
      for (const block of [...siblings, null]) {
        if (block && !kept.has(block) && !block.matches("#panes")) {
          run.push(block);
        } else {
          hide(run);
          run = [];
        }
      }
    }
  }

  /** @type {(element: Element) => void} */
  function reveal(element) {
    const fold = folds.find(({ hidden }) => hidden.some((block) => block.contains(element)));
    if (fold) open(fold);
  }

  text.addEventListener("beforematch", (event) => reveal(/** @type {Element} */ (event.target)));
  return { blocks, opened, refold, reveal };
})();
