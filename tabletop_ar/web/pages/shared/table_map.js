// The map: a canvas, and the part of the table that it shows.

import { Drawing, screenFromTable } from "./painter.js";

const MARGIN = 8;
const MOST_SCALE = 120;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class TableMap {
  /** `settled()` is called when `asked` has changed. Fitting leaves `footroom` pixels free at the bottom. */
  constructor(canvas, settled, { footroom = 0, dark = () => darkScheme.matches, ink = () => 1.1 } = {}) {
    Object.assign(this, { canvas, settled, footroom, dark, ink });
    /** The viewport for the server to draw. It stays as it is during a gesture. */
    this.asked = null;
    this.viewport = null;
    this.fitted = true;
    this.targets = [];
    this.groups = [];
    /** Places in inches to mark at once, without waiting for the server. */
    this.pins = [];
    new ResizeObserver(() => this.resize()).observe(canvas);
    darkScheme.addEventListener("change", () => this.settle());
  }

  /** Take the table's size. The first call also says which edge is at the bottom. */
  setTable(table, turns) {
    if (String(table) === String(this.table)) return;
    this.table = table;
    this.viewport = { ...this.size(), turns: this.viewport?.turns ?? turns };
    this.fit();
  }

  show(map) {
    this.drawing = new Drawing(map);
    Object.assign(this, { targets: map.targets, groups: map.groups });
    this.repaint();
  }

  showPicture(picture) {
    this.picture?.close();
    this.picture = picture;
    this.repaint();
  }

  fit() {
    Object.assign(this.viewport, { centre: this.table.map((length) => length / 2), scale: this.fitScale() });
    this.moveBy(0, -this.footroom / 2);
    this.fitted = true;
    this.settle();
  }

  turn() {
    this.viewport.turns = (this.viewport.turns + 1) % 4;
    this.fit();
  }

  /** Pan by some pixels, after zooming by a factor about a pixel. */
  moveBy(across, down, factor = 1, about = [0, 0]) {
    const { viewport } = this;
    const held = this.inches(about);
    viewport.scale = clamp(viewport.scale * factor, this.fitScale() * 0.7, MOST_SCALE);
    const now = this.inches([about[0] + across, about[1] + down]);
    viewport.centre = viewport.centre.map((at, axis) => clamp(at + held[axis] - now[axis], -12, this.table[axis] + 12));
    this.fitted = false;
    this.repaint();
  }

  /** Pan just enough to have a place well inside the map. */
  bringIntoView(place) {
    const [x, y] = this.pixel(place);
    const { width, height } = this.viewport;
    const [across, down] = [clamp(x, 30, width - 30) - x, clamp(y, 30, height - 30 - this.footroom) - y];
    if (this.fitted || !(across || down)) return;
    this.moveBy(width / 2 - x, (height - this.footroom) / 2 - y);
    this.settle();
  }

  /** Have the server draw for the viewport as it now is. */
  settle() {
    if (!this.viewport) return;
    this.asked = { ...this.viewport, ink: this.ink(this.viewport.scale), dark: this.dark() };
    this.repaint();
    this.settled();
  }

  pixel([x, y]) {
    const point = screenFromTable(this.viewport).transformPoint({ x, y });
    return [point.x, point.y];
  }

  inches([x, y]) {
    const point = screenFromTable(this.viewport).inverse().transformPoint({ x, y });
    return [point.x, point.y];
  }

  /** The id of the unit nearest to a pixel, if a finger there could have meant it. */
  unitAt(pixel, reach = 20, among = null) {
    const [x, y] = this.inches(pixel);
    let [nearest, least] = [null, Infinity];
    for (const [id, ux, uy, radius] of this.targets) {
      const apart = Math.hypot(ux - x, uy - y);
      if ((apart - radius) * this.viewport.scale < reach && apart < least && (!among || among.includes(id))) {
        [nearest, least] = [id, apart];
      }
    }
    return nearest;
  }

  /** The ids that a tap means: a crowded detachment as a whole, or if that is `chosen` already, one model. */
  unitsAt(pixel, chosen = []) {
    const labelled = this.drawing?.unitsLabelledAt(pixel, this.viewport);
    const unit = this.unitAt(pixel, labelled ? 4 : 20);
    if (!unit) return labelled ?? [];
    const group = this.groups.find((ids) => ids.includes(unit));
    return group && !chosen.some((id) => group.includes(id)) ? group : [unit];
  }

  placeOf(id) {
    return this.targets.find((target) => target[0] === id)?.slice(1, 3);
  }

  repaint() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      if (this.viewport?.scale) this.paint();
    });
  }

  paint() {
    const { canvas, viewport } = this;
    const density = Math.min(devicePixelRatio, 2.5);
    const [width, height] = [viewport.width, viewport.height].map((length) => Math.round(length * density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.setTransform(density, 0, 0, density, 0, 0);
    context.clearRect(0, 0, viewport.width, viewport.height);
    if (this.picture) {
      const { a, b, c, d, e, f } = screenFromTable(viewport).translate(0, this.table[1]).scale(1, -1);
      context.save();
      context.transform(a, b, c, d, e, f);
      context.drawImage(this.picture, 0, 0, ...this.table);
      context.restore();
    }
    this.drawing?.paint(context, viewport);
    Object.assign(context, { strokeStyle: "#e69f00", fillStyle: "#e69f0044", lineWidth: 2.5 });
    for (const pin of this.pins) {
      context.beginPath();
      context.arc(...this.pixel(pin), 13, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
    }
  }

  size() {
    return { width: clamp(this.canvas.clientWidth, 40, 4000), height: clamp(this.canvas.clientHeight, 40, 4000) };
  }

  fitScale() {
    const { width, height, turns } = this.viewport;
    const [across, down] = turns % 2 ? [...this.table].reverse() : this.table;
    return clamp(Math.min((width - 2 * MARGIN) / across, (height - 2 * MARGIN - this.footroom) / down), 0.1, MOST_SCALE);
  }

  /** A map that is zoomed keeps its top left corner, so that nothing jumps when a panel opens. */
  resize() {
    if (!this.viewport) return;
    const [before, size] = [{ ...this.viewport }, this.size()];
    Object.assign(this.viewport, size);
    if (this.fitted) {
      this.fit();
    } else {
      this.moveBy((before.width - size.width) / 2, (before.height - size.height) / 2);
      this.settle();
    }
    this.paint();
  }
}
