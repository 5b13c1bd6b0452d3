// Takes files in any of their forms, and in Node writes them.
import { usageError } from "./errors.js";

/** @typedef {{ name: string, bytes: Uint8Array, path?: string }} Loaded */

async function fileSystem() {
  if (!globalThis.process?.versions?.node) throw usageError("a browser has no paths; give bytes or a File, and use render");
  return import("node:fs/promises");
}

// The bytes are copied, since a result reads them again later.
/** @type {(source: import("./index.js").Source, name: string) => Promise<Loaded>} */
export async function load(source, name) {
  if (typeof source === "string") {
    const { readFile, realpath } = await fileSystem();
    return { name: source.split(/[\\/]/).at(-1), bytes: await readFile(source), path: await realpath(source) };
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
  const { realpath, rename, rm, writeFile } = await fileSystem();
  const real = await realpath(path).catch(() => path);
  if (inputs.some((input) => input.path === real)) throw usageError(`${path}: this is an input; choose another name`);
  const draft = `${real}.${crypto.randomUUID()}.part`;
  try {
    await writeFile(draft, bytes, { mode: isConfidential ? 0o600 : 0o666 });
    await rename(draft, real);
  } finally {
    await rm(draft, { force: true });
  }
}
