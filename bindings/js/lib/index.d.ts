/** A path (in Node), bytes, a `File` or `Blob`, or bytes with a name. */
export type Source = string | Uint8Array | ArrayBuffer | Blob | { name: string; bytes: Uint8Array | ArrayBuffer };
/** A list, in which each goes by its file's name, or a Map or an object by name. */
export type Several = Source[] | Map<string, Source> | Record<string, Source>;
export type Form = "docx" | "pdf" | "html" | "json" | "csv" | "md";
/** Changes, or text as the command takes it: `1-4,clause:9,minor,rest`. */
export type Selection = string | Change | (string | Change)[];

export interface Progress {
  stage: "reading" | "comparing" | "writing";
  done: number;
  total: number;
}

/** Each does what the command's flag of that name does. */
export interface Options {
  preset?: "legal" | "strict";
  show?: string[];
  hide?: string[];
  ignore?: string[];
  ignorePatterns?: string[];
  clause?: string;
  pages?: [number, number];
  whole?: boolean;
  attachments?: string[];
  password?: string;
  passwords?: string[];
  revisions?: "accept" | "reject" | "refuse";
  limits?: Partial<Record<"fileBytes" | "unpackedBytes" | "depth" | "pages" | "nodes" | "textBytes" | "pixels" | "operationsPerPage", number>>;
  onProgress?: (progress: Progress) => void;
}

export interface OutputOptions {
  view?: "marked" | "inline" | "side-by-side" | "pages";
  author?: string;
  date?: string | Date;
  on?: "old" | "new";
  paper?: "a4" | "letter";
  annotationsOnly?: boolean;
  changedPagesOnly?: boolean;
  clean?: boolean;
  byCharacter?: boolean;
  plainMarks?: boolean;
  style?: string | object;
  onProgress?: (progress: Progress) => void;
  /** Is told what the output could not carry. The default writes it to the console. */
  onWarning?: (warning: Warning) => void;
}

export interface Quote {
  text: string;
  /** Exact, and so text: `USD 2500000`, `2027-03-01`, `30 d`. */
  value?: string;
  clause?: string;
  part?: string;
  heading?: string;
  page?: number;
  withheld?: number;
}

/** Its members are those of the JSON change list. Reports and selections number it `id + 1`. */
export interface Change {
  id: number;
  key: string;
  kind: "insert" | "delete" | "replace" | "move" | "split" | "merge" | "format" | "attribute";
  type?: string;
  substantive: boolean;
  obligation?: boolean;
  uncertain?: boolean;
  signals?: string[];
  subject?: string;
  detail?: string;
  author?: string;
  date?: string;
  story: string;
  old?: Quote;
  new?: Quote;
}

export interface Warning {
  code: string;
  message: string;
}

export interface Result {
  warnings: Warning[];
  verification: { passed: boolean; fallback: number; complete: boolean };
  /** Makes an output in memory. The first PDF loads the module that has the fonts. */
  render(form: Form, options?: OutputOptions): Promise<Uint8Array>;
  /** In Node, writes the output that the name's ending asks for, whole or not at all, and never over an input. */
  save(path: string, options?: OutputOptions): Promise<void>;
}

export interface Redline extends Result {
  /** No changes mean `same` only if all of both files could be read. */
  verdict: "same" | "different" | "incomplete";
  changes: Change[];
  groups: { kind: string; title: string; changes: number[] }[];
  findings: { kind: string; message: string; changes: number[] }[];
  ledger: { category: string; count: number }[];
  /** Makes some changes and undoes others. The result has the rest, still tracked. */
  decide(decisions: { accept?: Selection; reject?: Selection }): Promise<Redline>;
}

export interface Combination extends Result {
  reviewers: string[];
  edits: Record<string, unknown>[];
  conflicts: { id: number; original: string; variants: Record<string, unknown>[] }[];
}

export interface Chain extends Result {
  versions: string[];
  changes: Record<string, unknown>[];
  reversals: Record<string, unknown>[];
}

/** Its message gives the file, the cause and what to try. */
export class OnediffError extends Error {
  /** Such as `damaged`, `encrypted`, `unsupported`, `limit` or `usage`. */
  kind: string;
  file?: string;
  /** Such as `give-password` or `correct-password`. */
  remedy?: string;
}

export function compare(old: Source, next: Source, options?: Options): Promise<Redline>;
export function combine(original: Source, copies: Several, options?: Options): Promise<Combination>;
export function chain(versions: Several, options?: Options): Promise<Chain>;
export function accept(file: Source, options?: Options & { only?: string }): Promise<Uint8Array>;
export function reject(file: Source, options?: Options & { only?: string }): Promise<Uint8Array>;
export function clean(file: Source, options?: Options): Promise<Uint8Array>;
