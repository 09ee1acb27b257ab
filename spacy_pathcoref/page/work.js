// The reviewer's actions, kept in the browser under each text's hash.

const WORK_VERSION = 1;

class Work {
  constructor(sheets) {
    this.sheets = sheets;
    this.undone = [];
    this.problem = null; // why the work would not survive a reload
    const seen = new Map();
    for (const sheet of sheets) {
      const { key } = sheet.data;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      sheet.storageKey = `pathcoref-review:${key}:${seen.get(key)}`;
      this.load(sheet);
    }
  }

  load(sheet) {
    const hadActions = sheet.actions?.length;
    sheet.actions = [];
    try {
      const stored = JSON.parse(localStorage.getItem(sheet.storageKey));
      sheet.isForeign = stored !== null && stored.version !== WORK_VERSION;
      if (sheet.isForeign) this.problem = "A newer release stored work on this text, which is left as it is.";
      else sheet.actions = stored?.actions ?? [];
    } catch {
      this.problem = "This browser or frame stores nothing.";
    }
    if (hadActions || sheet.actions.length) this.show(sheet);
  }

  save(sheet) {
    this.show(sheet);
    if (sheet.isForeign) return;
    try {
      const stored = JSON.stringify({ version: WORK_VERSION, actions: sheet.actions });
      if (sheet.actions.length) localStorage.setItem(sheet.storageKey, stored);
      else localStorage.removeItem(sheet.storageKey);
    } catch {
      this.problem ??= "This browser's storage is full.";
    }
  }

  show(sheet) {
    sheet.replay(sheet.actions);
    sheet.paint();
  }

  // `order` runs across the documents, so that undo also works after a reload.
  latest() {
    const order = (sheet) => sheet.actions.at(-1).order;
    const begun = this.sheets.filter((sheet) => sheet.actions.length);
    return begun.reduce((best, sheet) => (order(sheet) > order(best) ? sheet : best), begun[0]);
  }

  add(sheet, action) {
    this.undone = [];
    this.push(sheet, action);
  }

  push(sheet, action) {
    sheet.actions.push({ ...action, order: (this.latest()?.actions.at(-1).order ?? 0) + 1 });
    this.save(sheet);
    return { sheet, action };
  }

  undo() {
    const sheet = this.latest();
    this.undone.push({ sheet, action: sheet.actions.pop() });
    this.save(sheet);
    return this.undone.at(-1);
  }

  redo() {
    const { sheet, action } = this.undone.pop();
    return this.push(sheet, action);
  }

  // Each answer counts, and each change of entities.
  count() {
    const regrouped = (sheet) => sheet.actions.filter(({ type }) => type === "entities").length;
    return this.sheets.reduce((sum, sheet) => sum + sheet.answers.size + regrouped(sheet), 0);
  }

  download() {
    const lines = this.sheets.map((sheet) => sheet.labels()).filter(Boolean);
    // JSON allows these in a string, but many readers end a line at them.
    const escaped = (line) =>
      JSON.stringify(line).replace(/[\u0085\u2028\u2029]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
    const file = new Blob(lines.map((line) => `${escaped(line)}\n`), { type: "application/jsonl" });
    make("a", { href: URL.createObjectURL(file), download: "labels.jsonl" }).click();
  }
}

// The actions that the cards and the picker make.
const actions = {
  link: (mark, phrase) =>
    mark.anaphor.uses
      ? { type: "use", at: rangeOf(mark), use: "anaphoric", phrase: rangeOf(phrase), head: phrase.noun }
      : { type: "answer", at: rangeOf(mark), phrase: rangeOf(phrase) },
  kind: (mark, kind) => ({ type: "answer", at: rangeOf(mark), kind }),
  use: (mark, use) => ({ type: "use", at: rangeOf(mark), use }),
  withdraw: (mark) => ({ type: "withdraw", at: rangeOf(mark) }),
  groups: (...groups) => ({
    type: "entities",
    groups: groups.filter((group) => group.length).map((group) => group.map(rangeOf)),
  }),

  // Null where the model gave no answer that a label can hold.
  confirm(mark) {
    const { kind, uses, answer, members, confidence, certainty } = mark.anaphor;
    const phrase = mark.sheet.marks[answer];
    if (phrase?.noun) return this.link(mark, phrase);
    if (uses) return this.use(mark, kind);
    if (members.length) return this.kind(mark, "split");
    if (kind === "pleonastic") return this.kind(mark, kind);
    return kind === "unresolved" && confidence >= certainty ? this.none(mark) : null;
  },

  none(mark) {
    if (mark.anaphor.uses) return this.use(mark, "anaphoric");
    return this.kind(mark, mark.anaphor.gender === "neut" ? "unlinked" : "nounless");
  },
};

