// Shows the command's review page in a frame. Its styles and scripts are inline, which the app's
// policy forbids, so the frame loads the same ones as files.

const SCRIPTS = ["dom.js", "folding.js", "deciding.js", "page.js"];

/** @type {(element: HTMLElement) => Promise<unknown>} */
const loaded = (element) => new Promise((resolve, reject) => Object.assign(element, { onload: resolve, onerror: reject }));

export class Review {
  #frame = Object.assign(document.createElement("iframe"), { title: "The summary and the marked text", src: "review.html" });

  /** @type {(holder: HTMLElement, page: string, onDecision: () => void) => Promise<void>} */
  async show(holder, page, onDecision) {
    holder.replaceChildren(this.#frame);
    await loaded(this.#frame);
    const inner = this.#frame.contentDocument;
    const body = page.slice(page.indexOf(">", page.indexOf("<body")) + 1, page.lastIndexOf("</main>"));
    // Text has its `<` escaped, so this meets only tags.
    inner.body.innerHTML = body.replace(/<[^>]*>/g, (tag) => tag.replace(' style="', ' data-style="'));
    for (const element of /** @type {NodeListOf<HTMLElement>} */ (inner.querySelectorAll("[data-style]"))) {
      element.style.cssText = element.dataset.style;
    }
    const list = inner.getElementById("changes");
    for (const name of list ? SCRIPTS : []) {
      await loaded(inner.body.appendChild(Object.assign(inner.createElement("script"), { src: `page/${name}` })));
    }
    if (list) new MutationObserver(onDecision).observe(list, { childList: true, subtree: true });
    // A browser would leave the review to open a file that is dropped on it.
    for (const kind of ["dragover", "drop"]) inner.addEventListener(kind, (event) => event.preventDefault());
    this.focus();
  }

  // The review's keys work only while it has the focus.
  focus() {
    this.#frame.contentWindow?.focus();
  }

  /** @returns {{ accept: string[], reject: string[] }} The numbers of the changes that were decided. */
  decisions() {
    const entries = Array.from(this.#frame.contentDocument?.querySelectorAll("#changes .verdict") ?? []);
    /** @type {(verdict: string) => string[]} */
    const numbers = (verdict) => entries.flatMap((entry, id) => (entry.textContent === verdict ? [String(id + 1)] : []));
    return { accept: numbers("accepted"), reject: numbers("rejected") };
  }
}
