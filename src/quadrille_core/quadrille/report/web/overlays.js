// What is drawn over the scene: routes, discs, who yields to whom, and how one robot stands.

import { clamp } from "web/common.js";
import { poseMatrix, transform } from "web/matrices.js";

/** @import { Colour, Frame, Layers, Point, Scenery, Stance, Zone } from "web/types.js" */
/** @import { View } from "web/view.js" */

const LIFT = 0.012; // m above the ground
export const SMALL_FLEET = 6; // of a larger one, the view says less about who gives way to whom
const AMBER = [0.96, 0.62, 0.04];
export const GREEN = [0.09, 0.66, 0.4];
export const RED = [0.87, 0.2, 0.18];
export const SLATE = [0.39, 0.44, 0.54];
export const VIOLET = [0.54, 0.36, 0.84];

/** A collection of translucent triangles. Lines are level ribbons, `width` metres across. */
export class Sketch {
  /** @type {number[]} */
  points = [];
  /** @type {number[]} */
  colours = [];

  /** @param {Point[]} corners @param {Colour} colour @param {number} alpha */
  fan(corners, colour, alpha) {
    for (let i = 2; i < corners.length; i++) {
      for (const [x, y, z = 0] of [corners[0], corners[i - 1], corners[i]]) {
        this.points.push(x, y, z + LIFT);
        this.colours.push(colour[0] * 255, colour[1] * 255, colour[2] * 255, alpha * 255);
      }
    }
  }

  /** @param {Point[]} points @param {number} width @param {Colour} colour @param {number} alpha */
  line(points, width, colour, alpha, dashed = false) {
    for (let i = 1; i < points.length; i += dashed ? 2 : 1) {
      const [ax, ay, az] = points[i - 1];
      const [bx, by, bz] = points[i];
      const half = width / 2 / (Math.hypot(bx - ax, by - ay) || 1);
      const dx = (ay - by) * half;
      const dy = (bx - ax) * half;
      const corners = [
        [ax + dx, ay + dy, az],
        [ax - dx, ay - dy, az],
        [bx - dx, by - dy, bz],
        [bx + dx, by + dy, bz],
      ];
      this.fan(corners, colour, alpha);
    }
  }

  /** @param {Point[]} corners @param {number} width @param {Colour} colour @param {number} alpha */
  outline(corners, width, colour, alpha, dashed = false) {
    if (corners.length > 1) this.line([...corners, corners[0]], width, colour, alpha, dashed);
  }

  /**
   * An arch from one robot to another, with a head.
   * @param {Point} from
   * @param {Point} to
   * @param {number} width
   * @param {Colour} colour
   */
  arrow([ax, ay, az], [bx, by, bz], width, colour) {
    const length = Math.hypot(bx - ax, by - ay) || 1;
    const rise = Math.min(0.25 * length, 0.9);
    /** @param {number} s */
    const at = (s) => [
      ax + (bx - ax) * s,
      ay + (by - ay) * s,
      az + (bz - az) * s + 0.12 + 4 * rise * s * (1 - s),
    ];
    const neck = Math.max(1 - (5 * width) / length, 0.5);
    const [x, y, z] = at(neck);
    this.line(
      Array.from({ length: 17 }, (_, i) => at((neck * i) / 16)),
      width,
      colour,
      0.95,
    );
    const dx = ((ay - by) / length) * 2.2 * width;
    const dy = ((bx - ax) / length) * 2.2 * width;
    this.fan([[x + dx, y + dy, z], [x - dx, y - dy, z], at(1)], colour, 0.95);
  }
}

/** @param {Point} centre @param {number} radius */
export const circle = ([x, y, z = 0], radius, sides = 32) =>
  Array.from({ length: sides }, (_, i) => {
    const angle = (2 * Math.PI * i) / sides;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle), z];
  });

/**
 * The part of a route that is still ahead of a robot at (x, y).
 * @param {Point[]} route
 * @param {Point} position
 */
function routeAhead(route, [x, y]) {
  let best = Infinity;
  let ahead = route;
  for (let i = 1; i < route.length; i++) {
    const [ax, ay] = route[i - 1];
    const dx = route[i][0] - ax;
    const dy = route[i][1] - ay;
    const share = clamp(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    const foot = [ax + share * dx, ay + share * dy];
    const distance = Math.hypot(foot[0] - x, foot[1] - y);
    if (distance < best - 0.03) [best, ahead] = [distance, [foot, ...route.slice(i)]];
  }
  return ahead;
}

/** @param {Zone} zone */
function zoneCorners({ at: [x, y, yaw], size: [length, width] }) {
  const pose = poseMatrix([x, y, 0, 0, 0, yaw]);
  return [
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
  ].map(([i, j]) => transform(pose, [(i * length) / 2, (j * width) / 2, 0]));
}

/**
 * `closed` names the zones that are closed.
 * @param {Sketch} sketch
 * @param {Scenery} scenery
 * @param {number} stroke
 * @param {string[]} closed
 */
export function sketchSite(sketch, scenery, stroke, closed = []) {
  for (const { at } of scenery.places) {
    sketch.fan(circle(at, 0.3), SLATE, 0.1);
    sketch.outline(circle(at, 0.3), stroke / 2, SLATE, 0.55);
  }
  for (const zone of scenery.zones) {
    const corners = zoneCorners(zone);
    const isClosed = closed.includes(zone.name);
    if (isClosed) sketch.fan(corners, RED, 0.2);
    sketch.outline(corners, stroke / 2, isClosed ? RED : VIOLET, 0.6);
  }
}

/**
 * To whom a robot's arrows go. In a crowd, only to the nearest, or to and from the selected robot.
 * @param {View} view
 * @param {Frame} frame
 * @param {number} index
 */
function winnersShown({ scenery, indices, selected }, { trunks, outlooks }, index) {
  const winners = (outlooks[index]?.yields ?? []).flatMap((name) => indices.get(name) ?? []);
  if (scenery.robots.length <= SMALL_FLEET || index === selected) return winners;
  if (selected !== null) return winners.filter((winner) => winner === selected);
  /** @param {number} other */
  const distance = (other) =>
    Math.hypot(trunks[other][0] - trunks[index][0], trunks[other][1] - trunks[index][1]);
  return winners.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
}

/** @param {Sketch} sketch @param {View} view @param {Frame} frame @param {number} stroke */
export function sketchTraffic(sketch, view, frame, stroke) {
  const { scenery, layers, selected } = view;
  scenery.robots.forEach(({ colour, model }, index) => {
    const trunk = frame.trunks[index];
    const outlook = frame.outlooks[index];
    const chosen = index === selected;
    const { radius, height } = scenery.models[model];
    if (chosen) {
      const ground = Math.max(trunk[2] - height, 0);
      sketch.outline(
        circle([trunk[0], trunk[1], ground], radius + 0.14),
        stroke * 0.7,
        colour,
        0.9,
      );
    }
    if (frame.troubles?.[index]?.disables)
      sketch.fan(circle(trunk.slice(0, 2), radius + 0.14), RED, 0.3);
    if (!outlook) return;
    if (layers.Routes && outlook.route.length) {
      sketch.line(
        routeAhead(outlook.route, trunk),
        stroke * (chosen ? 1.5 : 1),
        colour,
        chosen ? 0.9 : 0.6,
      );
      sketch.fan(
        circle(outlook.route[outlook.route.length - 1], Math.min(2.2 * stroke, 0.15), 16),
        colour,
        0.9,
      );
    }
    const concerned =
      chosen ||
      (selected !== null &&
        frame.outlooks[selected]?.conflicts.includes(scenery.robots[index].name));
    if (layers.Discs && (concerned || (selected === null && outlook.conflicts.length))) {
      sketch.outline(circle(trunk.slice(0, 2), outlook.disc, 160), stroke * 0.6, colour, 0.6, true);
    }
    for (const winner of layers["Right of way"] ? winnersShown(view, frame, index) : []) {
      sketch.arrow(trunk, frame.trunks[winner], Math.min(1.1 * stroke, 0.08), AMBER);
    }
  });
}

/** @param {Sketch} sketch @param {Stance} stance @param {Layers} layers */
export function sketchStance(
  sketch,
  { feet, support, polygon, predicted, centre, reach, margin },
  layers,
) {
  for (const area of layers.Reach ? reach : []) {
    sketch.fan(area, VIOLET, 0.1);
    sketch.outline(area, 0.006, VIOLET, 0.7);
  }
  if (!layers.Stability) return;
  sketch.outline(predicted, 0.008, SLATE, 0.8);
  sketch.fan(polygon, GREEN, 0.3);
  sketch.outline(polygon, 0.016, GREEN, 0.95);
  for (const [leg, foot] of feet.entries())
    sketch.fan(circle(foot, 0.045, 14), support[leg] ? GREEN : SLATE, support[leg] ? 0.95 : 0.3);
  const ground = Math.max(...feet.map((foot) => foot[2]));
  sketch.fan(
    circle([centre[0], centre[1], ground], 0.03, 14),
    (margin ?? 0) > 0 ? [0.1, 0.14, 0.2] : RED,
    1,
  );
}
