// Decides when to send a frame: often while something moves, and seldom while the table is still.

const [WIDTH, HEIGHT] = [128, 72];
const CHANGED_LEVELS = 24;
const CHANGED_CELLS = 6;
// The tracker needs a few frames after a hand has left, to see that the table has come to rest.
const BUSY_AFTER_MS = 1200;
export const BUSY_GAP_MS = 100;
export const STILL_GAP_MS = 500;

export class Pace {
  constructor(video) {
    this.video = video;
    const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
    this.context = canvas.getContext("2d", { willReadFrequently: true });
    this.movedAt = this.sentAt = -Infinity;
  }

  /** Look at the picture, and say whether a frame should go now. */
  due(now) {
    this.context.drawImage(this.video, 0, 0, WIDTH, HEIGHT);
    const pixels = this.context.getImageData(0, 0, WIDTH, HEIGHT).data;
    if (!this.before || changedCells(this.before, pixels) >= CHANGED_CELLS) this.movedAt = now;
    this.before = pixels;
    const due = now - this.movedAt < BUSY_AFTER_MS || now - this.sentAt > STILL_GAP_MS - BUSY_GAP_MS / 2;
    if (due) this.sentAt = now;
    return due;
  }
}

function changedCells(before, after) {
  let count = 0;
  for (let at = 0; at < after.length; at += 4) {
    const [red, green] = [after[at] - before[at], after[at + 1] - before[at + 1]];
    if (Math.max(Math.abs(red), Math.abs(green)) > CHANGED_LEVELS) count++;
  }
  return count;
}
