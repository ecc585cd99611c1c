// Paints the paths and texts that the server has drawn. See map_json.py for their form.

const STEPS_A_PIXEL = 4;
const LABEL_REACH = 6;
const FONT = "system-ui, sans-serif";

/** The matrix from table inches to a viewport's pixels. */
export function screenFromTable({ width, height, centre, scale, turns }) {
  return new DOMMatrix()
    .translate(width / 2, height / 2)
    .rotate(90 * turns)
    .scale(scale, -scale)
    .translate(-centre[0], -centre[1]);
}

/** A map as the server drew it for one viewport. It can be painted in another while the next is on its way. */
export class Drawing {
  constructor({ viewport, styles, paths, points, texts }) {
    this.viewport = viewport;
    this.texts = texts;
    let [index, x, y] = [0, 0, 0];
    this.paths = paths.map(([style, ...rings]) => {
      const path = new Path2D();
      for (const count of rings) {
        for (let n = 0; n < count; n++) {
          x += points[index++] / STEPS_A_PIXEL;
          y += points[index++] / STEPS_A_PIXEL;
          path[n ? "lineTo" : "moveTo"](x, y);
        }
        if (styles[style].closed) path.closePath();
      }
      return { path, ...styles[style] };
    });
  }

  /** The ids of the units that the label at a pixel names, if there is one. */
  unitsLabelledAt([x, y], viewport) {
    const back = screenFromTable(this.viewport).multiply(screenFromTable(viewport).inverse());
    const at = back.transformPoint({ x, y });
    const isHit = ([, left, top, width, height]) =>
      at.x >= left && at.x <= left + width && at.y >= top - LABEL_REACH && at.y <= top + height + LABEL_REACH;
    return this.texts.find((text) => text.at(-1).length && isHit(text))?.at(-1);
  }

  paint(context, viewport) {
    const shift = screenFromTable(viewport).multiply(screenFromTable(this.viewport).inverse());
    const zoom = viewport.scale / this.viewport.scale;
    context.save();
    context.transform(shift.a, shift.b, shift.c, shift.d, shift.e, shift.f);
    context.lineJoin = "round";
    for (const { path, closed, fill, stroke, width, dashes } of this.paths) {
      if (fill && closed) {
        context.fillStyle = fill;
        context.fill(path, "evenodd");
      }
      if (stroke) {
        Object.assign(context, { strokeStyle: stroke, lineWidth: width / zoom });
        context.setLineDash(dashes.map((length) => length / zoom));
        context.stroke(path);
      }
    }
    context.restore();
    for (const text of this.texts) paintText(context, shift, text);
  }
}

function paintText(context, shift, [words, left, top, width, height, size, bold, colour, background]) {
  const { x, y } = shift.transformPoint({ x: left + width / 2, y: top + height / 2 });
  Object.assign(context, { font: `${bold ? 700 : 500} ${size}px ${FONT}`, textAlign: "center", textBaseline: "middle" });
  // The box was measured in the server's font, which may be wider or narrower than this one.
  const padding = 0.7 * size;
  const wide = Math.min(context.measureText(words).width, width - padding / 2);
  if (background) {
    const plate = Math.min(wide + padding, width);
    context.fillStyle = background;
    context.beginPath();
    context[context.roundRect ? "roundRect" : "rect"](x - plate / 2, y - height / 2, plate, height, size / 3);
    context.fill();
  }
  context.fillStyle = colour;
  context.fillText(words, x, y + size * 0.05, wide);
}
