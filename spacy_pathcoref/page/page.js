// What is chosen, lit and in view, and the mouse and the keys that change it.

const MARGIN = 40; // pixels between what is revealed and the text's edges

class Page {
  constructor() {
    this.main = document.querySelector("main");
    this.sheets = [...this.main.querySelectorAll("article")].flatMap(readSheet);
    this.current = this.sheets[0]; // the document whose entities are listed
    this.pinned = this.pointed = null; // marks
    this.chosen = null; // an entity
    this.picking = null; // {mark, cursor, prompt, accept}, while the reviewer looks for a phrase
    this.styled = {}; // by class: the elements that have it
    this.work = new Work(this.sheets);
    this.lists = new Lists(this);
    this.doubts = this.sheets.flatMap((sheet) => sheet.correctable);
    this.doubts.sort((a, b) => a.anaphor.certainty - b.anaphor.certainty);
    this.doubt = -1;
    byId("help-legend").append(byId("legend").content.cloneNode(true));
    this.listen();
    this.redraw();
  }

  listen() {
    const clicks = {
      skip: () => this.main.focus(),
      "lists-toggle": () => this.showLists(!document.body.classList.contains("with-lists")),
      "doubt-previous": () => this.stepDoubts(-1),
      "doubt-next": () => this.stepDoubts(1),
      undo: () => this.returnTo(this.work.undo(), "Undone."),
      redo: () => this.returnTo(this.work.redo(), "Done again."),
      download: () => this.work.download(),
      "help-open": () => this.help(),
    };
    for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
    this.main.addEventListener("click", ({ target }) => getSelection().isCollapsed && this.clicked(target));
    // Not on mouse-over, which also fires when the text scrolls under a resting pointer.
    this.main.addEventListener("pointermove", ({ target, pointerType }) => pointerType === "mouse" && this.point(target));
    this.main.addEventListener("pointerleave", () => this.point(this.main));
    this.main.addEventListener("focusin", ({ target }) => {
      const mark = this.markAt(target, (each) => each.anaphor);
      if (mark && mark !== this.pinned && !this.picking && target.matches(".anaphor:focus-visible")) this.pin(mark);
    });
    this.main.addEventListener("scroll", () => this.scrolled());
    document.addEventListener("keydown", (event) => this.pressedKey(event) && event.preventDefault());
    window.addEventListener("storage", ({ key }) => {
      for (const sheet of this.sheets) if (key === null || key === sheet.storageKey) this.work.load(sheet);
      this.redraw();
    });
    window.addEventListener("beforeunload", (event) => this.work.problem && this.work.count() && event.preventDefault());
  }

  // The innermost mark around an element that passes the test.
  markAt(target, test) {
    const sheet = this.sheets.find(({ article }) => article.contains(target));
    for (let element = target; sheet && element !== sheet.article; element = element.parentElement) {
      const mark = sheet.marks[element.dataset.mark];
      if (mark && test(mark)) return mark;
    }
    return null;
  }

  clicked(target) {
    if (this.picking) return this.pick(this.markAt(target, (mark) => this.phraseFor(mark)));
    const isShown = (mark) => mark.anaphor || mark.quote || mark.sheet.entityOf(mark)?.marks.length > 1;
    const mark = this.markAt(target, isShown) ?? this.markAt(target, (each) => each.noun);
    if (!mark) return;
    this.pinPhrase(mark);
  }

  // A noun is followed at once, so that its entity can be merged.
  pinPhrase(mark) {
    if (!mark.anaphor && !mark.quote) this.chosen = mark.sheet.entityOf(mark) ?? null;
    this.pin(mark);
  }

  point(target) {
    // A card below the text would open under the pointer.
    const hasRoom = getComputedStyle(document.body).gridTemplateColumns.includes(" ");
    const test = (mark) => (this.picking ? this.phraseFor(mark) : hasRoom && !this.pinned && (mark.anaphor || mark.quote));
    const mark = this.markAt(target, test);
    if (mark === this.pointed) return;
    this.pointed = mark;
    if (!this.picking) this.drawCard();
    this.light();
  }

  pin(mark, message = "") {
    Object.assign(this, { pinned: mark, pointed: null, picking: null, current: mark.sheet });
    if (this.chosen?.sheet !== mark.sheet) this.chosen = null;
    document.body.classList.remove("with-lists");
    this.redraw(message);
    byId("card").scrollTop = 0;
    this.focus(mark);
    this.reveal(mark, this.answersOf(mark).at(-1));
  }

  close() {
    const mark = this.pinned;
    Object.assign(this, { pinned: null, pointed: null, picking: null });
    if (mark && byId("card").contains(document.activeElement)) this.main.focus({ preventScroll: true });
    this.redraw();
  }

  focus(mark) {
    const [element] = mark.elements;
    if (!element.hasAttribute("tabindex")) element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }

  // Scrolls only if it must, and so that the other mark shows too if both fit.
  reveal(mark, other) {
    const view = this.main.getBoundingClientRect();
    const margin = Math.min(MARGIN, view.height / 10);
    const boxes = [mark, other ?? mark].map((each) => each.elements[0].getBoundingClientRect());
    let [top, bottom] = [Math.min(...boxes.map((b) => b.top)), Math.max(...boxes.map((b) => b.bottom))];
    if (bottom - top > view.height - 2 * margin) ({ top, bottom } = boxes[0]);
    if (top < view.top + margin || bottom > view.bottom - margin) {
      this.main.scrollTop += (top + bottom - view.top - view.bottom) / 2;
    }
    this.restingAt = this.main.scrollTop;
  }

  open(sheet) {
    Object.assign(this, { current: sheet, pinned: null, chosen: null, picking: null });
    document.body.classList.remove("with-lists");
    this.redraw();
    sheet.article.scrollIntoView();
    this.restingAt = this.main.scrollTop;
    sheet.article.tabIndex = -1;
    sheet.article.focus({ preventScroll: true });
  }

  // The lists follow the reader's own scrolling, unless the work is still in view.
  scrolled() {
    const view = this.main.getBoundingClientRect();
    const box = this.current?.article.getBoundingClientRect();
    const isHeld = this.pinned || this.chosen;
    if (!box || this.picking || this.main.scrollTop === this.restingAt) return;
    if (isHeld && box.bottom > view.top && box.top < view.bottom) return;
    const line = view.top + Math.min(view.height / 3, this.main.scrollTop);
    const sheet = this.sheets.find(({ article }) => article.getBoundingClientRect().bottom > line);
    if (sheet && sheet !== this.current) {
      this.current = sheet;
      this.lists.draw();
    }
  }

  showLists(on) {
    if (on && !this.picking) this.pinned = null;
    document.body.classList.toggle("with-lists", on);
    this.redraw();
  }

  help() {
    byId("help").showModal();
  }

  stepDoubts(step) {
    const isOpen = (mark) => !mark.sheet.answerTo(mark);
    const next = step > 0 ? this.doubts.findIndex((mark, n) => n > this.doubt && isOpen(mark)) : this.doubt - 1;
    if (next < 0) {
      if (step > 0) this.doubt = -1;
      return this.say(step < 0 ? "No link is less certain." : this.doubts.some(isOpen) ? "That was the last. Next starts again." : "Every link is reviewed.");
    }
    this.doubt = next;
    this.chosen = null;
    this.pin(this.doubts[next], `Link ${next + 1} of ${this.doubts.length}, the least certain first.`);
  }

  // An entity's row in the list.
  pressed(entity) {
    if (this.picking) {
      const { mark } = this.picking;
      return this.pick(entity.nouns.findLast((noun) => noun.start < mark.start) ?? entity.nouns[0] ?? entity.main);
    }
    if (entity === this.chosen) return this.showAll();
    this.pinned = null;
    this.choose(entity);
  }

  choose(entity) {
    const from = this.pinned;
    this.chosen = entity;
    const near = entity.marks.findLast((mark) => from && mark.start <= from.start);
    this.pin(entity.marks.includes(from) ? from : (near ?? entity.marks[0]));
  }

  showAll() {
    this.chosen = null;
    if (this.pinned) this.focus(this.pinned);
    this.close();
  }

  stepMentions(step) {
    const { marks } = this.chosen;
    const from = this.pinned ?? { start: -1, end: -1 };
    const later = marks.find((mark) => inTextOrder(mark, from) > 0) ?? marks[0];
    const earlier = marks.findLast((mark) => inTextOrder(mark, from) < 0) ?? marks.at(-1);
    this.pin(step > 0 ? later : earlier);
  }

  stepPhrases(step, target) {
    const from = this.picking?.cursor ?? this.markAt(target, () => true) ?? this.pinned;
    const marks = (from?.sheet ?? this.current)?.inOrder ?? [];
    const counts = (mark) => (this.picking ? mark.noun : mark.noun || mark.anaphor || mark.quote);
    const place = marks.indexOf(from);
    const next = step > 0 ? marks.find((m, n) => n > place && counts(m)) : marks.findLast((m, n) => n < place && counts(m));
    if (!next) return;
    if (!this.picking) return this.pinPhrase(next);
    this.picking.cursor = next;
    this.light();
    this.focus(next);
    this.reveal(next);
  }

  pickAnswer(mark) {
    const prompt = `Pick the phrase that “${mark.sheet.words(mark)}” stands for`;
    this.startPicking(mark, prompt, (phrase) =>
      phrase.start <= mark.start && mark.end <= phrase.end ? "That phrase holds the word itself." : actions.link(mark, phrase),
    );
  }

  // These nouns, which are all of one entity or of none, join that of the picked phrase.
  pickEntityFor(nouns, name = nouns[0].sheet.words(nouns[0])) {
    const { sheet } = nouns[0];
    const own = sheet.entityOf(nouns[0]);
    this.startPicking(this.pinned ?? nouns[0], `Pick what “${name}” is the same as`, (phrase) => {
      const other = sheet.entityOf(phrase);
      if (nouns.includes(phrase) || (other && other === own)) return "They are one entity already.";
      const left = own?.nouns.filter((noun) => !nouns.includes(noun)) ?? [];
      const theirs = other?.nouns ?? [phrase];
      // A whole entity that is the larger keeps its number and its name.
      const leads = !left.length && nouns.length > theirs.length;
      return actions.groups(leads ? [...nouns, ...theirs] : [...theirs, ...nouns], left);
    });
  }

  // `accept` gives the action for a phrase, or says why there is none.
  startPicking(mark, prompt, accept) {
    Object.assign(this, { current: mark.sheet, pinned: mark, picking: { mark, cursor: mark, prompt, accept } });
    this.redraw();
    this.focus(mark);
    this.reveal(mark);
  }

  // A pronoun may be picked too, for the phrase that it stands for.
  phraseFor(mark) {
    const { sheet } = this.picking.mark;
    if (mark.sheet !== sheet) return null;
    const answer = sheet.answerTo(mark);
    const phrase = mark.noun ? mark : answer ? sheet.at(answer.phrase) : sheet.marks[mark.follows];
    return phrase?.noun ? phrase : null;
  }

  pick(mark) {
    const phrase = mark && this.phraseFor(mark);
    const outcome = phrase ? this.picking.accept(phrase) : "Pick a noun phrase of the same document, or press Esc.";
    if (typeof outcome === "string") this.say(outcome);
    else this.act(phrase.sheet, outcome);
  }

  act(sheet, action) {
    this.work.add(sheet, action);
    const mark = this.pinned ?? this.pointed;
    if (this.chosen && action.type === "entities") this.chosen = sheet.entityOf(mark) ?? null;
    if (mark) this.pin(mark, action.phrase ? `Noted: “${sheet.words(sheet.at(action.phrase))}”.` : "Noted.");
    else this.redraw("Noted.");
  }

  returnTo({ sheet, action }, message) {
    const mark = sheet.at(action.at ?? action.groups.at(-1).at(-1));
    if (mark) this.pin(mark, message);
    else this.redraw(message);
  }

  // True if the key was ours.
  pressedKey(event) {
    const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (byId("help").open) return false;
    if (key === "Escape") return this.stepBack(target);
    if (target.matches("input")) return false;
    if ((ctrlKey || metaKey) && !altKey) {
      const id = { z: shiftKey ? "redo" : "undo", y: "redo" }[key];
      if (id) byId(id).click();
      return Boolean(id);
    }
    if (altKey && !event.getModifierState("AltGraph") && /^([a-z0-9]|Arrow.*)$/.test(key)) return false;
    const isInText = target === document.body || (this.main.contains(target) && !target.matches("summary"));
    if (key === "/") {
      this.showLists(true);
      byId("search").select();
    } else if (isInText && !shiftKey && (key === "ArrowLeft" || key === "ArrowRight")) {
      this.stepPhrases(key === "ArrowLeft" ? -1 : 1, target);
    } else if (isInText && key === "Enter") {
      this.enter(this.markAt(target, () => true));
    } else {
      const keyed = [...document.querySelectorAll("button[data-key]")];
      const found = keyed.find((each) => each.dataset.key === key && each.offsetParent && !each.closest("[inert]"));
      found?.click();
      return Boolean(found);
    }
    return true;
  }

  enter(mark) {
    if (this.picking) return this.pick(mark);
    if (mark && mark !== this.pinned) return this.pin(mark);
    byId("card").querySelector("button:not(.close)")?.focus();
  }

  stepBack(target) {
    if (target === byId("search") && target.value) return false; // the browser clears it
    if (this.picking) this.pin(this.picking.mark);
    else if (this.pinned && byId("card").contains(target)) this.focus(this.pinned);
    else if (this.pinned || this.pointed) this.close();
    else if (document.body.classList.contains("with-lists")) this.showLists(false);
    else this.showAll();
    return true;
  }

  say(message) {
    const risk = this.work.problem && this.work.count() ? ` ${this.work.problem} Download before you leave.` : "";
    byId("status").textContent = message + risk;
  }

  redraw(message = "") {
    // Each replay makes the entities anew.
    if (this.chosen) this.chosen = this.chosen.sheet.entities.get(this.chosen.id) ?? null;
    const count = this.work.count();
    byId("undo").disabled = !this.work.latest();
    byId("redo").disabled = !this.work.undone.length;
    byId("download").disabled = !count;
    byId("download").textContent = `Download ${count ? counted(count, "label") : "labels"}`;
    byId("doubt-next").disabled = byId("doubt-previous").disabled = !this.doubts.length;
    byId("lists-toggle").setAttribute("aria-expanded", document.body.classList.contains("with-lists"));
    document.body.classList.toggle("picking", this.picking !== null);
    this.say(message);
    this.drawBar();
    this.drawCard();
    this.lists.draw();
    this.light();
  }

  drawCard() {
    const mark = this.pinned ?? this.pointed;
    document.body.classList.toggle("with-card", mark !== null && !this.picking);
    byId("card").replaceChildren(...cardOf(mark, this));
    byId("card").inert = this.picking !== null;
  }

  drawBar() {
    const { picking, chosen, pinned } = this;
    let parts = [];
    if (picking) {
      const how = make("small", {}, " Click it in the text or the list, or use ← → and Enter.");
      parts = [make("span", {}, make("b", {}, `${picking.prompt}.`), how), button("Cancel", null, () => this.pin(picking.mark))];
    } else if (chosen) {
      const place = chosen.marks.indexOf(pinned) + 1;
      const where = place ? `mention ${place} of ${chosen.marks.length}` : counted(chosen.marks.length, "mention");
      parts = [
        make("span", {}, badge(chosen), " ", make("b", {}, make("bdi", {}, chosen.name)), ` · ${where}`),
        button("Previous", "[", () => this.stepMentions(-1)),
        button("Next", "]", () => this.stepMentions(1)),
        chosen.nouns.length && button("Merge…", "m", () => this.pickEntityFor(chosen.nouns, chosen.name)),
        button("Show all", null, () => this.showAll()),
      ];
    }
    byId("bar").hidden = !parts.length;
    byId("bar").replaceChildren(...parts.filter(Boolean));
  }

  // The marks that an anaphor or a quotation points at, the nearest last.
  answersOf(mark) {
    const { sheet, anaphor, quote } = mark;
    const answer = sheet.answerTo(mark);
    if (answer && !agrees(mark, answer)) return [sheet.at(answer.phrase)].filter(Boolean);
    const speaker = quote && sheet.entityOf(sheet.marks[quote.speaker]);
    if (speaker) return speaker.marks.toSorted((a, b) => Math.abs(a.start - mark.start) - Math.abs(b.start - mark.start)).slice(0, 1);
    const numbers = anaphor ? [anaphor.antecedent, ...(anaphor.members ?? []), anaphor.answer] : [];
    return numbers.map((number) => sheet.marks[number]).filter(Boolean);
  }

  light() {
    const mark = this.pinned ?? this.pointed;
    const lit = mark && !this.picking ? this.answersOf(mark) : [];
    const rivals = this.picking ? [] : (mark?.anaphor?.candidates ?? []).map((each) => mark.sheet.marks[each.mark]);
    const styles = {
      active: [mark],
      lit: this.picking ? [this.picking.cursor, this.pointed].filter((each) => each !== mark) : lit,
      rival: rivals.filter((rival) => !lit.includes(rival)),
      chosen: this.chosen ? [...this.chosen.marks, ...this.chosen.quotes] : [],
    };
    for (const [name, marks] of Object.entries(styles)) {
      this.style(name, marks.filter(Boolean).flatMap(({ elements }) => elements));
    }
    this.style("filtered", this.chosen && !this.picking ? [this.chosen.sheet.article] : []);
  }

  // Only what changes is touched: a heroine has a thousand mentions.
  style(name, elements) {
    const wanted = new Set(elements);
    for (const element of this.styled[name] ?? []) if (!wanted.has(element)) element.classList.remove(name);
    for (const element of wanted) element.classList.toggle(name, true);
    this.styled[name] = wanted;
  }
}

// The last document of a page that was cut short has no whole data, and is only shown.
function readSheet(article) {
  try {
    return [new Sheet(article, JSON.parse(article.querySelector("script")?.textContent))];
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

document.addEventListener("DOMContentLoaded", () => new Page());
