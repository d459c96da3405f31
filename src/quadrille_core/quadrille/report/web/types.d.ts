// The shapes of what every page is given and draws. Lists of robots are in the scenario's order.

/** Coordinates in the map frame, in metres, or on a canvas, in CSS pixels. */
export type Point = number[];
/** Red, green and blue, from 0 to 1. */
export type Colour = number[];
/** Four by four, in WebGL's column order. */
export type Matrix = number[];
/** From the map frame to CSS pixels. */
export type Projection = (point: Point) => Point;
/** Which overlays are drawn, by the names of their switches. */
export type Layers = Record<string, boolean>;

/** Triangles and a colour for each, in base64. */
export interface PackedMesh {
  points: string;
  colours: string;
}

export interface Zone {
  name: string;
  at: Point;
  size: number[];
  speed?: number | null;
}

/** All that never changes, as report/scenery.py gives it. */
export interface Scenery {
  title: string;
  bounds: number[];
  floor: PackedMesh;
  fixed: PackedMesh;
  masks: { name: string; colour: Colour }[];
  places: { name: string; at: Point }[];
  zones: Zone[];
  objects: { name: string; mesh: PackedMesh; personHeight: number | null }[];
  models: {
    meshes: PackedMesh[];
    pivots: Point[];
    axes: Point[];
    head: { pivot: Point; axis: Point };
    radius: number;
    height: number;
  }[];
  robots: { name: string; model: number; colour: Colour }[];
}

/** A robot's route and whom it negotiates with, from time `t` on. */
export interface Outlook {
  t: number;
  route: Point[];
  disc: number;
  conflicts: string[];
  yields: string[];
}

/** How one robot stands on its feet. */
export interface Stance {
  feet: Point[];
  support: boolean[];
  polygon: Point[];
  predicted: Point[];
  centre: Point;
  reach: Point[][];
  margin: number | null;
}

export interface Trouble {
  kind: string;
  disables?: boolean;
}

/** What the view draws at one moment. A pose is x, y, z, roll, pitch and yaw. */
export interface Frame {
  trunks: number[][];
  angles: number[][];
  objects: number[][];
  heads?: number[][];
  lights?: number[];
  outlooks: (Outlook | undefined)[];
  speech: (string | undefined)[];
  stance?: Stance;
  troubles?: (Trouble | null)[];
  /** The zones that are closed. */
  closed?: string[];
}
