// Shares the view's camera: the sophistication rules read it, and under "Auto camera" they move it.

const CAMERA_PERIOD = 200; // ms

class SharedCamera {
  /** @param {View} view @param {FleetLink} link */
  constructor(view, link) {
    Object.assign(this, { view, link, sent: -Infinity, last: "" });
  }

  get own() {
    const { eye, target, layers, aspect } = this.view;
    return { position: eye, target, follows: layers["Auto camera"], field_of_view: 2 * Math.atan(Math.tan(FIELD_OF_VIEW / 2) * aspect) };
  }

  /** @param {LiveState["camera"]} theirs */
  share(theirs) {
    const now = performance.now(), camera = this.own;
    if (now - this.sent < CAMERA_PERIOD) return;
    if (!theirs || JSON.stringify(camera) !== this.last) {
      this.sent = now;
      this.link.call("look", { camera }, LINK_PATIENCE).catch(() => {});
    } else if (camera.follows && theirs.follows) {
      this.view.lookFrom(theirs.position, theirs.target);
      this.view.redraw();
    }
    this.last = JSON.stringify(this.own);
  }
}
