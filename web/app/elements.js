/** @type {(id: string) => HTMLElement} */
export const byId = (id) => document.getElementById(id);

/** @type {(id: string) => HTMLDialogElement} */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** @type {(id: string) => HTMLInputElement} */
export const input = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {(id: string, message?: string) => void} Hides the element if there is no message. */
export function tell(id, message = "") {
  // The engine's messages go on from a file's name, and end without a full stop.
  const sentence = message.replace(/; (\w)(?!.*; )/, (_, letter) => `. ${letter.toUpperCase()}`).replace(/\.?$/, ".");
  Object.assign(byId(id), { hidden: !message, textContent: message && sentence });
}
