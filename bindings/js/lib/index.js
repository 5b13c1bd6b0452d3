// The package's functions. `index.d.ts` describes them.
import { call } from "./engine.js";
import { usageError } from "./errors.js";
import { load, write } from "./files.js";

export { OnediffError } from "./errors.js";

/** @import { Change, Options, OutputOptions, Selection, Several, Source, Warning } from "./index.js" */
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
function readingOptions({ password, passwords, ignorePatterns, ...rest }) {
  const { convert, ocr = "never", ...others } = stated({ ...rest, onProgress: undefined });
  if (convert || ocr !== "never") throw usageError("WebAssembly can run no converter or recogniser; use the onediff command");
  if (ignorePatterns?.some?.((pattern) => typeof pattern !== "string")) throw usageError("give each of ignorePatterns as a string");
  return { ...others, ...stated({ ignorePatterns }), passwords: [password ?? [], passwords ?? []].flat() };
}

// A change is found among `changes` by its key, since a decision numbers the rest anew.
/** @type {(selection: Selection | undefined, changes: Change[]) => string} */
function spelled(selection, changes) {
  const numbers = new Map(changes.map((change) => [change.key, change.id + 1]));
  const parts = [selection ?? []].flat().map((item) => (typeof item === "string" ? item : numbers.get(item?.key)));
  if (parts.includes(undefined)) throw usageError('select among the changes of this result, or by numbers as text: "1-4,7"');
  return parts.join(",");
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
  #changes;

  /**
   * @param {Job} job
   * @param {{ changes?: Change[] }} lists
   */
  constructor(job, lists) {
    this.#job = job;
    this.#changes = [...(lists.changes ?? [])];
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
    if (typeof path !== "string") throw usageError("give the path as a string");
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
  async decide({ accept, reject, ...unknown }) {
    if (Object.keys(unknown).length > 0) throw usageError("give the changes under `accept` and `reject`");
    const { request, files } = this.#job;
    if (request.action !== "compare") throw usageError("only a comparison's changes can be decided");
    const rounds = [...(request.rounds ?? []), { accept: spelled(accept, this.#changes), reject: spelled(reject, this.#changes) }];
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
  if (!(sources instanceof Map) && sources?.constructor !== Object) throw usageError("give a list of files, or a Map or an object from names to files");
  const entries = sources instanceof Map ? [...sources] : Object.entries(sources);
  if (!(sources instanceof Map) && entries.some(([own]) => /^\d+$/.test(own))) throw usageError("an object reorders names that are numbers; give a Map");
  return { names: entries.map(([own]) => String(own)), files: await Promise.all(entries.map(([own, source]) => load(source, String(own)))) };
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

/** @type {(action: string) => (file: Source, options?: Options & { only?: string }) => Promise<Uint8Array>} */
const rewriter = (action) => async (file, { only, ...options } = {}) => {
  const { name, bytes } = await load(file, "the file");
  const selection = spelled(only, []);
  if (only !== undefined && selection === "") return bytes;
  const chosen = JSON.stringify(readingOptions(options));
  return call((instance) => instance.rewrite(action, name, bytes, selection, chosen), { listener: options.onProgress });
};

export const accept = rewriter("accept");
export const reject = rewriter("reject");
export const clean = rewriter("clean");
