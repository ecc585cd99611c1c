// The order of battle.

import { button, byId, colourDot, element, fill, icon } from "../shared/dom.js";
import { standingLine } from "../shared/standing.js";
import { page } from "./page.js";

const opened = new Set();

export function renderForces() {
  const standing = page.parts.standing.filter(({ kind, figure }) => kind !== "side" || figure);
  fill(
    byId("forces"),
    standing.length > 0 && element("div.standing", {}, standing.map(standingLine)),
    page.parts.forces.map(({ heading, note, colour, lines }) => [
      element("h3", {}, colour && colourDot(colour), heading, element("span.muted", {}, note)),
      list(lines, heading),
    ]),
  );
}

function list(lines, path) {
  return element("ul.rows", {}, lines.map((line) => row(line, `${path}/${line.name}`)));
}

function row({ name, note, units, parts }, path) {
  const words = [element("span.name", {}, name), element("span.muted", {}, note)];
  const main = units.length ? button(words, () => choose(units), ".row") : element("div.row", {}, words);
  if (!parts.length) return element("li", {}, main);
  const open = opened.has(path);
  const unfold = () => {
    opened[open ? "delete" : "add"](path);
    renderForces();
  };
  const arrow = button(icon("open"), unfold, ".icon.unfold");
  arrow.setAttribute("aria-label", `Parts of ${name}`);
  arrow.setAttribute("aria-expanded", open);
  return element("li", {}, element("div.formation", {}, main, arrow), open && list(parts, path));
}

function choose(units) {
  page.select(units);
  const place = units.map((id) => page.map.placeOf(id)).find(Boolean);
  if (place) page.map.bringIntoView(place);
}
