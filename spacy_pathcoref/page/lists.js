// The contents, and the entities of the document in view. Each list is one stop for the Tab key.

const MOST_ROWS = 300; // of entities; the search reaches the rest
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

class Lists {
  constructor(page) {
    this.page = page;
    byId("search").addEventListener("input", () => this.draw());
    byId("lists").addEventListener("keydown", (event) => this.move(event));
    this.documents = page.sheets.map((sheet, number) => {
      const opening = oneLine(sheet.data.text.slice(0, 200)).trim() || "(empty)";
      const name = make("span", { class: "name" }, make("bdi", {}, opening), make("small", {}, sheet.data.id));
      const parts = [make("b", {}, `${number + 1}`), name, make("span", { class: "count" })];
      const element = button(parts, null, () => page.open(sheet), { tabindex: -1, title: sheet.data.id });
      return { sheet, element, searched: folded(`${number + 1} ${sheet.data.id} ${opening}`) };
    });
    byId("contents").querySelector(".rows").append(...this.documents.map(({ element }) => element));
  }

  draw() {
    const query = folded(byId("search").value.trim());
    const hadFocus = byId("entities").contains(document.activeElement) && document.activeElement.dataset.entity;
    this.drawContents(query);
    this.drawEntities(query);
    for (const list of byId("lists").querySelectorAll("#contents, #entities")) {
      const rows = [...list.querySelectorAll("button:not([hidden])")];
      const stop = rows.find((row) => row.matches("[aria-current], [aria-pressed=true]")) ?? rows[0];
      for (const row of rows) row.tabIndex = row === stop ? 0 : -1;
    }
    if (hadFocus) byId("entities").querySelector(`[data-entity="${hadFocus}"]`)?.focus();
  }

  drawContents(query) {
    for (const { sheet, element, searched } of this.documents) {
      const isCurrent = sheet === this.page.current;
      const inDoubt = sheet.correctable.filter((mark) => mark.elements[0].dataset.doubt === "much").length;
      element.lastChild.textContent = inDoubt || "";
      element.hidden = Boolean(query) && !searched.includes(query) && !this.matches(sheet, query).length;
      if (isCurrent && !element.hasAttribute("aria-current")) element.scrollIntoView({ block: "nearest" });
      setAttribute(element, "aria-current", isCurrent || null);
    }
    byId("contents").hidden = this.documents.length < 2 || this.documents.every(({ element }) => element.hidden);
  }

  matches(sheet, query) {
    const isListed = (entity) =>
      query
        ? folded([entity.name, ...entity.aliases].join("\n")).includes(query)
        : entity.marks.length > 1 || entity.quotes.length;
    return [...sheet.entities.values()].filter(isListed);
  }

  drawEntities(query) {
    const { current } = this.page;
    const found = (current ? this.matches(current, query) : []).sort((a, b) => b.marks.length - a.marks.length);
    const isCast = (entity) => entity.isPerson || entity.quotes.length > 0;
    const shown = found.slice(0, MOST_ROWS);
    const [cast, others] = [shown.filter(isCast), shown.filter((entity) => !isCast(entity))];
    const section = (title, entities) =>
      entities.length ? [make("h2", {}, title, make("span", {}, "mentions")), ...entities.map((e) => this.row(e))] : [];
    const nothing = query ? "No entity of this document has that name." : "Nothing in this document is mentioned twice.";
    const rest = found.length > MOST_ROWS ? `Search for the other ${found.length - MOST_ROWS}.` : found.length ? "" : nothing;
    byId("entities").replaceChildren(
      ...section("Cast", cast),
      ...section(cast.length ? "Other entities" : "Entities", others),
      note(current && rest),
    );
  }

  row(entity) {
    const facts = [
      entity.quotes.length && counted(entity.quotes.length, "quotation"),
      entity.aliases.filter((alias) => alias !== entity.name).join("; "),
    ];
    const name = make("span", { class: "name" }, make("bdi", {}, entity.name), make("small", {}, facts.filter(Boolean).join(" · ")));
    const parts = [badge(entity), name, make("span", { class: "count" }, `${entity.marks.length}`)];
    const attributes = { "data-entity": entity.id, "aria-pressed": this.page.chosen === entity };
    return button(parts, null, () => this.page.pressed(entity), attributes);
  }

  move(event) {
    const rows = [...byId("lists").querySelectorAll("input, section:not([hidden]) button:not([hidden])")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) rows[rows.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === rows[0]) (byId("entities").querySelector("button") ?? rows[1])?.click();
    else return;
    event.preventDefault();
  }
}

