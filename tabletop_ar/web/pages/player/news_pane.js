// What this side has been told, and how much of it is unread.

import { byId, element, fill, say, toggle } from "../shared/dom.js";
import { page, remembered, toast } from "./page.js";

let showsMoves = false;
let announced = null;

const newsAfter = (number) => page.parts.news.filter((item) => item.kind === "news" && item.number > number);

export function renderNews() {
  const { news, game } = page.parts;
  const items = news.filter((item) => showsMoves || item.kind !== "routine");
  const withContents = items.filter((item, n) => item.kind !== "heading" || items[n + 1]?.kind.match(/news|routine/));
  const switchMoves = () => {
    showsMoves = !showsMoves;
    renderNews();
  };
  fill(
    byId("news"),
    game.notices.map((notice) => element("p.notice", {}, notice)),
    withContents.map(({ kind, text }) => element(kind === "heading" ? "h3" : `p.${kind}`, {}, text)),
    !withContents.length && element("p.muted", {}, "Nothing has happened yet."),
    element("div.chips", {}, toggle("Show moves", showsMoves, switchMoves)),
    game.briefing.some(Boolean) && element("h3", {}, "Briefing"),
    game.briefing.filter(Boolean).map((text) => element("p.news", {}, text)),
  );
}

/** Count what is unread, and say the newest line in passing. */
export function announceNews() {
  const latest = Math.max(0, ...page.parts.news.map((item) => item.number));
  const [newest] = announced === null ? [] : newsAfter(announced);
  if (newest && page.pane !== "news") toast(newest.text);
  announced = latest;
  const read = remembered("read") ?? Infinity;
  if (page.pane === "news" || read > latest) remembered("read", latest);
  const unread = newsAfter(remembered("read") ?? latest).length;
  say(byId("unread"), unread ? String(Math.min(unread, 99)) : "");
}
