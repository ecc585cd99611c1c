// Using a link, giving a name, and waiting to be admitted.

import { Refusal, pause, post } from "../shared/api.js";
import { byId, say } from "../shared/dom.js";
import { toast } from "./page.js";

/** Use the link in the address, if there is one. Returns why it failed, or "". */
export async function useLink() {
  const token = location.hash.slice(1);
  // The public screen's page uses its own link.
  if (location.search === "?stream") return leaveFor(`screen.html?stream${location.hash}`);
  while (token) {
    try {
      const { side } = await post("/api/join", { token });
      if (side === null) return leaveFor("screen.html");
      break;
    } catch (error) {
      if (error instanceof Refusal) return forgetLink(error.status === 409 ? "" : error.message);
      showGate("No answer", "Check that this phone is on the same Wi-Fi as the referee's computer.");
      await pause(1500);
    }
  }
  return forgetLink("");
}

/** Cover the page with a message, or with none uncover it. */
export function showGate(title = "", words = "", asksName = false) {
  byId("gate").hidden = !title;
  byId("game").hidden = Boolean(title);
  say(byId("gate-title"), title);
  say(byId("gate-words"), words);
  byId("name-form").hidden = !asksName;
}

/** Cover the page until the referee has admitted this seat. */
export function showSeat({ side, name, admitted }) {
  if (admitted) showGate();
  else if (name) showGate(`${name}, for ${side}`, "Waiting for the referee to admit you…");
  else showGate(`Join as ${side}`, "Give your name, so that the referee knows whom to admit.", true);
}

/** Have a form with one input send the player's name. */
export function sendsName(form) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      await post("/api/name", { name: form.querySelector("input").value.trim() });
    } catch (error) {
      toast(error instanceof Refusal ? error.message : "No answer came. Check the Wi-Fi, and try again.", "bad");
    }
  };
}

function forgetLink(problem) {
  history.replaceState(null, "", "/");
  return problem;
}

function leaveFor(address) {
  location.replace(address);
  return new Promise(() => {});
}
