"use strict";
// Listeners are on the document, so they also serve the sections that are still to be written.
const GAP = 8;
let active = null;

const cardOf = (anaphor) => document.getElementById(anaphor.getAttribute("aria-describedby"));

function setLit(anaphor, on) {
  const text = anaphor.closest(".text");
  const { targets, rivals } = anaphor.dataset;
  for (const [keys, name] of [[targets, "lit"], [rivals, "rival"]]) {
    for (const key of keys.split(" ").filter(Boolean)) {
      text.querySelectorAll(`[data-key="${key}"]`).forEach((e) => e.classList.toggle(name, on));
    }
  }
  anaphor.classList.toggle("active", on);
  cardOf(anaphor).hidden = !on;
}

// Below the anaphor if there is room, because its antecedent is nearly always above.
function placeCard() {
  if (!active) return;
  const card = cardOf(active);
  const box = active.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const below = clientHeight - box.bottom - 2 * GAP;
  const above = box.top - 2 * GAP;
  Object.assign(card.style, { maxHeight: "", left: 0 });
  const goesBelow = card.offsetHeight <= below || below >= above;
  card.style.maxHeight = `${goesBelow ? below : above}px`;
  card.style.top = `${goesBelow ? box.bottom + GAP : box.top - GAP - card.offsetHeight}px`;
  const left = Math.min(box.left - 2 * GAP, clientWidth - card.offsetWidth - GAP);
  card.style.left = `${Math.max(left, GAP)}px`;
}

function show(anaphor) {
  if (anaphor === active) return;
  if (active) setLit(active, false);
  active = anaphor;
  if (active) setLit(active, true);
  placeCard();
}

function toggleChain(button) {
  const article = button.closest("article");
  const chosen = button.getAttribute("aria-pressed") === "true" ? null : button.dataset.chain;
  article.classList.toggle("filtered", chosen !== null);
  for (const element of article.querySelectorAll("[data-chain]")) {
    const on = element.dataset.chain === chosen;
    if (element.matches("button")) element.setAttribute("aria-pressed", on);
    else element.classList.toggle("chosen", on);
  }
}

const focused = () => document.activeElement?.closest(".anaphor") ?? null;

// Not mouseover, which also fires when tabbing scrolls the text under a resting pointer.
document.addEventListener("mousemove", ({ target }) => {
  const pointed = target.closest?.(".anaphor");
  // A click pins a card, so that it can be scrolled and copied from.
  if (pointed || !target.closest?.(".card")) show(pointed ?? focused());
});
document.addEventListener("focusin", () => show(focused()));
document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-chain]");
  if (button) toggleChain(button);
  if (!target.closest(".card")) show(target.closest(".anaphor"));
});
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  focused()?.blur();
  show(null);
});
document.addEventListener("scroll", placeCard);
window.addEventListener("resize", placeCard);
