// Loads the WebAssembly modules, and replaces an instance that has trapped.
import { OnediffError, errorOf } from "./errors.js";

/**
 * @typedef {object} Instance
 * @property {(request: string, names: string[], contents: Uint8Array[]) => string} run
 * @property {(form: string, options: string) => [Uint8Array, string]} render
 * @property {(action: string, name: string, bytes: Uint8Array, only: string, options: string) => Uint8Array} rewrite
 * @property {object} [last] The job whose outcome it keeps.
 */
/** @typedef {(progress: import("./index.js").Progress) => void} Listener */

/** @type {(address: URL) => Promise<WebAssembly.Module>} */
async function compile(address) {
  if (address.protocol === "file:") {
    const { readFile } = await import("node:fs/promises");
    return WebAssembly.compile(await readFile(address));
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

class Engine {
  #glue;
  #address;
  /** @type {WebAssembly.Module | undefined} */
  #module;
  /** @type {Instance | undefined} */
  #instance;
  /** @type {Listener | undefined} */
  #listener;
  /** @type {unknown[]} */
  #listenerErrors = [];
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {() => Promise<{ create: Function }>} glue
   * @param {URL} address
   */
  constructor(glue, address) {
    this.#glue = glue;
    this.#address = address;
  }

  get isLoaded() {
    return this.#module !== undefined;
  }

  /** @returns {Promise<Instance>} */
  async #start() {
    try {
      this.#module ??= await compile(this.#address);
      const instance = (await this.#glue()).create(this.#report.bind(this));
      await instance({ module_or_path: this.#module });
      return instance;
    } catch (error) {
      throw new OnediffError({ kind: "io", message: `the engine could not be loaded (${error}); check the connection, and try again` });
    }
  }

  // An exception must not unwind through the module, which cannot clean up after it.
  /** @type {(stage: import("./index.js").Progress["stage"], done: number, total: number) => void} */
  #report(stage, done, total) {
    try {
      this.#listener?.({ stage, done, total });
    } catch (error) {
      this.#listenerErrors.push(error);
    }
  }

  /**
   * Calls are taken in turn.
   * @template T
   * @param {(instance: Instance) => T} work
   * @param {Listener} [listener]
   * @returns {Promise<T>}
   */
  call(work, listener) {
    const result = this.#queue.then(async () => {
      this.#instance ??= await this.#start();
      this.#listener = listener;
      this.#listenerErrors = [];
      const value = this.#guarded(work);
      if (this.#listenerErrors.length > 0) throw this.#listenerErrors[0];
      return value;
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /**
   * @template T
   * @param {(instance: Instance) => T} work
   */
  #guarded(work) {
    try {
      return work(this.#instance);
    } catch (thrown) {
      if (typeof thrown === "string") throw errorOf(JSON.parse(thrown));
      this.#instance = undefined;
      const advice = "a file may be damaged, or too large for WebAssembly; save it again, or use the onediff command";
      throw new OnediffError({ kind: "internal", message: `onediff stopped (${thrown}): ${advice}` });
    }
  }
}

const core = new Engine(() => import("../wasm/core.js"), new URL("../wasm/core_bg.wasm", import.meta.url));
const full = new Engine(() => import("../wasm/full.js"), new URL("../wasm/full_bg.wasm", import.meta.url));

/**
 * The smaller module lacks the fonts for PDFs, and stops at Chinese, Thai and the other scripts that need a dictionary.
 * @template T
 * @param {(instance: Instance) => T} work
 * @param {{ needsFonts?: boolean, listener?: Listener }} how
 * @returns {Promise<T>}
 */
export async function call(work, { needsFonts, listener }) {
  if (needsFonts || full.isLoaded) return full.call(work, listener);
  return core.call(work, listener).catch((error) => (error.kind === "internal" ? full.call(work, listener) : Promise.reject(error)));
}
