// The package's functions. `index.d.ts` describes them.
import { call } from "./engine.js";
import { usageError } from "./errors.js";
import { load, write } from "./files.js";

export { OnediffError } from "./errors.js";

/** @import { Options, OutputOptions, Selection, Several, Source, Warning } from "./index.js" */
/** @import { Instance, Listener } from "./engine.js" */
/** @import { Loaded } from "./files.js" */
/** @typedef {{ request: { action: string, options: object, names?: string[], rounds?: object[] }, files: Loaded[] }} Job */

// The crate spells `byCharacter` as `by_character`.
/** @type {(options: object) => Record<string, any>} */
function stated(options) {
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== null);
  return Object.fromEntries(
    given.map(([name, value]) => [
      name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      value.constructor === Object ? stated(value) : structuredClone(value),
    ]),
  );
}

/** @type {(options: Options) => object} */
function readingOptions({ password, passwords = [], ...rest }) {
  if ("convert" in rest || "ocr" in rest) throw usageError("WebAssembly can run no converter or recogniser; use the onediff command");
  return stated({ ...rest, onProgress: undefined, passwords: password === undefined ? passwords : [password].concat(passwords) });
}

/** @type {(selection: Selection) => string} */
function spelled(selection) {
  const numbers = [selection].flat().map((item) => {
    if (typeof item !== "string" && !Number.isInteger(item?.id)) throw usageError('select changes themselves, or by their numbers as text: "1-4,7"');
    return typeof item === "string" ? item : item.id + 1;
  });
  return numbers.join(",");
}

/** @type {(instance: Instance, job: Job) => string} */
function run(instance, job) {
  instance.last = undefined;
  const lists = instance.run(JSON.stringify(job.request), job.files.map((file) => file.name), job.files.map((file) => file.bytes));
  instance.last = job;
  return lists;
}

// A result keeps its files, and compares them again if the engine has been at other work since.
class Result {
  #job;

  /**
   * @param {Job} job
   * @param {object} lists
   */
  constructor(job, lists) {
    this.#job = job;
    Object.assign(this, lists);
  }

  /** @type {(form: string, options?: OutputOptions) => Promise<Uint8Array>} */
  async render(form, { onProgress, onWarning = warn, ...options } = {}) {
    const chosen = JSON.stringify(stated(options));
    const [bytes, warnings] = await call((instance) => {
      if (instance.last !== this.#job) run(instance, this.#job);
      return instance.render(String(form), chosen);
    }, { needsFonts: String(form).toLowerCase() === "pdf", listener: onProgress });
    for (const warning of JSON.parse(warnings)) onWarning(warning);
    return bytes;
  }

  /** @type {(path: string, options?: OutputOptions) => Promise<void>} */
  async save(path, options = {}) {
    let isConfidential = false;
    /** @type {(warning: Warning) => void} */
    function onWarning(warning) {
      isConfidential ||= warning.code === "output.not-encrypted";
      (options.onWarning ?? warn)(warning);
    }
    const bytes = await this.render(path.split(".").at(-1), { ...options, onWarning });
    await write(path, bytes, this.#job.files, isConfidential);
  }

  /** @type {(decisions: { accept?: Selection, reject?: Selection }) => Promise<Result>} */
  async decide({ accept = "", reject = "" }) {
    const { request, files } = this.#job;
    if (request.action !== "compare") throw usageError("only a comparison's changes can be decided");
    const rounds = [...(request.rounds ?? []), { accept: spelled(accept), reject: spelled(reject) }];
    return resultOf({ request: { ...request, rounds }, files });
  }
}

/** @type {(warning: Warning) => void} */
function warn({ code, message }) {
  console.warn(`onediff warning [${code}]: ${message}`);
}

/** @type {(job: Job, listener?: Listener) => Promise<Result>} */
async function resultOf(job, listener) {
  return new Result(job, JSON.parse(await call((instance) => run(instance, job), { listener })));
}

/** @type {(sources: Several, name: string) => Promise<{ names: string[], files: Loaded[] }>} */
async function named(sources, name) {
  if (Array.isArray(sources)) {
    const files = await Promise.all(sources.map((source) => load(source, name)));
    return { names: files.map((file) => file.name.replace(/(?<=.)\.[^.]*$/, "")), files };
  }
  if (sources?.constructor !== Object) throw usageError("give a list of files, or an object from names to files");
  return { names: Object.keys(sources), files: await Promise.all(Object.entries(sources).map(([own, source]) => load(source, own))) };
}

/** @type {(old: Source, next: Source, options?: Options) => Promise<Result>} */
export async function compare(old, next, options = {}) {
  const request = { action: "compare", options: readingOptions(options) };
  return resultOf({ request, files: await Promise.all([load(old, "old"), load(next, "new")]) }, options.onProgress);
}

/** @type {(original: Source, copies: Several, options?: Options) => Promise<Result>} */
export async function combine(original, copies, options = {}) {
  const [first, { names, files }] = await Promise.all([load(original, "original"), named(copies, "Reviewer")]);
  const request = { action: "combine", options: readingOptions(options), names: ["", ...names] };
  return resultOf({ request, files: [first, ...files] }, options.onProgress);
}

/** @type {(versions: Several, options?: Options) => Promise<Result>} */
export async function chain(versions, options = {}) {
  const { names, files } = await named(versions, "Version");
  return resultOf({ request: { action: "chain", options: readingOptions(options), names }, files }, options.onProgress);
}

/** @type {(action: string) => (file: Source, options?: Options & { only?: Selection }) => Promise<Uint8Array>} */
const rewriter = (action) => async (file, { only, ...options } = {}) => {
  const { name, bytes } = await load(file, "the file");
  const selection = spelled(only ?? "");
  if (only !== undefined && selection === "") return bytes;
  const chosen = JSON.stringify(readingOptions(options));
  return call((instance) => instance.rewrite(action, name, bytes, selection, chosen), { listener: options.onProgress });
};

export const accept = rewriter("accept");
export const reject = rewriter("reject");
export const clean = rewriter("clean");
