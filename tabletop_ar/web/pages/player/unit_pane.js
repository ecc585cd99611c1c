// The card for the selected units.

import { button, byId, colourDot, element, fill, iconButton, toggle } from "../shared/dom.js";
import { startPlacing } from "./map_tools.js";
import { openForm } from "./order_form.js";
import { page } from "./page.js";

export function renderUnit() {
  const { selection, game } = page.parts;
  const { card, units } = selection;
  if (!card) return fill(byId("unit"));
  const orders = game.actions.filter((action) => card.actions.includes(action.name));
  const setStatus = (status) => () => page.order("status", { unit: units, status: status.name, on: !status.on });
  fill(
    byId("unit"),
    element(
      "header",
      {},
      colourDot(card.colour),
      element("div", {}, element("h2", {}, card.title), element("p.muted", {}, card.facts)),
      iconButton("close", "Close", () => page.select([])),
    ),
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
}

function placingLabel({ movable, middle }) {
  if (!movable) return "What if…";
  return middle ? "Move…" : "Deploy…";
}

function sightingRow({ pair, text, spotted }, why) {
  const chosen = String(pair) === String(page.attention.pair);
  const row = button(text, () => page.attend({ pair: chosen ? null : pair }), spotted ? ".row" : ".row.muted");
  row.setAttribute("aria-expanded", chosen);
  return element("li", {}, row, chosen && element("div.reasons", {}, why.map((step) => element("p", {}, step))));
}
