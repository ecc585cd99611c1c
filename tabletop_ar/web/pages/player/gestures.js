// Fingers and the mouse on the map: tap, drag, pan, pinch and wheel.

const SLOP = 8;
const WHEEL_REST_MS = 120;

/**
 * `tapped(pixel)` follows a tap. `grabbed(pixel)` is asked when one finger goes down: it may return a
 * function, which is then given each pixel that the finger is dragged to, in place of panning.
 */
export function followGestures(map, { tapped, grabbed }) {
  const { canvas } = map;
  const fingers = new Map();
  let [start, moved, drag, wheelRest] = [null, false, null, 0];

  const pixelOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const spread = () => {
    const [one, other = one] = fingers.values();
    const middle = [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
    return { middle, apart: Math.hypot(one[0] - other[0], one[1] - other[1]) || 1 };
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (!map.viewport) return;
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, pixelOf(event));
    start = pixelOf(event);
    moved = fingers.size > 1;
    drag = moved ? null : grabbed(start);
  });

  canvas.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const pixel = pixelOf(event);
    moved ||= Math.hypot(pixel[0] - start[0], pixel[1] - start[1]) > SLOP;
    if (!moved) return;
    const before = spread();
    fingers.set(event.pointerId, pixel);
    const { middle, apart } = spread();
    if (drag) drag(pixel);
    else map.moveBy(middle[0] - before.middle[0], middle[1] - before.middle[1], apart / before.apart, before.middle);
  });

  for (const name of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(name, (event) => {
      if (fingers.delete(event.pointerId) && !fingers.size && moved) map.settle();
    });
  }
  // Or Chrome takes a quick drag for a fling, and swallows the next tap to stop it.
  canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  // Not on pointerup: the click that follows would land on whatever the tap had put under the finger.
  canvas.addEventListener("click", () => {
    if (start && !moved) tapped(start);
  });

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      if (!map.viewport) return;
      map.moveBy(0, 0, Math.exp(-event.deltaY / 400), pixelOf(event));
      clearTimeout(wheelRest);
      wheelRest = setTimeout(() => map.settle(), WHEEL_REST_MS);
    },
    { passive: false },
  );
}
