// The link to the fleet: calls, the stop that is repeated until confirmed, and the alarm.

const LINK_PATIENCE = 1200, STOP_PERIOD = 300; // ms
const FORBIDDEN = 403, RESTARTED = 409; // HTTP statuses
const TOKEN = new URLSearchParams(location.search).get("token") ?? "";

/** @param {number} time In ms. */
const sleep = (time) => new Promise((resolve) => { setTimeout(resolve, time); });

class FleetLink {
  heard = performance.now(); // when the fleet last answered
  condition = "Starting";
  lockedOut = false; // another console has the address, and does not take this page's token
  /** @type {Map<string, number>} The robots that have been told to stop and have not said so, with when. */
  unconfirmed = new Map();

  /** @param {string[]} names @param {string} instance Of the server that this page came from. */
  constructor(names, instance) {
    Object.assign(this, { names, instance });
    setInterval(() => this.show(), STOP_PERIOD / 3); // a link that hangs gives no event
    document.addEventListener("visibilitychange", () => { this.heard = performance.now(); });
  }

  /**
   * A fleet that was started after this page refuses all but a stop.
   * @param {string} name @param {object} body @param {number} patience In ms.
   */
  async call(name, body, patience = 60000) {
    const headers = { "Content-Type": "application/json", Authorization: `Bearer ${TOKEN}` };
    if (!(name === "latch" && body.latched)) headers["Quadrille-Instance"] = this.instance;
    const response = await fetch(name, { method: "POST", headers, body: JSON.stringify(body), signal: AbortSignal.timeout(patience) });
    this.lockedOut = response.status === FORBIDDEN;
    if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
    return response.json();
  }

  /** @param {?string} robot Null is all. */
  namesOf(robot) {
    return robot === null ? this.names : [robot];
  }

  /** It is sent again and again, until each robot's state shows it or the operator releases it. @param {?string} robot */
  async stop(robot) {
    const names = this.namesOf(robot);
    for (const name of names) this.unconfirmed.set(name, performance.now());
    const send = (to) => this.call("latch", { robot: to, latched: true }, LINK_PATIENCE).catch(() => {});
    for (let left = names; left.length; left = names.filter((name) => this.unconfirmed.has(name))) {
      await Promise.all([...(left.length === names.length ? [robot] : left).map(send), sleep(STOP_PERIOD)]);
    }
  }

  /** @param {?string} robot */
  giveUpStop(robot) {
    for (const name of this.namesOf(robot)) this.unconfirmed.delete(name);
  }

  /** @param {?LiveState} state Null before the fleet's first frame. */
  hear(state) {
    this.heard = performance.now();
    this.condition = state?.paused ? "Paused" : !state || state.starting ? "Starting" : "Live";
    byId("starting").hidden = this.condition !== "Starting";
    if (!state) return;
    this.names.forEach((name, index) => {
      if (state.stopped[index] && state.doing[index] !== null) this.unconfirmed.delete(name);
      else if (state.paused && this.unconfirmed.has(name)) this.unconfirmed.set(name, this.heard); // nothing moves, nor answers
    });
    this.showStopped(state);
  }

  /** @param {LiveState} state */
  showStopped(state) {
    const stopped = this.names.filter((_, index) => state.stopped[index]), waiting = state.paused ? [...this.unconfirmed.keys()] : [];
    const who = (names) => (names.length === this.names.length ? "all robots" : someOf(names));
    const text = [stopped.length && `Stopped: ${who(stopped)}.`, waiting.length && `To stop on resuming: ${who(waiting)}.`];
    showBanner(byId("stopped"), text.filter(Boolean).join(" "));
  }

  show() {
    const now = performance.now(), down = this.lockedOut || (now - this.heard > LINK_PATIENCE && !document.hidden);
    const late = [...this.unconfirmed].filter(([, since]) => down || now - since > LINK_PATIENCE).map(([name]) => name);
    const condition = down ? "Link down" : this.condition;
    const cause = this.lockedOut ? "The fleet was restarted with a new token. Open the address that it printed. What is shown is old."
      : "The link to the fleet is down, and what is shown is old.";
    setText(byId("link"), `● ${condition}`);
    byId("link").classList.toggle("warn", condition !== "Live");
    document.body.classList.toggle("stale", down);
    showBanner(byId("alarm"), [
      down && cause,
      late.length && `The stop is not confirmed by ${someOf(late)}, and is being repeated. Use the robots' own stop.`,
    ].filter(Boolean).join(" "));
  }
}
