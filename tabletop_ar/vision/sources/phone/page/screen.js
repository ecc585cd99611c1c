// What the phone shows: its status, the table's outline and anchors, and the black screen that keeps it cool.

const DARK_AFTER_MS = 30000;
const element = (id) => document.getElementById(id);

let touchedAt = performance.now();
let wakeLock = null;

addEventListener("pointerdown", () => (touchedAt = performance.now()));
element("darken").onclick = () => (element("dark").hidden = false);
element("dark").onclick = () => (element("dark").hidden = true);

/** Show something that needs a person, lighting the screen for it. */
export function showTrouble(text) {
  showStatus(text, false);
  element("dark").hidden = true;
  touchedAt = performance.now();
}

export function showFraming(name, framing, video) {
  element("name").textContent = name;
  showStatus(framing.advice, framing.ready);
  const awake = wakeLock && !wakeLock.released ? "" : " Set the phone's screen never to lock.";
  element("details").textContent = `Sending ${video.videoWidth} × ${video.videoHeight}. Keep it on its charger.${awake}`;
  element("anchors").replaceChildren(...framing.anchors.map(anchorChip));
  if (!framing.ready && element("dark").hidden) touchedAt = performance.now();
  if (performance.now() - touchedAt > DARK_AFTER_MS) element("dark").hidden = false;
  if (element("dark").hidden) draw(framing, video);
}

export function showLenses(lenses, choose) {
  const menu = element("lens");
  menu.replaceChildren(...lenses.map((lens) => new Option(lens.name, lens.id, false, lens.inUse)));
  menu.hidden = lenses.length < 2;
  menu.onchange = () => choose(menu.value);
}

/** The browser drops the lock whenever the page is hidden, so this is called again and again. */
export async function keepAwake() {
  if (!wakeLock || wakeLock.released) wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

function showStatus(text, good) {
  Object.assign(element("status"), { textContent: text, className: good ? "good" : "bad" });
}

function anchorChip({ tag, at }) {
  const chip = document.createElement("li");
  return Object.assign(chip, { textContent: `${at ? "✓" : "?"} ${tag}`, className: at ? "found" : "" });
}

function draw(framing, video) {
  const [width, height] = [960, Math.round((960 * video.videoHeight) / video.videoWidth)];
  const pen = Object.assign(element("framing"), { width, height }).getContext("2d");
  Object.assign(pen, { lineWidth: 5, strokeStyle: "#56b4e9" });
  framing.outline.forEach(([u, v]) => pen.lineTo(u * width, v * height));
  pen.closePath();
  pen.stroke();
  pen.strokeStyle = "#6fd6b3";
  for (const { at } of framing.anchors.filter((anchor) => anchor.at)) {
    pen.beginPath();
    pen.arc(at[0] * width, at[1] * height, 22, 0, 2 * Math.PI);
    pen.stroke();
  }
}
