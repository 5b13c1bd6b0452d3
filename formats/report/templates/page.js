// Steps through the changes, filters them, and keeps the reader's place.
/* global all, byId, control, folding, deciding */
/**
 * @typedef {object} Place
 * @property {number} block
 * @property {number} top
 * @property {number[]} panes
 */
/**
 * @typedef {object} State
 * @property {number} current
 * @property {string} kind
 * @property {boolean[]} ticks
 * @property {number[]} opened
 * @property {Verdicts} verdicts
 * @property {Place} place
 */
(() => {
  "use strict";
  const entries = all("#changes > li");
  /** @type {HTMLElement[][]} */
  const marks = entries.map(() => Array.of());
  all("#text [data-change]").forEach((mark) => marks[Number(mark.dataset.change)].push(mark));
  const boxes = ["substantive", "fold"].map(control);
  // The place is saved once scrolling has rested for so many milliseconds.
  const REST = 150;
  /** @type {HTMLElement[]} */
  let shown = [];
  let current = -1;
  /** @type {number} */
  let timer;

  /** @type {(mark: Element) => boolean} */
  const isArrival = (mark) => mark.matches("ins, .inserted, .moved-here");
  /** @type {(id: number) => HTMLElement | undefined} */
  const mainMark = (id) => marks[id].find(isArrival) ?? marks[id][0];
  /** @type {(element: Element) => number} */
  const topOf = (element) => element.getBoundingClientRect().top;
  /** @type {(element: Element) => boolean} */
  const isInView = (element) => topOf(element) >= 0 && topOf(element) < innerHeight;
  /** @type {(id: number) => string} */
  const groupOf = (id) => (control("kind").value ? "" : entries[id].dataset.group);
  /** @type {(id: number) => HTMLElement | undefined} */
  const entryOf = (id) => shown.find((entry) => entry === entries[id] || (groupOf(id) && entry.dataset.group === groupOf(id)));
  /** @type {(event: Event, selector: string) => HTMLElement | null} */
  const around = (event, selector) => /** @type {Element} */ (event.target).closest(selector);

  /** @type {(id: number) => void} */
  function highlight(id) {
    document.querySelectorAll(".current").forEach((element) => element.classList.remove("current"));
    current = id;
    const entry = id < 0 ? undefined : entryOf(id);
    [entry, ...(marks[id] ?? [])].forEach((element) => element?.classList.add("current"));
    // The list is one stop for Tab, and the arrow keys move within it.
    entries.forEach((own) => (own.tabIndex = own === (entry ?? shown[0]) ? 0 : -1));
    control("position").value = entry ? `${shown.indexOf(entry) + 1} of ${shown.length}` : `${shown.length} listed`;
    entry?.scrollIntoView({ block: "nearest" });
  }

  // Tab goes on from what was shown, unless the reader is using the controls.
  /** @type {(element: HTMLElement) => void} */
  function show(element) {
    folding.reveal(element);
    element.scrollIntoView({ block: "center" });
    element.closest("#panes")?.scrollIntoView({ block: "end" });
    if (!document.activeElement.closest("nav")) {
      if (element.tabIndex < 0) element.tabIndex = -1;
      element.focus({ preventScroll: true });
    }
    document.dispatchEvent(new Event("shown"));
  }

  /** @type {(id: number) => void} */
  function select(id) {
    highlight(id);
    marks[id].find((mark) => mark.closest(".pane") && !isArrival(mark))?.scrollIntoView({ block: "center" });
    if (mainMark(id)) show(mainMark(id));
    save();
  }

  // Goes on from the current change, or from the screen if the reader has scrolled away from that.
  /** @type {(forward: boolean, isInList?: boolean) => void} */
  function step(forward, isInList = false) {
    const ids = shown.map((entry) => Number(entry.dataset.link));
    const isNear = isInList || (current >= 0 && (marks[current].length === 0 || marks[current].some(isInView)));
    /** @type {(id: number) => boolean} */
    const isPast = (id) => {
      if (isNear) return forward ? id > current : id < current;
      return mainMark(id) !== undefined && (forward ? topOf(mainMark(id)) >= 0 : topOf(mainMark(id)) < 0);
    };
    const id = forward ? ids.find(isPast) ?? ids[0] : ids.findLast(isPast) ?? ids.at(-1);
    if (id !== undefined) select(id);
  }

  // A rename or a cascade is listed once, unless its kind is asked for.
  function filter() {
    const kind = control("kind").value;
    const groups = new Set();
    entries.forEach((entry, id) => {
      const { substantive, group } = entry.dataset;
      const passes = (!kind || entry.dataset.kind === kind) && (substantive === "true" || !control("substantive").checked);
      entry.hidden = !passes || (!kind && groups.has(group));
      if (passes && group) groups.add(group);
      marks[id].forEach((mark) => mark.classList.toggle("muted", !passes));
    });
    shown = entries.filter((entry) => !entry.hidden);
    folding.refold(control("fold").checked);
    highlight(current);
  }

  /** @type {() => Place} */
  function place() {
    const block = folding.blocks.findIndex((own) => !own.hidden && own.getBoundingClientRect().bottom > 0);
    const panes = all(".pane").map((pane) => pane.scrollTop);
    return { block, top: block < 0 ? 0 : topOf(folding.blocks[block]), panes };
  }

  /** @type {(place: Place) => void} */
  function goTo({ block, top, panes }) {
    if (folding.blocks[block]) scrollBy(0, topOf(folding.blocks[block]) - top);
    all(".pane").forEach((pane, side) => (pane.scrollTop = panes[side]));
    document.dispatchEvent(new Event("shown"));
  }

  function save() {
    clearTimeout(timer);
    const filters = { kind: control("kind").value, ticks: boxes.map((box) => box.checked) };
    history.replaceState({ current, ...filters, opened: [...folding.opened], verdicts: deciding.saved(), place: place() }, "");
  }

  // Decisions are no part of the way back, so they are only read when the page is opened.
  /** @type {(state: State | null, isOpening: boolean) => void} */
  function restore(state, isOpening) {
    if (state) {
      control("kind").value = state.kind;
      boxes.forEach((box, index) => (box.checked = state.ticks[index]));
      state.opened.forEach((position) => folding.opened.add(position));
      current = state.current;
      if (isOpening) deciding.restore(state.verdicts);
    }
    filter();
    if (state) goTo(state.place);
  }

  // Back returns to where a jump began.
  /** @type {(action: () => void) => void} */
  function jump(action) {
    save();
    history.pushState(history.state, "");
    action();
    save();
  }

  // Each visit of a finding leads to the next of its places.
  /** @type {(row: HTMLElement, number: string) => void} */
  function showFinding(row, number) {
    const places = all(`#text [data-finding="${number}"]`).filter((own) => own.getClientRects().length > 0);
    const next = places[(places.findIndex((own) => own.classList.contains("current")) + 1) % places.length];
    if (next) {
      highlight(-1);
      next.classList.add("current");
      show(next);
    } else if (row.dataset.link) {
      select(Number(row.dataset.link));
    }
  }

  /** @type {(event: Event) => void} */
  function follow(event) {
    if (!getSelection().isCollapsed) return;
    const row = around(event, "#summary tr");
    const finding = row && all("[data-finding]", row)[0];
    const link = around(event, "[data-link]");
    const mark = around(event, "#text [data-change]");
    if (finding) {
      jump(() => showFinding(row, finding.dataset.finding));
    } else if (link) {
      jump(() => select(Number(link.dataset.link)));
    } else if (mark) {
      const id = Number(mark.dataset.change);
      const end = mark.matches(".note") ? mark.previousElementSibling : mark;
      const far = marks[id].find((own) => own.matches(".moved") && end?.matches(".moved") && own.tagName !== end.tagName);
      highlight(id);
      if (far) jump(() => show(far));
      else if (mark.closest(".pane")) select(id);
    }
  }

  /** @type {(verdict: string) => void} */
  function decide(verdict) {
    if (current < 0 || !deciding.isOffered) return;
    const members = entries.flatMap((entry, id) => (groupOf(current) && entry.dataset.group === groupOf(current) ? [id] : []));
    deciding.decide(members.length > 0 ? members : [current], verdict);
    save();
  }

  /** @type {(event: KeyboardEvent) => void} */
  function press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || around(event, "select, #selection")) return;
    if (around(event, "#changes") && ["ArrowDown", "ArrowUp"].includes(event.key)) {
      event.preventDefault();
      step(event.key === "ArrowDown", true);
      entryOf(current)?.focus();
    }
    if (["j", "n"].includes(event.key)) step(true);
    if (["k", "p"].includes(event.key)) step(false);
    if (event.key === "a") decide("accept");
    if (event.key === "r") decide("reject");
    if (event.key === "Enter") follow(event);
  }

  // On paper there is no list to say what a dotted line stands for.
  entries.forEach((entry, id) => {
    if (entry.dataset.detail) marks[id].at(-1)?.setAttribute("data-detail", entry.dataset.detail);
  });
  all("#text .note[data-change]").forEach((note) => Object.assign(note, { tabIndex: 0, role: "link" }));
  document.querySelectorAll("#summary [data-finding]").forEach((finding) => (finding.closest("tr").tabIndex = 0));

  [control("kind"), ...boxes].forEach((own) => own.addEventListener("change", () => {
    const before = place();
    folding.opened.clear();
    filter();
    goTo(before);
    save();
  }));
  byId("next").onclick = () => step(true);
  byId("previous").onclick = () => step(false);
  ["accept", "reject"].forEach((verdict) => byId(verdict)?.addEventListener("click", () => decide(verdict)));
  document.addEventListener("click", follow);
  document.addEventListener("keydown", press);
  document.addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(save, REST);
  }, { capture: true, passive: true });
  history.scrollRestoration = "manual";
  addEventListener("popstate", ({ state }) => state && restore(state, false));
  restore(history.state, true);
})();
