// The card of the chosen word: what the model said and why, and what the reviewer can do about it.

const CONTEXT = 36; // characters on each side of a phrase
const KINDS = {
  anaphoric: "Points back",
  cataphoric: "Points ahead",
  pleonastic: "A dummy, as in “it is raining”",
  deictic: "A speaker or a hearer (deictic)",
};
const USES = {
  anaphoric: "stands for a noun: a red one",
  numeric: "a number: one day",
  partitive: "picks from a set: one of them",
  generic: "people in general: one must eat",
  idiomatic: "a fixed phrase: one by one",
  unclassifiable: "a person, or part of a word: no one",
};
const WITHOUT_PHRASE = {
  pleonastic: "nothing (a dummy)",
  split: "several phrases together",
  nounless: "no phrase",
  unlinked: "no phrase",
};
const GENDERS = { masc: "he", fem: "she", neut: "it", plur: "they" };

function cardOf(mark, page) {
  if (!mark) return [byId("legend").content.cloneNode(true)];
  const build = mark.quote ? quoteCard : mark.anaphor ? anaphorCard : mentionCard;
  return build(mark, page).flat().filter(Boolean);
}

function heading(page, ...parts) {
  const close = button("×", null, () => page.close(), { class: "close", "aria-label": "Close the card" });
  const words = parts.map((part, n) => [n ? " → " : "", make("bdi", {}, part)]).flat();
  return make("div", { class: "heading" }, make("h2", {}, words), page.pinned && close);
}

const note = (...parts) => make("p", { class: "note" }, ...parts);
const row = (...buttons) => make("div", { class: "actions" }, ...buttons);

function followButton(entity, page, label = `Follow ${entity?.name}`, key = "e") {
  return entity?.marks.length > 1 && button([badge(entity), " ", label], key, () => page.choose(entity));
}

function anaphorCard(mark, page) {
  const { sheet, anaphor } = mark;
  const answer = sheet.answerTo(mark);
  const canCorrect = anaphor.gender || anaphor.uses;
  const [said, given] = [modelsWords(mark), answer && reviewersWords(sheet, answer)];
  const edit = anaphor.edit ? `The resolved text has “${anaphor.edit}”.` : "The resolved text leaves it alone.";
  return [
    heading(page, sheet.words(mark), given ?? said),
    answer
      ? note(make("b", {}, agrees(mark, answer) ? "Confirmed by you." : "Changed by you."), ` The model said: ${said}.`)
      : note(verdict(mark), " ", edit),
    canCorrect ? corrections(mark, page) : note("Only he, she, it, they and “one” can be corrected."),
    choices(mark, page, canCorrect),
    anaphor.uses && useChoices(mark, page),
    row(!anaphor.uses && followButton(sheet.entityOf(mark), page)),
  ];
}

function modelsWords({ sheet, anaphor }) {
  const { answer, members = [], antecedent, kind, uses } = anaphor;
  const found = (answer !== null ? [answer] : members.length ? members : [antecedent]).filter((n) => n !== null);
  if (found.length) return found.map((number) => sheet.words(sheet.marks[number])).join(" and ");
  if (uses) return kind === "anaphoric" ? "a noun that is not in the text" : kind;
  return WITHOUT_PHRASE[kind] ?? "no answer";
}

function reviewersWords(sheet, { phrase, kind, use }) {
  if (phrase) return sheet.at(phrase) ? sheet.words(sheet.at(phrase)) : sheet.slice(...phrase);
  return use === "anaphoric" ? "a noun that is not in the text" : (use ?? WITHOUT_PHRASE[kind]);
}

function agrees(mark, answer) {
  const own = actions.confirm(mark);
  return own !== null && ["phrase", "kind", "use"].every((key) => `${own[key]}` === `${answer[key]}`);
}

function verdict({ anaphor: { kind, confidence, candidates, uses } }) {
  if (uses) return `${percent(confidence)} sure ${kind === "anaphoric" ? "of its use and its noun together" : "of its use"}.`;
  if (kind !== "unresolved") return `${KINDS[kind]}: ${percent(confidence)} sure.`;
  const best = candidates[0]?.probability ?? 0;
  return best > confidence
    ? `Left unresolved: the best guess, at ${percent(best)}, was not sure enough.`
    : `Left unresolved: ${percent(confidence)} sure that it has no phrase, or none that was found.`;
}

function corrections(mark, page) {
  const { sheet, anaphor } = mark;
  const act = (label, key, action) => action && button(label, key, () => page.act(sheet, action));
  const isIt = sheet.words(mark).toLowerCase() === "it";
  return row(
    act(sheet.answerTo(mark) ? "As the model said" : "Confirm", "c", actions.confirm(mark)),
    button("Other phrase…", "o", () => page.pickAnswer(mark)),
    act("No phrase", "x", actions.none(mark)),
    isIt && act("Dummy", "d", actions.kind(mark, "pleonastic")),
    anaphor.gender === "plur" && !anaphor.members.length && act("Several, named apart", "v", actions.kind(mark, "split")),
    sheet.answerTo(mark) && act("Withdraw", "w", actions.withdraw(mark)),
  );
}

// All the answers that the model weighed, the likeliest first: also those that are no one phrase.
function choices(mark, page, canCorrect) {
  const { sheet, anaphor } = mark;
  const listed = anaphor.candidates.map((each) => ({ ...each, phrase: sheet.marks[each.mark] }));
  const own = { probability: anaphor.confidence, reasons: [] };
  if (anaphor.members?.length) {
    const reasons = ["The phrases together, which the text names apart."];
    listed.push({ ...own, reasons, label: modelsWords(mark), action: actions.confirm(mark) });
  } else if (anaphor.kind === "pleonastic") {
    listed.push({ ...own, label: "Nothing", action: actions.confirm(mark) });
  } else if (anaphor.kind === "unresolved") {
    listed.push({ ...own, label: listed.length ? "None of these" : "No phrase" });
  }
  listed.sort((a, b) => b.probability - a.probability);
  let key = 0;
  const items = listed.map(({ phrase, label, action, probability, reasons }) => {
    action ??= phrase?.noun && actions.link(mark, phrase);
    const name = make("bdi", {}, label ?? sheet.words(phrase));
    const take = canCorrect && action && button(name, ++key < 10 ? `${key}` : null, () => page.act(sheet, action));
    return make(
      "li",
      {},
      take || name,
      make("i", { style: `--share:${100 * probability}%` }),
      make("b", {}, percent(probability)),
      phrase && place(phrase, page),
      reasons.map((reason) => make("small", {}, reason)),
    );
  });
  const terms = anaphor.candidates.length && button("What these terms mean", null, () => page.help(), { class: "link" });
  return [items.length && make("ol", { class: "choices" }, items), terms];
}

// The phrase in its context, because it may be many screens away.
function place(phrase, page) {
  const { sheet, start, end } = phrase;
  const before = sheet.slice(start - CONTEXT, start).replace(start > CONTEXT ? /^\S*/ : /^/, start > CONTEXT ? "…" : "");
  const after = sheet.slice(end, end + CONTEXT);
  const isCut = end + CONTEXT < sheet.characters.length;
  const parts = [before, make("mark", {}, sheet.words(phrase)), isCut ? after.replace(/\s\S*$/, " …") : after];
  return button(parts, null, () => page.reveal(phrase), { class: "place", title: "Show it in the text" });
}

function useChoices(mark, page) {
  const { sheet, anaphor } = mark;
  const items = anaphor.uses.map(([use, share]) => {
    const choose = () => (use === "anaphoric" ? page.pickAnswer(mark) : page.act(sheet, actions.use(mark, use)));
    const bar = make("i", { style: `--share:${100 * share}%` });
    return make("li", {}, button(use, null, choose), bar, make("b", {}, percent(share)), make("small", {}, USES[use]));
  });
  return [make("h3", {}, "Its use, by the words around it"), make("ol", { class: "choices" }, items)];
}

function mentionCard(mark, page) {
  const { sheet } = mark;
  const entity = sheet.entityOf(mark);
  const join = mark.noun && button("Join another entity…", "j", () => page.pickEntityFor([mark]));
  if (!entity || entity.marks.length < 2) {
    return [heading(page, sheet.words(mark)), note("Nothing else was found to stand for this."), row(join)];
  }
  const isReviewed = sheet.moved.has(`${rangeOf(mark)}`);
  const canPart = mark.noun && entity.nouns.length > 1;
  const wording = (noun) => noun.alias ?? sheet.words(noun).toLowerCase();
  const alike = entity.nouns.filter((noun) => wording(noun) === wording(mark));
  const splitOff = (label, key, nouns) =>
    button(label, key, () => page.act(sheet, actions.groups(entity.nouns.filter((n) => !nouns.includes(n)), nouns)));
  const canConfirm = canPart && !isReviewed && mark !== entity.main && entity.main.noun;
  const sureness = mark === entity.main ? "" : `${percent(mark.confidence ?? 1)} sure that it belongs here.`;
  const facts = [
    counted(entity.marks.length, "mention"),
    entity.quotes.length && counted(entity.quotes.length, "quotation"),
    GENDERS[entity.gender] && `called “${GENDERS[entity.gender]}”`,
  ];
  return [
    heading(page, sheet.words(mark), ...(sheet.words(mark) === entity.name ? [] : [entity.name])),
    note(isReviewed ? make("b", {}, "Reviewed by you.") : sureness),
    note(`${facts.filter(Boolean).join(", ")}.`, entity.aliases.length > 1 && ` Names: ${entity.aliases.join("; ")}.`),
    row(
      canConfirm && button("Confirm", "c", () => page.act(sheet, actions.groups([entity.main, mark]))),
      canPart && splitOff("Split this off", "s", [mark]),
      alike.length > 1 && alike.length < entity.nouns.length &&
        splitOff(`Split off all ${alike.length} “${mark.alias ?? sheet.words(mark)}”`, "a", alike),
      join,
      page.chosen !== entity && followButton(entity, page),
    ),
  ];
}

function quoteCard(mark, page) {
  const { sheet, quote } = mark;
  const [speaker, addressee] = [quote.speaker, quote.addressee].map((n) => sheet.entityOf(sheet.marks[n]));
  const words = sheet.slice(mark.start, Math.min(quote.end, mark.start + 2 * CONTEXT));
  return [
    heading(page, words + (quote.end > mark.start + 2 * CONTEXT ? "…" : "")),
    note(`Said by ${speaker?.name ?? "somebody"}`, addressee && ` to ${addressee.name}`, `. ${percent(quote.confidence)} sure of the speaker.`),
    row(followButton(speaker, page), followButton(addressee, page, undefined, null)),
  ];
}

