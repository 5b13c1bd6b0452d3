// Scrolls the two versions' pages in step. A place is a number of pages from the start.
/* global all, byId */
(() => {
  "use strict";
  const panes = all(".pane");
  const pages = panes.map((pane) => all(".page", pane));
  /** @type {number[][]} */
  const anchors = [[0, 0], ...JSON.parse(byId("panes").dataset.anchors), pages.map((own) => own.length)];
  // Where each pane was last put by a script, so that it does not lead the other back.
  /** @type {(number | null)[]} */
  const placed = [null, null];

  /** @type {(side: number) => number} */
  function placeIn(side) {
    const middle = panes[side].scrollTop + panes[side].clientHeight / 2;
    const index = Math.max(pages[side].findLastIndex((page) => page.offsetTop <= middle), 0);
    const page = pages[side][index];
    return index + Math.min((middle - page.offsetTop) / page.offsetHeight, 1);
  }

  /** @type {(side: number, place: number) => number} */
  function counterpart(side, place) {
    const after = anchors.findIndex((anchor) => anchor[side] > place);
    const [from, to] = after < 0 ? anchors.slice(-2) : [anchors[Math.max(after - 1, 0)], anchors[after]];
    const share = (place - from[side]) / (to[side] - from[side] || 1);
    return from[1 - side] + share * (to[1 - side] - from[1 - side]);
  }

  /** @type {(side: number) => void} */
  function follow(side) {
    if (panes[side].scrollTop === placed[side]) return;
    placed[side] = null;
    const other = 1 - side;
    const place = counterpart(side, placeIn(side));
    const index = Math.max(Math.min(Math.floor(place), pages[other].length - 1), 0);
    const page = pages[other][index];
    const top = page.offsetTop + (place - index) * page.offsetHeight - panes[other].clientHeight / 2;
    panes[other].scrollTop = panes[side].scrollTop === 0 ? 0 : top;
    placed[other] = panes[other].scrollTop;
  }

  panes.forEach((pane, side) => pane.addEventListener("scroll", () => follow(side), { passive: true }));
  // A change that was chosen has put each pane at its own end of it.
  document.addEventListener("shown", () => panes.forEach((pane, side) => (placed[side] = pane.scrollTop)));
})();
