// The rule system's orders, those that wait for the referee, and a private note.

import { button, byId, element, fill, say } from "../shared/dom.js";
import { sendsName } from "./joining.js";
import { openForm } from "./order_form.js";
import { page, toast } from "./page.js";

let decisionsShown = null;

export function setUpOrders() {
  sendsName(byId("late-name-form"));
  byId("note-form").onsubmit = async (event) => {
    event.preventDefault();
    const [note, send] = event.target.elements;
    send.disabled = true;
    if ((await page.act("note", { text: note.value }))?.accepted) {
      note.value = "";
      toast("Sent. Only the referee can read it.");
    }
    send.disabled = false;
  };
}

export function renderOrders() {
  const { game, seat } = page.parts;
  const decided = [...game.decided].reverse();
  byId("late-name-form").hidden = Boolean(seat.name);
  say(byId("waiting"), game.waiting.length ? String(game.waiting.length) : "");
  fill(
    byId("order-list"),
    game.waiting.length > 0 && element("h3", {}, "Waiting for the referee"),
    game.waiting.map((order) => element("p.notice", {}, order)),
    element("h3", {}, "Orders", element("span.muted", {}, seat.approval && "the referee approves each")),
    game.over
      ? element("p.muted", {}, "The game is over, unless the referee chooses Play on.")
      : element("div.chips", {}, game.actions.map((action) => button(action.label, () => openForm(action.name), ".live"))),
  );
  fill(
    byId("decisions"),
    decided.length > 0 && element("h3", {}, "The referee's answers"),
    decided.map(({ order, accepted, lines }) =>
      element(
        `div.reasons${accepted ? "" : ".bad"}`,
        {},
        [order, ...lines].map((line) => element("p", {}, line)),
      ),
    ),
  );
  const shown = JSON.stringify(decided);
  if (decisionsShown && shown !== decisionsShown && decided.length) {
    const [{ order, accepted, lines }] = decided;
    toast(accepted ? `Approved. ${lines[0]}` : `${order}. ${lines[0]}`, accepted ? "" : "bad");
  }
  decisionsShown = shown;
}
