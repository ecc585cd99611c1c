// The player's page: joins, keeps watch, and shows each part as it arrives.

import { button, byId, element, fill, icon, say } from "../shared/dom.js";
import { TableMap } from "../shared/table_map.js";
import { Watcher } from "../shared/watcher.js";
import { renderForces } from "./forces_pane.js";
import { followGestures } from "./gestures.js";
import { sendsName, showGate, showSeat, useLink } from "./joining.js";
import { grabbed, renderTools, tapped } from "./map_tools.js";
import { announceNews, renderNews } from "./news_pane.js";
import { renderOrders, setUpOrders } from "./orders_pane.js";
import { page, remembered, toast } from "./page.js";
import { renderUnit } from "./unit_pane.js";

const PANES = ["unit", "forces", "news", "orders", "form"];
const TOOLS_HEIGHT = 52;
let placing = false;

function received(names) {
  const { seat, game, map, selection } = page.parts;
  const changed = (...some) => some.some((name) => names.has(name));
  if (changed("seat")) showSeat(seat);
  if (!game) return;
  if (changed("game")) renderGame(game);
  if (changed("map")) page.map.show(map);
  if (changed("forces", "standing")) renderForces();
  if (changed("news", "game")) renderNews();
  if (changed("selection", "game")) renderUnit();
  announceNews();
  if (changed("seat", "game")) renderOrders();
  if (!page.form && page.watcher.isCurrent) {
    page.map.pins = [];
    // What was selected has been lost from sight, or destroyed.
    if (page.attention.selected.length && !selection.units.length) page.select([]);
  }
  if (changed("game", "seat") && !game.mayMeasure && ["ruler", "rings"].includes(page.tool)) {
    page.tool = "";
    page.attend({ ruler: [] });
  }
  render();
}

function renderGame(game) {
  document.title = `${game.side} · ${game.name}`;
  byId("flag").style.background = game.colour;
  say(byId("side"), game.side);
  say(byId("clock"), game.clock || game.name);
  byId("ready").hidden = game.over;
  byId("ready").setAttribute("aria-pressed", game.ready);
  fill(byId("ready"), game.ready && icon("tick"), "Ready");
  renderPlacement(game.placements);
  page.map.setTable(game.table, remembered("edge") ?? game.edge);
}

/** Where to put the model of an ambush that has been spotted: one at a time. */
function renderPlacement([first, ...more]) {
  byId("placement").hidden = !first;
  if (first && !placing) {
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
    if (innerHeight > innerWidth && !page.form && !document.activeElement.form) page.open("map");
  }
  placing = Boolean(first);
  if (!first) return;
  const title = first.title + (more.length ? `, and ${more.length} more` : "");
  fill(
    byId("placement"),
    element("div", {}, element("strong", {}, title), element("p", {}, first.text)),
    button("It is down", () => page.order("reveal", { unit: first.unit }), ".live"),
  );
}

function render() {
  if (!page.parts.game) return;
  byId("sheet").hidden = page.pane === "map";
  for (const pane of PANES) byId(pane).hidden = pane !== page.pane;
  for (const tab of byId("tabs").children) tab.setAttribute("aria-pressed", tab.value === page.pane);
  renderTools();
  announceNews();
}

function stale(words) {
  say(byId("stale"), words);
  document.body.classList.toggle("stale", Boolean(words));
}

window.addEventListener("hashchange", () => location.reload());
sendsName(byId("name-form"));
const problem = await useLink();

page.render = render;
page.map = new TableMap(byId("map"), () => page.watcher.refresh(), {
  footroom: TOOLS_HEIGHT,
  // The whole table on a phone needs small labels, or they would hide it.
  ink: (scale) => (scale < 7 ? 0.85 : Math.min(innerWidth, innerHeight) > 600 ? 1.1 : 1),
});
page.watcher = new Watcher({
  question: () => ({ viewport: page.map.asked, attention: page.attention }),
  received,
  stale,
  refused: (refusal) => showGate("Not in the game", problem || refusal.message),
});
followGestures(page.map, { tapped, grabbed });
setUpOrders();
for (const tab of byId("tabs").children) {
  tab.prepend(icon(tab.value));
  tab.onclick = () => page.open(tab.value === page.pane ? "map" : tab.value);
}
byId("ready").onclick = () => page.order("ready", { on: !page.parts.game.ready });
byId("toast").onclick = () => say(byId("toast"), "");
page.watcher.start();
if (problem) page.watcher.current().then(() => toast(problem, "bad"));
