// The camera page's loop: keep the camera open and send its frames, through sleep and lost Wi-Fi.

import { Camera } from "./camera.js";
import { Link, Refusal } from "./link.js";
import { BUSY_GAP_MS, Pace } from "./pace.js";
import { keepAwake, showFraming, showLenses, showTrouble } from "./screen.js";

const RETRY_MS = 1000;
const CAMERA_TROUBLE = {
  NotAllowedError: "The browser may not use the camera. Allow it in this site's settings, then reload.",
  NotFoundError: "This device has no camera that the browser can use.",
  NotReadableError: "Another app is using the camera. Close that app.",
};

const video = document.getElementById("video");
const [camera, link, pace] = [new Camera(video), new Link(), new Pace(video)];
const pause = (ms) => new Promise((done) => setTimeout(done, ms));

async function step() {
  if (document.hidden) return;
  if (!camera.running) {
    await camera.open();
    showLenses(await camera.lenses(), (lens) => camera.choose(lens));
  }
  if (!video.videoWidth || !pace.due(performance.now())) return;
  const framing = await link.send(await camera.jpeg());
  showFraming(link.name, framing, video);
  await keepAwake();
}

async function run() {
  for (;;) {
    const began = performance.now();
    try {
      await step();
    } catch (error) {
      const lost = "Cannot reach the laptop. Check the Wi-Fi, and that the game is open. Trying again…";
      showTrouble(error instanceof Refusal ? error.message : (CAMERA_TROUBLE[error.name] ?? lost));
      if (error.final || error.name === "NotAllowedError") return camera.close();
      await pause(RETRY_MS);
    }
    await pause(began + BUSY_GAP_MS - performance.now());
  }
}

// A new code scanned into this tab changes only the part after the #.
addEventListener("hashchange", () => location.reload());
// iOS can leave a stream that looks live, but is frozen, after a sleep.
document.addEventListener("visibilitychange", () => camera.close());
addEventListener("pageshow", (event) => event.persisted && camera.close());

if (navigator.mediaDevices) run();
else showTrouble("This browser cannot use the camera here. Open the link in Safari or Chrome, with its https://.");
