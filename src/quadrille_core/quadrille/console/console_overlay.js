// What pointing draws over the view: the gesture, the cursor's coordinates and the scale.

const LONGEST_SCALE = 110; // px
const GESTURE_COLOUR = "#2f6fde", MARK_RADIUS = 0.3; // m

class FloorOverlay {
  /** @param {View} view */
  constructor(view) {
    Object.assign(this, { view, canvas: make("canvas", "gesture") });
    view.element.append(this.canvas);
  }

  /** @param {?FloorPoint} point */
  showCursor(point) {
    setText(byId("cursor"), point ? `x ${point[0].toFixed(2)}  y ${point[1].toFixed(2)}` : "");
  }

  /** @param {?Gesture} gesture */
  draw(gesture) {
    this.showScale();
    this.canvas.hidden = !gesture;
    if (!gesture) return;
    const { context } = pen(this.canvas), camera = this.view.matrix();
    Object.assign(context, { strokeStyle: GESTURE_COLOUR, fillStyle: `${GESTURE_COLOUR}33`, lineWidth: 2.5, lineJoin: "round" });
    for (const corners of this.outlines(gesture)) {
      context.beginPath();
      for (const [x, y] of corners) context.lineTo(...this.view.onScreen(camera, [x, y, 0]));
      context.closePath();
      context.fill();
      context.stroke();
    }
  }

  /** @param {Gesture} gesture @returns {number[][][]} */
  outlines({ tool, from, to }) {
    if (tool === "zone") return to ? [[from, [to[0], from[1]], to, [from[0], to[1]]]] : [];
    if (!to) return [circle(from, MARK_RADIUS)];
    const back = bearingOf(to, from), barb = (turn) => [to[0] + MARK_RADIUS * Math.cos(back + turn), to[1] + MARK_RADIUS * Math.sin(back + turn)];
    return [circle(from, MARK_RADIUS), [from, to], [to, barb(0.45), barb(-0.45)]];
  }

  // A round length, which is true across the middle of the view.
  showScale() {
    const { distance, element } = this.view, perMetre = element.clientHeight / (2 * distance * Math.tan(FIELD_OF_VIEW / 2));
    const decade = 10 ** Math.floor(Math.log10(LONGEST_SCALE / perMetre));
    const metres = [5, 2, 1].map((step) => step * decade).find((length) => length * perMetre <= LONGEST_SCALE) ?? decade;
    setText(byId("scale"), `${Number(metres.toPrecision(1))} m`);
    byId("scale").style.width = `${metres * perMetre}px`;
  }
}
