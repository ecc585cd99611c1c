// What the player's page has in hand, shared by its panes: the server's parts, the selection and the map.

import { Refusal, post } from "../shared/api.js";
import { byId, say } from "../shared/dom.js";

const TOAST_MS = 4500;
let toastTimer = 0;

export const page = {
  /** Set by main.js. */
  watcher: null,
  map: null,
  render: null,
  attention: { selected: [], pair: null, trial: null, ruler: [], rings: "" },
  /** The pane beside the map: "unit", "forces", "news", "orders", "form", or "map" for none. */
  pane: "forces",
  /** The pane to go back to from a unit's card. */
  lastTab: "forces",
  /** "ruler", "rings", "place" or "". */
  tool: "",
  /** The open order form, which takes taps on the map. */
  form: null,

  get parts() {
    return this.watcher.parts;
  },

  /** Change what is selected, measured or tried, and have the server answer. */
  attend(changes) {
    Object.assign(this.attention, changes);
    this.watcher.refresh();
    this.render();
  },

  select(units) {
    if (this.tool === "place" || (this.tool === "rings" && !units.length)) this.tool = "";
    this.attend({ selected: units, pair: null, trial: null });
    if (units.length) this.open("unit");
    else if (this.pane === "unit") this.open(this.lastTab);
  },

  open(pane) {
    if (!["unit", "form"].includes(pane)) this.lastTab = pane;
    if (pane !== "form") this.form = null;
    this.pane = pane;
    this.map.pins = [];
    this.map.repaint();
    this.render();
  },

  /** Give an order. Returns the server's answer, or null after saying why there is none. */
  async act(action, values) {
    try {
      return await post("/api/act", { action, arguments: values });
    } catch (error) {
      toast(error instanceof Refusal ? error.message : "No answer came. Look in News before you try again.", "bad");
      return null;
    }
  },

  /** Give an order that needs no more than a passing word. Returns whether it was accepted. */
  async order(action, values) {
    const answer = await this.act(action, values);
    if (answer) toast(answer.summary || "Done.", answer.accepted ? "" : "bad");
    return Boolean(answer?.accepted);
  },
};

/** Show a passing message over the map. */
export function toast(words, tone = "") {
  const box = byId("toast");
  box.className = tone;
  say(box, words);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => say(box, ""), TOAST_MS + 25 * words.length);
}

/** What this browser remembers of a game and side. Private browsing may refuse, and then it forgets. */
export function remembered(name, value = undefined) {
  const { game } = page.parts;
  const key = JSON.stringify([game.name, game.side, name]);
  try {
    if (value !== undefined) localStorage.setItem(key, JSON.stringify(value));
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}
