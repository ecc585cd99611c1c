// What a tap or a drag on the map does, and the bar of tools along the map's foot.

import { button, byId, element, fill, iconButton, say, toggle } from "../shared/dom.js";
import { page, remembered } from "./page.js";

const RING_CHOICES = { in: [6, 12, 18, 24], cm: [15, 30, 45, 60] };
const TURN_STEP = 15;
const GRIP = 26;
const rounded = (place) => place.map((inches) => Math.round(inches * 100) / 100);
let barShown = "";

export function tapped(pixel) {
  const { map, attention } = page;
  const place = rounded(map.inches(pixel));
  if (page.form) page.form.take(pixel, place);
  else if (page.tool === "ruler") measureTo(map.unitAt(pixel, 10) ?? place);
  else if (page.tool === "place" || attention.trial) tryAt(place);
  else page.select(map.unitsAt(pixel, attention.selected));
}

/** What dragging from a pixel does: move an end of the ruler or the selected units, or else nothing. */
export function grabbed(pixel) {
  const { map, attention } = page;
  if (page.form) return null;
  if (page.tool === "ruler") {
    const end = attention.ruler.findIndex((held) => isNear(pixel, Array.isArray(held) ? held : map.placeOf(held)));
    const dragEnd = (to) => attention.ruler.map((held, n) => (n === end ? rounded(map.inches(to)) : held));
    return end < 0 ? null : (to) => page.attend({ ruler: dragEnd(to) });
  }
  const { units, middle, movable, mayTry } = page.parts.selection;
  const from = attention.trial?.to ?? middle;
  if (!from || !(movable || mayTry) || String(units) !== String(attention.selected)) return null;
  if (!isNear(pixel, from) && !map.unitAt(pixel, GRIP / 2, units)) return null;
  const held = map.inches(pixel);
  return (to) => tryAt(rounded(map.inches(to).map((at, axis) => from[axis] + at - held[axis])));
}

/** Have the next tap on the map say where the selected units go. */
export function startPlacing() {
  page.tool = "place";
  page.attend({ ruler: [] });
}

export function renderTools() {
  const { attention, tool, form, parts } = page;
  const { game, selection } = parts;
  const trying = Boolean(attention.trial) || tool === "place";
  say(byId("hint"), form ? form.hint() : hint(selection, trying));
  byId("hint").className = trying && attention.trial ? "warning" : "";
  const wanted = JSON.stringify([tool, trying, !attention.trial, selection.movable, game.mayMeasure, game.mayPlan]);
  if (wanted === barShown) return;
  barShown = wanted;
  byId("tools").className = trying || tool === "rings" ? "bar" : "";
  fill(byId("tools"), trying ? trialBar(selection) : tool === "rings" ? ringsBar(game) : toolButtons(game));
}

function hint(selection, trying) {
  const { tool, attention } = page;
  if (tool === "ruler") return selection.ruler || (attention.ruler.length ? "Tap the other end" : "Tap a unit or a place");
  if (tool === "rings") return attention.selected.length ? selection.ringsProblem : "Tap a unit for its rings";
  if (trying) return attention.trial ? selection.warnings.join(" ") : "Tap the place";
  return "";
}

function toolButtons(game) {
  const { map, tool } = page;
  const turn = () => {
    map.turn();
    remembered("edge", map.viewport.turns);
  };
  return [
    game.mayMeasure && iconButton("ruler", "Ruler", () => useTool(tool ? "" : "ruler"), tool === "ruler"),
    game.mayPlan && iconButton("rings", "Range rings", () => useTool("rings")),
    element("span.spacer"),
    iconButton("turn", "Look from the next edge", turn),
    iconButton("fit", "Whole table", () => map.fit()),
  ];
}

function useTool(tool) {
  page.tool = tool;
  page.attend({ ruler: tool === "ruler" ? page.attention.selected.slice(0, 1) : [] });
}

function measureTo(end) {
  const { ruler, selected } = page.attention;
  const keepsStart = ruler.length === 1 || (ruler.length === 2 && ruler[0] === selected[0]);
  page.attend({ ruler: keepsStart ? [ruler[0], end] : [end] });
}

function ringsBar(game) {
  const input = element("input", { value: page.attention.rings, maxLength: 60, placeholder: game.unit });
  input.setAttribute("aria-label", `Ranges in ${game.unit}`);
  const typed = () => input.value.split(" ").filter(Boolean);
  const chips = RING_CHOICES[game.unit].map(String).map((range) =>
    toggle(range, typed().includes(range), () => {
      const others = typed().filter((each) => each !== range);
      input.value = (typed().includes(range) ? others : [...others, range]).join(" ");
      input.oninput();
    }),
  );
  input.oninput = () => {
    chips.forEach((chip) => chip.setAttribute("aria-pressed", typed().includes(chip.textContent)));
    page.attend({ rings: input.value });
  };
  return [chips, input, iconButton("tick", "Done", () => useTool(""))];
}

function trialBar(selection) {
  const turnBy = (degrees) => () => tryAt(page.attention.trial?.to ?? selection.middle, degrees);
  const canTurn = page.attention.trial || selection.middle;
  return [
    canTurn && iconButton("left", "Turn left", turnBy(TURN_STEP)),
    canTurn && iconButton("right", "Turn right", turnBy(-TURN_STEP)),
    element("span.spacer"),
    button(selection.movable ? "Cancel" : "Done", endTrial),
    selection.movable && page.attention.trial && button("Move here", move, ".primary.live"),
  ];
}

function tryAt(to, turnBy = 0) {
  const turn = ((page.attention.trial?.turn ?? 0) + turnBy) % 360;
  page.map.pins = [to];
  page.map.repaint();
  page.attend({ trial: { to, turn }, pair: null });
}

function endTrial() {
  page.tool = "";
  page.map.pins = [];
  page.attend({ trial: null });
}

async function move({ currentTarget }) {
  currentTarget.disabled = true;
  await page.watcher.current();
  const { move: values } = page.parts.selection;
  if (values && (await page.order("move", values))) endTrial();
  currentTarget.disabled = false;
}

function isNear(pixel, place) {
  return Boolean(place) && Math.hypot(...page.map.pixel(place).map((at, axis) => at - pixel[axis])) < GRIP;
}
