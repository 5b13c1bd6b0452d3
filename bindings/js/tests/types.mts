// The compiler checks this against the installed package's types.
import { OnediffError, compare, type Change } from "onediff-redline";

const redline = await compare("old.docx", new Uint8Array(), { preset: "strict" });
const weighty: Change[] = redline.changes.filter((change) => change.substantive);
const word: Uint8Array = await (await redline.decide({ reject: weighty })).render("docx", { clean: true });
// @ts-expect-error There is no such form.
await redline.render("rtf");
console.log(word.length, new OnediffError().kind);
