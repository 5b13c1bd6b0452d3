// Builds the app into `web/dist`. With `--serve`, it then serves that folder on this machine, at `--port`.
// `--keep-engine` takes the WebAssembly modules as they were last built.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "web/dist");
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "worker-src 'self'",
  "frame-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };

/** @type {(name: string, from: string, to: string) => void} */
function fill(name, from, to) {
  writeFileSync(join(dist, name), readFileSync(join(dist, name), "utf8").replace(from, to));
}

/** @returns {string[]} */
function fileNames() {
  const names = readdirSync(dist, { recursive: true, encoding: "utf8" }).filter((name) => statSync(join(dist, name)).isFile());
  return names.map((name) => name.replaceAll("\\", "/")).sort();
}

function assemble() {
  rmSync(dist, { recursive: true, force: true });
  const copies = [
    ["web/app", "."],
    ["bindings/js/lib", "lib"],
    ["bindings/js/wasm", "wasm"],
    ...["old.docx", "new.docx"].map((name) => [`examples/${name}`, `samples/${name}`]),
    // The review page is the one that the command writes.
    ...["page.css", "dom.js", "folding.js", "deciding.js", "page.js"].map((name) => [`formats/report/templates/${name}`, `page/${name}`]),
  ];
  for (const [from, to] of copies) cpSync(join(root, from), join(dist, to), { recursive: true });
  rmSync(join(dist, "lib/index.d.ts"));
  fill("index.html", "POLICY", POLICY);
  fill("review.html", "POLICY", POLICY);
  const names = fileNames();
  const version = names.reduce((hash, name) => hash.update(readFileSync(join(dist, name))), createHash("sha256")).digest("hex");
  fill("offline.js", '["FILES"]', JSON.stringify(names));
  fill("offline.js", '"VERSION"', JSON.stringify(`onediff-${version.slice(0, 16)}`));
}

/** @type {(port: number) => void} */
function serve(port) {
  const files = new Map(fileNames().map((name) => [`/${name}`, gzipSync(readFileSync(join(dist, name)))]));
  const server = createServer((request, response) => {
    const path = request.url.split("?")[0].replace(/^\/$/, "/index.html");
    if (!files.has(path)) return void response.writeHead(404).end();
    // A worker takes its policy from this header, and not from the page.
    const headers = { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream", "Content-Encoding": "gzip", "Content-Security-Policy": POLICY };
    response.writeHead(200, headers).end(files.get(path));
  });
  server.on("error", (error) => {
    console.error(`The app cannot be served (${error.message}); choose another --port.`);
    process.exitCode = 2;
  });
  server.listen(port, "127.0.0.1", () => console.log(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`));
}

const { values } = parseArgs({ options: { serve: { type: "boolean" }, port: { type: "string", default: "8080" }, "keep-engine": { type: "boolean" } } });
if (!values["keep-engine"]) execFileSync(process.execPath, [join(root, "bindings/js/build.mjs")], { stdio: "inherit" });
assemble();
if (values.serve) serve(Number(values.port));
