// The site from above, with a disc wherever time was lost. A disc's area is in proportion to the time.

import { byId, bytesOf, css, pen } from "web/common.js";
import { LabelLayout } from "web/labels.js";
import { GREEN, SLATE } from "web/overlays.js";
import { showLegend } from "web/report_rows.js";

/** @import { RunRecord } from "web/report_record.js" */
/** @import { ReportSelection } from "web/report_selection.js" */
/** @import { Loss } from "web/report_types.js" */
/** @import { Projection, Scenery } from "web/types.js" */

const LOSS_COLOURS = { wait: "#dd7f06", detour: "#8a5cd6", down: "#cc3a32" };
const PEOPLE_COLOUR = "#f2c81e70";
const MAP_MARGIN = 14; // px
const SMALLEST_SPOT = 4; // px
const LARGEST_SPOT = 0.05; // of the map's width; losses that lie nearer than this are joined

/** @typedef {{x: number, y: number, radius: number, seconds: number, longest: Loss}} Spot */

/** @param {RunRecord} record @param {ReportSelection} selection */
export function showMap(record, selection) {
  const canvas = byId("map", HTMLCanvasElement);
  const plan = document.createElement("canvas");
  /** @type {Spot[]} */
  let spots = [];
  let size = "";
  const draw = () => {
    const { context, width, height } = pen(canvas);
    const onMap = mapProjection(record.scenery.bounds, width, height);
    if (!width || !height) return;
    if (size !== `${canvas.width} ${canvas.height}`) {
      size = `${canvas.width} ${canvas.height}`;
      drawPlan(context, record.scenery, onMap);
      Object.assign(plan, { width: canvas.width, height: canvas.height })
        .getContext("2d")
        ?.drawImage(canvas, 0, 0);
    } else context.drawImage(plan, 0, 0, width, height);
    drawTracks(context, record, selection.index, onMap);
    spots = gatherSpots(
      record.losses.filter(({ robot }) => robot === (selection.robot ?? robot)),
      onMap,
      Math.min(LARGEST_SPOT * width, 26),
    );
    const layout = new LabelLayout(context, width, height);
    for (const spot of spots) drawSpot(layout, spot, spot.longest === selection.event);
    for (const { name, at } of record.scenery.places)
      layout.place(name, onMap(at), [0, 16, -16, 36, -36], { ink: css(SLATE) });
    if (!spots.length)
      layout.place("No time was lost", [width / 2, height / 2], [0], {
        ink: css(GREEN),
        paper: "#fff",
        urgent: true,
      });
  };
  canvas.onclick = ({ offsetX, offsetY }) => {
    const spot = spots.findLast(
      ({ x, y, radius }) => Math.hypot(x - offsetX, y - offsetY) <= radius + 6,
    );
    if (spot) selection.open(spot.longest);
    else selection.choose(null);
  };
  showLegend(
    "spots",
    Object.entries({
      waits: LOSS_COLOURS.wait,
      detours: LOSS_COLOURS.detour,
      "out of action": LOSS_COLOURS.down,
      ...(record.scenery.objects.some((thing) => thing.personHeight) && { people: PEOPLE_COLOUR }),
    }),
  );
  selection.onChoice(draw);
  new ResizeObserver(draw).observe(canvas);
}

/**
 * Fits the floor into a canvas of that size.
 * @param {number[]} bounds
 * @param {number} width
 * @param {number} height
 * @returns {Projection}
 */
function mapProjection([west, south, east, north], width, height) {
  const scale = Math.min(
    (width - 2 * MAP_MARGIN) / (east - west),
    (height - 2 * MAP_MARGIN) / (north - south),
  );
  return ([x, y]) => [
    width / 2 + (x - (west + east) / 2) * scale,
    height / 2 - (y - (south + north) / 2) * scale,
  ];
}

/**
 * Fills the level and sloping triangles of the site's meshes, with one path for each run of a colour.
 * @param {CanvasRenderingContext2D} context
 * @param {Scenery} scenery
 * @param {Projection} onMap
 */
function drawPlan(context, { floor, fixed }, onMap) {
  for (const mesh of [floor, fixed]) {
    const points = new Float32Array(bytesOf(mesh.points).buffer);
    const colours = bytesOf(mesh.colours);
    /** @param {number} i */
    const colourOf = (i) => colours.subarray(4 * i, 4 * i + 3).join(" ");
    context.beginPath();
    for (let i = 0; 9 * i < points.length; i++) {
      const [a, b, c] = [0, 3, 6].map((corner) =>
        onMap([points[9 * i + corner], points[9 * i + corner + 1]]),
      );
      const area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
      if (area) {
        context.moveTo(b[0], b[1]);
        for (const [x, y] of area > 0 ? [c, a] : [a, c]) context.lineTo(x, y);
      }
      if (colourOf(i) === colourOf(i + 1)) continue;
      context.fillStyle = `rgb(${colourOf(i)})`;
      context.fill();
      context.beginPath();
    }
  }
}

/**
 * Where the people walked, and the selected robot or else every robot.
 * @param {CanvasRenderingContext2D} context
 * @param {RunRecord} record
 * @param {?number} selected
 * @param {Projection} onMap
 */
function drawTracks(context, record, selected, onMap) {
  const times = record.times.filter((_, row) => row % Math.ceil(record.times.length / 400) === 0);
  const frames = record.scenery.objects.some((thing) => thing.personHeight)
    ? times.map((time) => record.frameAt(time))
    : [];
  record.scenery.objects.forEach(({ personHeight }, index) => {
    if (!personHeight) return;
    context.beginPath();
    for (const [x, y] of frames.map(({ objects }) => onMap(objects[index]))) context.lineTo(x, y);
    Object.assign(context, { strokeStyle: PEOPLE_COLOUR, lineWidth: 4 }).stroke();
  });
  record.scenery.robots.forEach(({ colour }, index) => {
    if (index !== (selected ?? index)) return;
    context.beginPath();
    for (const [x, y] of times.map((time) => onMap(record.positionAt(index, time))))
      context.lineTo(x, y);
    Object.assign(context, {
      strokeStyle: css(colour, selected === null ? 0.35 : 0.9),
      lineWidth: 1.5,
    }).stroke();
  });
}

/**
 * Joins losses of one kind that lie close, given the longest first.
 * @param {Loss[]} losses
 * @param {Projection} onMap
 * @param {number} largest
 * @returns {Spot[]}
 */
function gatherSpots(losses, onMap, largest) {
  /** @type {Omit<Spot, "radius">[]} */
  const spots = [];
  for (const event of losses) {
    const [x, y] = onMap(event.at);
    const near = spots.find(
      (spot) => spot.longest.loss === event.loss && Math.hypot(spot.x - x, spot.y - y) < largest,
    );
    if (near) near.seconds += event.seconds;
    else spots.push({ x, y, seconds: event.seconds, longest: event });
  }
  spots.sort((a, b) => b.seconds - a.seconds);
  return spots.map((spot) => ({
    ...spot,
    radius: Math.max(largest * Math.sqrt(spot.seconds / spots[0].seconds) || 0, SMALLEST_SPOT),
  }));
}

/** @param {LabelLayout} layout @param {Spot} spot @param {boolean} chosen */
function drawSpot(layout, { x, y, radius, seconds, longest }, chosen) {
  const { context } = layout;
  const text = `${Math.round(seconds)} s`;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(context, {
    fillStyle: `${LOSS_COLOURS[longest.loss]}d9`,
    strokeStyle: chosen ? "#1c2433" : "#fff",
    lineWidth: chosen ? 2 : 1,
  });
  context.fill();
  context.stroke();
  context.fillStyle = "#fff";
  if (context.measureText(text).width + 4 < 2 * radius) context.fillText(text, x, y);
  layout.reserve([x, y], radius);
}
