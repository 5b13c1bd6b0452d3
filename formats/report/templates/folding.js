// Folds the unchanged stretches of the text. The browser's search still finds them, and unfolds them.
const folding = (() => {
  "use strict";
  const text = document.getElementById("text");
  const lists = [...text.querySelectorAll(":scope > table.columns")].map((table) => [...table.rows]);
  lists.push([...text.children]);
  // Everything that can be folded. A place in the text is a position in this list.
  const blocks = lists.flat().filter((block) => !block.matches("table.columns"));
  const opened = new Set();
  let folds = [];

  const has = (block, selector) => block.matches(selector) || block.querySelector(selector) !== null;
  const isChanged = (block) => has(block, "[data-change]:not(.muted), [data-finding], th");
  const isHeading = (block) => has(block, "h2, h3, h4");

  // What gives a change its meaning: the heading above it, and the first row of its table.
  function wanted(siblings) {
    const kept = new Set();
    let heading = null;
    let firstRow = null;
    siblings.forEach((block, index) => {
      if (isHeading(block)) heading = block;
      firstRow = block.tagName === "TR" && has(block, ".grid") ? firstRow ?? block : null;
      if (!isChanged(block)) return;
      [heading, firstRow, siblings[index - 1], block, siblings[index + 1]].forEach((own) => kept.add(own));
    });
    return kept;
  }

  function unfold(fold) {
    fold.hidden.forEach((block) => block.removeAttribute("hidden"));
    fold.bar.remove();
    folds = folds.filter((other) => other !== fold);
  }

  function open(fold) {
    opened.add(fold.position);
    unfold(fold);
  }

  function hide(hidden) {
    const position = blocks.indexOf(hidden[0]);
    if (hidden.length < 2 || opened.has(position)) return;
    const isRow = hidden[0].tagName === "TR";
    const bar = Object.assign(document.createElement(isRow ? "tr" : "div"), { className: "fold" });
    const button = (isRow ? bar.insertCell() : bar).appendChild(document.createElement("button"));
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

  function refold(isOn) {
    [...folds].forEach(unfold);
    for (const siblings of isOn ? lists : []) {
      const kept = wanted(siblings);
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

  function reveal(element) {
    const fold = folds.find(({ hidden }) => hidden.some((block) => block.contains(element)));
    if (fold) open(fold);
  }

  text.addEventListener("beforematch", (event) => reveal(event.target));
  return { blocks, opened, refold, reveal };
})();
