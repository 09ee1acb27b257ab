"use strict";
// Small helpers for building elements. The user's words only ever become text nodes.

const byId = (id) => document.getElementById(id);
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const oneLine = (text) => text.replace(/\s+/g, " ");

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) setAttribute(element, name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

function setAttribute(element, name, value) {
  if (value === undefined || value === null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, value);
}

// The page's key handler presses the visible button that has the key.
function button(label, key, action, attributes = {}) {
  const shown = key && make("kbd", { "aria-hidden": true }, key.toUpperCase());
  const keys = { "data-key": key, "aria-keyshortcuts": key };
  const element = make("button", { type: "button", ...keys, ...attributes }, shown, label);
  element.addEventListener("click", action);
  return element;
}

const badge = (entity) => make("b", { class: "badge", style: `--hue:${entity.hue}` }, `${entity.id + 1}`);

