// The names in the 3D view. The most telling are placed first, and one with no room is left out.

import { clamp, css } from "web/common.js";
import { RED, SLATE, SMALL_FLEET, VIOLET } from "web/overlays.js";

/** @import { Frame, Point, Projection, Zone } from "web/types.js" */
/** @import { View } from "web/view.js" */

const LABEL_HEIGHT = 18; // px
const LABELS_SHARE = 0.07; // of the view that labels may cover, besides the urgent ones

/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/** A canvas's labels, none of which covers another. */
export class LabelLayout {
  /** @type {Box[]} */
  taken = [];
  area = 0;

  /** @param {CanvasRenderingContext2D} context @param {number} width @param {number} height */
  constructor(context, width, height) {
    this.context = context;
    this.width = width;
    this.height = height;
    this.font = context.font;
    context.textAlign = "center";
  }

  /**
   * Keeps labels off a square about a point.
   * @param {number[]} point
   * @param {number} radius
   */
  reserve([x, y], radius) {
    this.taken.push({ left: x - radius, top: y - radius, width: 2 * radius, height: 2 * radius });
  }

  /**
   * Draws the text at the first of the offsets where it has room. An urgent one is drawn anyway.
   * @param {string} text
   * @param {number[]} point
   * @param {number[]} offsets px below the point
   * @param {{ink: string, paper?: string, urgent?: boolean}} style
   */
  place(text, [x, y], offsets, { ink, paper, urgent = false }) {
    const { context } = this;
    const visible = x >= 0 && x <= this.width && y >= 0 && y <= this.height;
    if (!visible || (!urgent && this.area > LABELS_SHARE * this.width * this.height)) return;
    context.font = paper ? `bold ${this.font}` : this.font;
    const width = Math.min(context.measureText(text).width + (paper ? 12 : 4), this.width);
    const left = clamp(x - width / 2, 0, this.width - width);
    const boxes = offsets.map((offset) => ({
      left,
      top: y + offset - LABEL_HEIGHT / 2,
      width,
      height: LABEL_HEIGHT,
    }));
    const box = boxes.find((some) => this.isFree(some)) ?? (urgent ? boxes[0] : null);
    if (!box) return;
    this.taken.push(box);
    if (!urgent) this.area += width * LABEL_HEIGHT;
    if (paper) {
      context.fillStyle = paper;
      context.beginPath();
      context.roundRect(left, box.top, width, LABEL_HEIGHT, LABEL_HEIGHT / 2);
      context.fill();
    }
    context.fillStyle = ink;
    context.fillText(text, left + width / 2, box.top + LABEL_HEIGHT / 2 + 0.5, width);
  }

  /** @param {Box} a */
  isFree(a) {
    return !this.taken.some(
      (b) =>
        a.left < b.left + b.width &&
        b.left < a.left + a.width &&
        a.top < b.top + b.height &&
        b.top < a.top + a.height,
    );
  }
}

/**
 * @param {LabelLayout} layout
 * @param {View} view
 * @param {Frame} frame
 * @param {Projection} onScreen
 */
export function labelRobots(layout, { scenery, layers, selected }, frame, onScreen) {
  const labels = scenery.robots.map(({ name, colour, model }, index) => {
    const [x, y, z] = frame.trunks[index];
    const point = onScreen([x, y, z]);
    const chosen = index === selected;
    const radius = Math.max(point[1] - onScreen([x, y, z + scenery.models[model].radius])[1], 5);
    layout.reserve(point, radius);
    const trouble = frame.troubles?.[index]?.kind;
    const said = frame.speech[index];
    const tellsAll = layers["Right of way"] && (chosen || scenery.robots.length <= SMALL_FLEET);
    const yields = tellsAll ? (frame.outlooks[index]?.yields ?? []) : [];
    let text = yields.length ? `${name} gives way to ${yields.join(", ")}` : name;
    if (trouble || said)
      text = trouble ? `${name}: ${trouble}` : `${name}: “${said?.slice(0, 120)}”`;
    const rank = [
      chosen,
      trouble,
      said,
      selected !== null && frame.outlooks[selected]?.yields.includes(name),
      true,
    ].findIndex(Boolean);
    const paper = trouble ? css(RED) : chosen ? css(colour) : "#ffffffe6";
    const ink = trouble || chosen ? "#fff" : css(colour.map((part) => 0.8 * part));
    const clear = radius + LABEL_HEIGHT / 2 + 2;
    const urgent = rank < 3 || scenery.robots.length <= SMALL_FLEET;
    const offsets = urgent
      ? [-clear, clear, -clear - LABEL_HEIGHT - 1, clear + LABEL_HEIGHT + 1]
      : [-clear, clear];
    return { rank, text, point, offsets, style: { ink, paper, urgent } };
  });
  labels.sort((a, b) => a.rank - b.rank);
  for (const { text, point, offsets, style } of labels) layout.place(text, point, offsets, style);
}

/**
 * @param {LabelLayout} layout
 * @param {View} view
 * @param {Frame} frame
 * @param {Projection} onScreen
 */
export function labelSite(layout, { scenery }, frame, onScreen) {
  /** @param {Point} point */
  const onFloor = ([x, y]) => onScreen([x, y, 0]);
  /** @param {Zone} zone */
  const isClosed = ({ name }) => frame.closed?.includes(name);
  for (const { name, at } of scenery.zones.filter(isClosed))
    layout.place(`${name}: closed`, onFloor(at), [0, 18, -18], { ink: "#a92a23" });
  for (const [index, { name, personHeight }] of scenery.objects.entries()) {
    const [x, y, z] = frame.objects[index];
    const style = { ink: "#8a5410", paper: personHeight ? "#fff6d6e6" : undefined };
    const offsets = personHeight ? [-20, -39] : [-14, 14];
    layout.place(name, onScreen([x, y, personHeight ?? z]), offsets, style);
  }
  for (const { name, at } of scenery.places)
    layout.place(name, onFloor(at), [18, -18, 30], { ink: css(SLATE) });
  for (const { name, at, speed } of scenery.zones.filter((zone) => !isClosed(zone))) {
    const text = speed ? `${name}: ${speed} m/s` : name;
    layout.place(text, onFloor(at), [0, 18, -18], { ink: css(VIOLET) });
  }
}
