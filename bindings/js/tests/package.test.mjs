// Runs in a folder outside the checkout that has the package installed, and the samples.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { OnediffError, accept, chain, clean, combine, compare, reject } from "onediff-redline";

const bytes = (text) => new TextEncoder().encode(text);
const quiet = { onWarning() {} };

function assertWritten(actual, words, ending) {
  execFileSync(process.env.ONEDIFF, [...words.split(" "), "--out", `command.${ending}`], { stdio: "ignore" });
  assert.ok(readFileSync(`command.${ending}`).equals(actual), `${words} to ${ending}`);
}

test("a script that needs a dictionary is compared as the command does", async () => {
  writeFileSync("a.txt", "甲方应当在三十日内支付货款。");
  writeFileSync("b.txt", "甲方可以在六十日内支付贷款。");
  assertWritten(await (await compare("a.txt", "b.txt")).render("json"), "compare a.txt b.txt", "json");
});

test("every output is the command's", async () => {
  for (const kind of ["docx", "pdf"]) {
    const redline = await compare(`old.${kind}`, `new.${kind}`, { preset: "strict" });
    for (const form of ["docx", "pdf", "html", "json", "csv", "md"]) {
      // Word files have no layout of their own here.
      const view = kind === "docx" && form === "pdf" ? " --view inline" : "";
      const output = await redline.render(form, { ...quiet, date: new Date("2027-03-01"), byCharacter: true });
      assertWritten(output, `compare old.${kind} new.${kind} --preset strict --date 2027-03-01 --by-character${view}`, form);
    }
  }
});

test("paths, bytes and files give the same changes, and results outlive later calls", async () => {
  const first = await compare("old.docx", "new.docx");
  const content = readFileSync("new.docx");
  for (const source of [content, new Uint8Array(content).buffer, new File([content], "a.docx"), { name: "a", bytes: content }]) {
    assert.deepEqual((await compare("old.docx", source)).changes, first.changes);
  }
  assert.equal((await compare("new.docx", "new.pdf")).verdict, "same");
  assertWritten(await first.render("docx"), "compare old.docx new.docx", "docx");
  await assert.rejects(first.save("new.docx"), /is an input/);
});

test("decisions and the other calls are the command's", async () => {
  const redline = await compare("old.docx", "new.docx");
  const decided = await redline.decide({ accept: redline.changes.slice(0, 2), reject: "clause:9" });
  assertWritten(await decided.render("docx"), "compare old.docx new.docx --accept 1,2 --reject clause:9", "docx");
  await assert.rejects(decided.decide({ reject: redline.changes[0] }), { kind: "usage" });
  await assert.rejects(chain({ Draft: "old.docx", 2: "new.docx" }), /give a Map/);
  writeFileSync("red.docx", "", { mode: 0o600 });
  await redline.save("red.docx");
  assert.equal(statSync("red.docx").mode & 0o777, 0o600);
  assertWritten(await accept("red.docx"), "accept red.docx", "docx");
  assertWritten(await reject("red.docx", { only: "1-2" }), "reject red.docx --only 1-2", "docx");
  assertWritten(await clean("red.docx"), "clean red.docx", "docx");
  assertWritten(await (await combine("old.docx", ["new.docx"])).render("docx"), "combine old.docx new.docx", "docx");
  assertWritten(await (await chain(["old.docx", "new.docx"])).render("json"), "chain old.docx new.docx", "json");
});

test("a failure has its kind, and what needs another program says so", async () => {
  for (const [content, options, kind, words] of [
    [bytes("PK\x03\x04 cut"), {}, "damaged", /^new: /],
    [bytes("{\\rtf1 A}"), {}, "unsupported", /LibreOffice.*command/],
    [new Uint8Array([0x89, ...bytes("PNG")]), {}, "unsupported", /scans.*command/],
    [bytes("A long text."), { limits: { textBytes: 5 } }, "limit", /limit of 5/],
    [bytes("A"), { prest: "strict" }, "usage", /preset/],
  ]) {
    await assert.rejects(compare(bytes("A"), content, options), (error) => error instanceof OnediffError && error.kind === kind && words.test(error.message));
  }
});

test("a trap, or a listener that throws, spoils no later call", async (context) => {
  const earlier = await compare("old.docx", "new.docx");
  const onProgress = () => assert.fail("from the listener");
  await assert.rejects(compare("old.pdf", "new.pdf", { onProgress }), /from the listener/);

  // The module decodes the name of each stage while it is at work, so this unwinds through it as a trap does.
  context.mock.method(TextDecoder.prototype, "decode", () => { throw new WebAssembly.RuntimeError("unreachable"); }, { times: 1 });
  await assert.rejects(earlier.render("docx"), { kind: "internal" });
  assert.equal((await compare("old.pdf", "new.pdf")).changes.length, 53);
  assertWritten(await earlier.render("docx"), "compare old.docx new.docx", "docx");
});
