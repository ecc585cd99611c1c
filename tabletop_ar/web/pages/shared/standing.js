// The scoreboard.

import { colourDot, element } from "./dom.js";

/** One line: the result, a side's score or an objective. */
export function standingLine({ kind, name, note, figure, colour }) {
  const words = element("span.words", {}, name, note && element("small", {}, note));
  return element(`p.${kind}`, {}, kind !== "result" && colourDot(colour), words, figure && element("b", {}, figure));
}
