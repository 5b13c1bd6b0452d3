/** @typedef {{ kind: string, message: string, file?: string, remedy?: string }} Failure */

export class OnediffError extends Error {
  /** @param {Failure} failure */
  constructor({ kind, message, file, remedy }) {
    super(message);
    this.name = "OnediffError";
    this.kind = kind;
    this.file = file ?? undefined;
    this.remedy = remedy ?? undefined;
  }
}

/** @type {(message: string) => OnediffError} */
export const usageError = (message) => new OnediffError({ kind: "usage", message });

// The crate's advice for these is to run another program, which WebAssembly cannot do.
/** @type {(failure: Failure) => OnediffError} */
export function errorOf(failure) {
  const cause = failure.message.slice(0, failure.message.lastIndexOf(";"));
  if (failure.remedy === "allow-converter") {
    return new OnediffError({ ...failure, remedy: undefined, message: `${cause}; save it as .docx, or use the onediff command` });
  }
  if (failure.kind === "no-text" && failure.message.includes("OCR")) {
    return new OnediffError({ ...failure, message: `${cause}; if it is a scan, use the onediff command, which recognises scans` });
  }
  return new OnediffError(failure);
}
