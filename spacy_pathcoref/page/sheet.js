// One document: the model's results, with the reviewer's actions replayed over them.
//
// Actions name phrases by their offsets, so they also fit a page from another model:
//   {type: "answer", at, kind, phrase}  a pronoun's phrase, or else its kind of label
//   {type: "use", at, use, phrase, head}  the same for "one"
//   {type: "withdraw", at}
//   {type: "entities", groups}  each group of phrases is one entity, and no two groups are

const LABELS_VERSION = 2;
const rangeOf = (mark) => [mark.start, mark.end];
const inTextOrder = (a, b) => a.start - b.start || b.end - a.end;

class Sheet {
  constructor(article, data) {
    Object.assign(this, { article, data, marks: data.marks });
    for (const mark of this.marks) Object.assign(mark, { sheet: this, elements: [] });
    for (const element of article.querySelectorAll("[data-mark]")) {
      this.marks[element.dataset.mark].elements.push(element);
    }
    this.inOrder = this.marks.toSorted(inTextOrder);
    this.byRange = new Map(this.marks.map((mark) => [`${rangeOf(mark)}`, mark]));
    this.correctable = this.inOrder.filter((mark) => mark.anaphor?.gender || mark.anaphor?.uses);
    this.replay([]);
  }

  // Offsets count Unicode characters, as Python does.
  slice(start, end) {
    this.characters ??= Array.from(this.data.text);
    return oneLine(this.characters.slice(Math.max(start, 0), end).join(""));
  }

  words(mark) {
    return mark.words ? oneLine(mark.words) : this.slice(mark.start, mark.end);
  }

  at(range) {
    return this.byRange.get(`${range}`);
  }

  answerTo(mark) {
    return this.answers.get(`${rangeOf(mark)}`);
  }

  replay(actions) {
    this.answers = new Map();
    this.moved = new Map(); // by range: the entity that the reviewer put it in
    this.nextId = this.data.entities.length;
    for (const action of actions) {
      if (action.type === "entities") this.regroup(action.groups);
      else if (action.type === "withdraw") this.answers.delete(`${action.at}`);
      else this.answers.set(`${action.at}`, action);
    }
    this.unlisted = new Map(); // by range: new entities of phrases that only an answer names
    for (const { type, phrase } of this.answers.values()) {
      if (type === "answer" && phrase && this.idOfPhrase(phrase) === undefined) {
        this.unlisted.set(`${phrase}`, this.nextId++);
      }
    }
    this.gatherEntities();
  }

  // A group keeps the number of its first phrase, unless an earlier group has taken that.
  regroup(groups) {
    const taken = new Set([undefined]);
    for (const group of groups) {
      const own = this.moved.get(`${group[0]}`) ?? this.at(group[0])?.entity;
      const id = taken.has(own) ? this.nextId++ : own;
      taken.add(id);
      for (const range of group) this.moved.set(`${range}`, id);
    }
  }

  idOfPhrase(range) {
    return this.moved.get(`${range}`) ?? this.at(range)?.entity ?? this.unlisted.get(`${range}`);
  }

  idOf(mark) {
    const answer = this.answerTo(mark);
    if (answer?.type === "answer" && answer.phrase) return this.idOfPhrase(answer.phrase);
    if (answer?.type === "answer") return answer.kind === "split" && mark.anaphor?.members?.length ? mark.entity : undefined;
    const followed = this.marks[mark.follows];
    return (followed && this.moved.get(`${rangeOf(followed)}`)) ?? this.idOfPhrase(rangeOf(mark));
  }

  entityOf(mark) {
    return mark && this.entities.get(this.idOf(mark));
  }

  gatherEntities() {
    this.entities = new Map();
    for (const mark of this.inOrder) {
      const id = this.idOf(mark);
      if (id === undefined) continue;
      if (!this.entities.has(id)) this.entities.set(id, { id, sheet: this, marks: [], quotes: [] });
      this.entities.get(id).marks.push(mark);
    }
    for (const entity of this.entities.values()) this.describe(entity);
    for (const mark of this.inOrder) {
      if (mark.quote) this.entityOf(this.marks[mark.quote.speaker])?.quotes.push(mark);
    }
  }

  describe(entity) {
    const given = this.data.entities[entity.id];
    entity.nouns = entity.marks.filter((mark) => mark.noun);
    entity.aliases = [...new Set(entity.nouns.map((mark) => mark.alias).filter(Boolean))];
    const fullest = entity.aliases.toSorted((a, b) => b.length - a.length)[0];
    const keepsName = given && entity.marks.includes(this.marks[given.main]);
    entity.main = keepsName
      ? this.marks[given.main]
      : (entity.nouns.find((mark) => mark.alias === fullest) ?? entity.marks[0]);
    entity.name = keepsName ? given.name : (fullest ?? this.words(entity.main));
    entity.hue = given?.hue ?? this.data.hues[entity.id % this.data.hues.length];
    const origin = this.data.entities[entity.main.entity];
    entity.isPerson = Boolean(origin?.isPerson && entity.aliases.length);
    entity.gender = keepsName ? given.gender : undefined;
  }

  // The template drew the model's results, which is all that a viewer without scripts gets.
  paint() {
    for (const mark of this.marks) {
      const entity = this.entityOf(mark);
      const answer = this.answerTo(mark);
      const isChained = entity !== undefined && entity.marks.length > 1;
      const isReviewed = answer !== undefined || this.moved.has(`${rangeOf(mark)}`);
      for (const element of mark.elements) {
        mark.drawn ??= { tag: element.dataset.tag, doubt: element.dataset.doubt };
        element.classList.toggle("mention", isChained);
        element.classList.toggle("reviewed", answer !== undefined);
        setAttribute(element, "data-chain", isChained ? entity.id + 1 : null);
        setAttribute(element, "style", isChained ? `--hue:${entity.hue}` : null);
        setAttribute(element, "data-doubt", isReviewed ? null : mark.drawn.doubt);
        setAttribute(element, "data-tag", answer ? tagOf(answer) : mark.drawn.tag);
        if (mark.quote) element.dataset.speaker = this.entityOf(this.marks[mark.quote.speaker])?.name.slice(0, this.data.longestSpeaker) ?? "?";
      }
    }
  }

  // A line of labels, as docs/corpora.md describes it, or null if nothing was reviewed.
  labels() {
    if (!this.answers.size && !this.moved.size) return null;
    const nouns = new Map([...this.moved.keys()].map((key) => [key, key.split(",").map(Number)]));
    const [pronouns, ones] = [[], []];
    for (const { type, at: [s, e], kind, use, phrase, head } of this.answers.values()) {
      if (type === "use") ones.push({ s, e, use, antecedent: phrase ? [phrase[0], head] : null });
      else if (phrase) pronouns.push({ s, e, c: `${this.idOfPhrase(phrase)}`, picked: phrase });
      else pronouns.push({ s, e, c: null, kind });
      if (type === "answer" && phrase) nouns.set(`${phrase}`, phrase);
    }
    const noun = ([key, [s, e]]) => ({ s, e, c: `${this.idOfPhrase(key)}`, noun: true, placed: this.moved.has(key) });
    const mentions = [
      ...[...nouns].map(noun),
      ...pronouns.filter(({ c }) => c !== null).map(({ s, e, c }) => ({ s, e, c, noun: false })),
    ];
    for (const list of [mentions, pronouns, ones]) list.sort((a, b) => a.s - b.s);
    const { id, text, layout } = this.data;
    const pathcoref = { version: LABELS_VERSION, layout, reviewed: true };
    return { ...(id && { id }), text, pathcoref, mentions, pronouns, ones };
  }
}

function tagOf(answer) {
  if (answer.type === "use") return answer.use;
  return answer.phrase ? null : ({ pleonastic: "dummy", split: "several" }[answer.kind] ?? "none");
}

