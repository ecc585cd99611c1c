// The card for the selected units.

import { button, byId, colourDot, element, fill, iconButton, toggle } from "../shared/dom.js";
import { startPlacing } from "./map_tools.js";
import { openForm } from "./order_form.js";
import { page } from "./page.js";

let [shown, explained] = ["", ""];

export function renderUnit() {
  const { selection, game } = page.parts;
  const { card, units } = selection;
  if (!card) return fill(byId("unit"));
  const orders = game.actions.filter((action) => card.actions.includes(action.name));
  const setStatus = (status) => () => page.order("status", { unit: units, status: status.name, on: !status.on });
  const pane = byId("unit");
  const rows = pane.querySelectorAll(".scrolling");
  const scrolled = shown === String(units) ? [...rows].map((row) => row.scrollLeft) : [];
  fill(
    pane,
    element(
      "header",
      {},
      colourDot(card.colour),
      element("div", {}, element("h2", {}, card.title)),
      card.whole.length > 0 && button(`All ${card.whole.length}`, () => page.select(card.whole), ".chip"),
      iconButton("close", "Close", () => page.select([])),
    ),
    element("p.muted.facts", {}, card.facts),
    element(
      "div.chips.scrolling",
      {},
      (selection.movable || selection.mayTry) && button(placingLabel(selection), startPlacing, ".primary"),
      orders.map((action) => button(action.label, () => openForm(action.name), ".live")),
    ),
    element(
      "div.chips.scrolling",
      {},
      card.statuses.map((status) => toggle(status.name, status.on, setStatus(status), ".chip.live")),
    ),
    element("ul.rows", {}, card.sightings.map((line) => sightingRow(line, card.why))),
  );
  pane.querySelectorAll(".scrolling").forEach((row, n) => (row.scrollLeft = scrolled[n] ?? 0));
  if (shown !== String(units) || (!page.attention.pair && explained !== "null")) pane.scrollTop = 0;
  if (explained !== String(page.attention.pair)) pane.querySelector(".reasons")?.scrollIntoView({ block: "nearest" });
  [shown, explained] = [String(units), String(page.attention.pair)];
}

function placingLabel({ movable, middle }) {
  if (!movable) return "What if…";
  return middle ? "Move…" : "Deploy…";
}

function sightingRow({ name, note, spotted, pair, open, parts }, why, inSum = false) {
  const words = [element("span.name", {}, name), element("span.muted", {}, note)];
  const row = button(words, () => page.attend({ pair: open && !inSum ? null : pair }), spotted ? ".row" : ".row.unseen");
  row.setAttribute("aria-expanded", open);
  const below = parts.length
    ? element("ul.rows", {}, parts.map((part) => sightingRow(part, why, true)))
    : open && element("div.reasons", {}, why.map((step) => element("p", {}, step)));
  return element("li", {}, row, below);
}
