// Takes files in any of their forms, and in Node writes them.
import { OnediffError, usageError } from "./errors.js";

/** @typedef {{ name: string, bytes: Uint8Array, path?: string }} Loaded */

async function fileSystem() {
  if (!globalThis.process?.versions?.node) throw usageError("a browser has no paths; give bytes or a File, and use render");
  return import("node:fs/promises");
}

/** @type {(path: string, verb: string) => (error: { code?: string }) => never} */
const failure = (path, verb) => (error) => {
  throw new OnediffError({ kind: "io", file: path, message: `${path}: the file cannot be ${verb} (${error.code}); check the path and its permissions` });
};

// The bytes are copied, since a result reads them again later.
/** @type {(source: import("./index.js").Source, name: string) => Promise<Loaded>} */
export async function load(source, name) {
  if (typeof source === "string") {
    const { readFile, realpath } = await fileSystem();
    return { name: source.split(/[\\/]/).at(-1), bytes: await readFile(source).catch(failure(source, "read")), path: await realpath(source) };
  }
  if (source instanceof Blob) {
    return { name: "name" in source ? String(source.name) : name, bytes: new Uint8Array(await source.arrayBuffer()) };
  }
  if (source instanceof ArrayBuffer) return { name, bytes: new Uint8Array(source.slice(0)) };
  if (ArrayBuffer.isView(source)) return { name, bytes: new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice() };
  if (source?.bytes && typeof source.name === "string") return load(source.bytes, source.name);
  throw usageError("give a path, bytes, a File, or { name, bytes }");
}

/** @type {(path: string, bytes: Uint8Array, inputs: Loaded[], isConfidential: boolean) => Promise<void>} */
export async function write(path, bytes, inputs, isConfidential) {
  const { realpath, rename, rm, stat, writeFile } = await fileSystem();
  const real = await realpath(path).catch(() => path);
  if (inputs.some((input) => input.path === real)) throw usageError(`${path}: this is an input; choose another name`);
  const draft = `${real}.${crypto.randomUUID()}.part`;
  try {
    const mode = await stat(real).then((replaced) => replaced.mode, () => 0o666);
    await writeFile(draft, bytes, { mode: isConfidential ? 0o600 : mode }).catch(failure(path, "written"));
    await rename(draft, real).catch(failure(path, "written"));
  } finally {
    await rm(draft, { force: true });
  }
}
