"use strict";
const byId = (id) => document.getElementById(id);
const text = byId("text");
const entries = [...byId("changes").children];
const marks = entries.map(() => []);
text.querySelectorAll("[data-change]").forEach((mark) => marks[mark.dataset.change].push(mark));
let shown = [];
let current = -1;

function report() {
  const position = shown.findIndex((entry) => entry === entries[current] || isSameGroup(entry, entries[current]));
  byId("position").value = position < 0 ? `${shown.length} listed` : `${position + 1} of ${shown.length}`;
}

function isSameGroup(a, b) {
  return b && !byId("kind").value && a.dataset.group !== "" && a.dataset.group === b.dataset.group;
}

function select(id) {
  document.querySelectorAll(".current").forEach((element) => element.classList.remove("current"));
  current = id;
  [entries[id], ...marks[id]].forEach((element) => element.classList.add("current"));
  entries[id].scrollIntoView({ block: "nearest" });
  const mark = marks[id].find((element) => element.tagName === "INS") ?? marks[id][0];
  mark?.closest(".folded")?.unfold();
  mark?.scrollIntoView({ block: "center" });
  report();
}

function step(forward) {
  const ids = shown.map((entry) => Number(entry.dataset.link));
  const id = forward ? ids.find((id) => id > current) ?? ids[0] : ids.findLast((id) => id < current) ?? ids.at(-1);
  if (id !== undefined) select(id);
}

// Hides each long run of unchanged siblings, but for one at either end.
function fold(siblings) {
  let run = [];
  for (const sibling of [...siblings, null]) {
    if (sibling && !sibling.querySelector("[data-change]:not(.muted), th")) {
      run.push(sibling);
      continue;
    }
    const hidden = run.slice(1, -1);
    run = [];
    if (hidden.length < 2) continue;
    const isRow = hidden[0].tagName === "TR";
    const bar = document.createElement(isRow ? "tr" : "div");
    const holder = isRow ? Object.assign(bar.insertCell(), { colSpan: hidden[0].closest("table").querySelectorAll(":scope > colgroup > col").length }) : bar;
    const button = holder.appendChild(document.createElement("button"));
    bar.className = "fold";
    button.textContent = `Show ${hidden.length} more ${isRow ? "rows" : "paragraphs"}`;
    button.onclick = () => {
      hidden.forEach((element) => element.classList.remove("folded"));
      bar.remove();
    };
    hidden.forEach((element) => Object.assign(element, { unfold: button.onclick }).classList.add("folded"));
    hidden[0].before(bar);
  }
}

// A rename or a cascade is listed once, unless its kind is asked for.
function filter() {
  const kind = byId("kind").value;
  const groups = new Set();
  entries.forEach((entry, id) => {
    const { substantive, group } = entry.dataset;
    const passes = (!kind || entry.dataset.kind === kind) && (substantive === "true" || !byId("substantive").checked);
    entry.hidden = !passes || (!kind && groups.has(group));
    if (passes && group) groups.add(group);
    marks[id].forEach((mark) => mark.classList.toggle("muted", !passes));
  });
  shown = entries.filter((entry) => !entry.hidden);
  text.querySelectorAll(".fold button").forEach((button) => button.click());
  if (byId("fold").checked) {
    const rows = [...text.querySelectorAll(":scope > table")].map((table) => table.rows);
    [...rows, text.children].forEach(fold);
  }
  report();
}

function follow(event) {
  const link = event.target.closest("[data-link], #text [data-change]");
  if (link && getSelection().isCollapsed) select(Number(link.dataset.link ?? link.dataset.change));
}

document.querySelector("nav form").onchange = filter;
byId("next").onclick = () => step(true);
byId("previous").onclick = () => step(false);
document.addEventListener("click", follow);
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.tagName === "SELECT") return;
  if (["j", "n"].includes(event.key)) step(true);
  if (["k", "p"].includes(event.key)) step(false);
  if (event.key === "Enter") follow(event);
});
filter();
