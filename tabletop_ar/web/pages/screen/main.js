// The public screen: the map, the turn, the score and the news that every side knows.

import { pause, post } from "../shared/api.js";
import { byId, element, fill, say } from "../shared/dom.js";
import { standingLine } from "../shared/standing.js";
import { TableMap } from "../shared/table_map.js";
import { Watcher } from "../shared/watcher.js";

const PICTURE_GAP_MS = 200;
const isStream = location.search === "?stream";
let problem = "";

function received(names) {
  const { game, map, news, standing } = watcher.parts;
  say(byId("refused"), "");
  byId("screen").hidden = false;
  if (names.has("game")) {
    document.title = game.name;
    say(byId("name"), game.clock && game.name);
    say(byId("clock"), game.clock || game.name);
    table.setTable(game.table, 0);
  }
  if (names.has("map")) table.show(map);
  if (names.has("standing")) fill(byId("standing"), standing.map(standingLine));
  if (names.has("news")) {
    const latest = news.filter((item) => item.kind === "news" || (item.kind === "routine" && !isStream)).slice(0, isStream ? 2 : 12);
    fill(byId("news"), latest.map((item) => element("p", {}, item.text)));
  }
}

async function followPicture() {
  for (;;) {
    const gap = pause(PICTURE_GAP_MS);
    try {
      const response = watcher.parts.game?.picture && !document.hidden && (await fetch("/api/picture"));
      if (response?.ok) table.showPicture(await createImageBitmap(await response.blob()));
      else if (table.picture && !document.hidden) table.showPicture(null);
    } catch {
      await pause(1000);
    }
    await gap;
  }
}

document.documentElement.classList.toggle("stream", isStream);
window.addEventListener("hashchange", () => location.reload());
if (location.hash) {
  // OBS opens the same link each time, by when it has been used and the cookie holds the seat.
  await post("/api/join", { token: location.hash.slice(1) }).catch((error) => (problem = error.status && error.message));
  history.replaceState(null, "", location.pathname + location.search);
}

const table = new TableMap(byId("map"), () => watcher.refresh(), {
  dark: () => true,
  ink: () => Math.min(Math.max(byId("map").clientWidth / 950, 0.7), 4),
});
const watcher = new Watcher({
  question: () => ({ public: true, viewport: table.asked }),
  received,
  stale: (words) => {
    say(byId("stale"), words);
    document.body.classList.toggle("stale", Boolean(words));
  },
  refused: (refusal) => {
    byId("screen").hidden = true;
    say(byId("refused"), problem || refusal.message);
  },
});
watcher.start();
followPicture();
