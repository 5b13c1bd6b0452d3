// Builds the two WebAssembly modules into `wasm/`. It needs Rust with the target wasm32-unknown-unknown.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const target = resolve(here, process.env.CARGO_TARGET_DIR ?? "../../target/wasm");
const out = join(here, "wasm");

/** @type {(...parts: string[]) => void} */
function cargo(...parts) {
  execFileSync("cargo", parts, { cwd: here, stdio: ["ignore", 2, 2], env: { ...process.env, CARGO_TARGET_DIR: target } });
}

// The fonts and dictionaries that a PDF is set with are most of the size, so they are in a module of their own.
for (const [name, features] of [["core", "without-dictionaries"], ["full", "typeset"]]) {
  cargo("build", "--locked", "--profile", "wasm", "--target", "wasm32-unknown-unknown", "--features", features);
  const module = join(target, "wasm32-unknown-unknown/wasm/onediff_js.wasm");
  cargo("run", "--locked", "--quiet", "--package", "onediff-glue", "--", module, out, name);
  // Each call of `create` has an instance of its own, so one that has trapped can be dropped.
  const glue = join(out, `${name}.js`);
  writeFileSync(glue, `// @ts-nocheck\nexport function create(reportProgress) {\n${readFileSync(glue, "utf8")}\nreturn wasm_bindgen;\n}\n`);
}
