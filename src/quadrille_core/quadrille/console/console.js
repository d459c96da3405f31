// The console: it polls the fleet's state, and joins the page's parts to one another.

import { setText, showBanner, showNews } from "console/console_banners.js";
import { SharedCamera } from "console/console_camera.js";
import { EntryBox } from "console/console_entry.js";
import { FindingsSheet } from "console/console_findings.js";
import { FleetLink, LINK_PATIENCE, RESTARTED, Refusal, sleep } from "console/console_link.js";
import { OrderLog } from "console/console_log.js";
import { askForName } from "console/console_naming.js";
import { bearingOf } from "console/console_overlay.js";
import { showRules, showStance } from "console/console_panels.js";
import { FloorPointer } from "console/console_pointer.js";
import { reloadForRestart, takeCarried } from "console/console_restart.js";
import { RobotList } from "console/console_roster.js";
import { byId, pageData } from "web/common.js";
import { View } from "web/view.js";

/** @import { Carried } from "console/console_restart.js" */
/** @import { Card, Command, ConsoleScenery, Gesture, LiveState } from "console/console_types.js" */
/** @import { Layers, Outlook } from "web/types.js" */

const POLL_PERIOD = 40; // ms
const RETRY_PERIOD = 500; // ms
const RULE_PANELS = ["locomotion", "obstacles", "people", "priority"];

/** @param {Card} card @param {string} action */
const orderRoute = ({ reference }, action) =>
  `v1/orders/${encodeURIComponent(reference)}/${action}`;

/** The page as a whole. */
class Console {
  /** @type {Outlook[]} */
  outlooks = [];
  paused = false;
  edits = Infinity; // of rules: those before the first state are no news
  gist = ""; // of the frame that was drawn last
  since = 0; // the time of the last state
  revision = 0; // of the orders' cards
  drawn = 0; // how many of the saved places and zones are in the scenery

  /** @param {ConsoleScenery} scenery */
  constructor(scenery) {
    /** @type {Layers} */
    const layers = scenery.remote
      ? { Follow: false }
      : {
          Routes: true,
          "Right of way": true,
          Discs: false,
          Stability: true,
          Reach: false,
          Follow: false,
          "Auto camera": false,
        };
    this.scenery = scenery;
    this.link = new FleetLink(
      scenery.robots.map(({ name }) => name),
      scenery.instance,
    );
    document.body.classList.toggle("remote", Boolean(scenery.remote));
    this.view = new View(byId("view"), scenery, layers);
    this.view.onSelect = (index) => this.select(index ?? this.view.selected);
    this.camera = new SharedCamera(this.view, this.link);
    this.findings = new FindingsSheet(this.link);
    this.pointer = new FloorPointer(this.view, (gesture) => this.act(gesture));
    this.list = new RobotList(scenery.robots, (index) =>
      this.select(index === this.view.selected ? null : index),
    );
    this.log = new OrderLog({
      onCancel: (card) => this.command(orderRoute(card, "cancel"), {}),
      onConfirm: (card) => this.command(orderRoute(card, "confirm"), {}),
      onSuggestion: ({ given_to: robot, suggestion }) => {
        this.selectNamed(robot);
        this.entry.offer(suggestion);
      },
    });
    this.entry = new EntryBox((name, body) => this.command(name, body), this.log);
    document.title = `${scenery.title} · Quadrille console`;
    byId("title").textContent = scenery.title;
    byId("pause", HTMLButtonElement).disabled = Boolean(scenery.remote);
    this.wireCommands();
    this.select(scenery.robots.length === 1 ? 0 : null);
    this.resume(takeCarried());
  }

  /** @returns {?string} */
  get robot() {
    return this.view.selected === null ? null : this.scenery.robots[this.view.selected].name;
  }

  /** @param {?number} index */
  select(index) {
    this.view.selected = index;
    this.list.mark(index);
    this.log.select(this.robot);
    this.entry.select(this.robot);
    for (const id of ["mission", "send"]) byId(id, HTMLButtonElement).disabled = index === null;
    if (index === null && this.pointer.tool === "send") this.pointer.choose(null);
    setText(byId("send"), `Send ${this.robot ?? "a robot"}`);
    setText(byId("addressee"), `for ${this.robot ?? "all robots"}`);
    setText(byId("speaker"), `for ${this.robot ?? "the fleet"}`);
    this.view.redraw();
  }

  /** @param {?string} name */
  selectNamed(name) {
    this.select(this.view.indices.get(name ?? "") ?? null);
  }

  /** @param {?Carried} carried */
  resume(carried) {
    if (!carried) return;
    showNews(
      "The fleet was restarted. This is the new run, and earlier orders are no longer shown.",
    );
    if (this.view.indices.has(carried.robot ?? "")) this.selectNamed(carried.robot);
    this.entry.words.value = carried.words;
    for (const name of carried.stops) if (this.view.indices.has(name)) this.link.stop(name);
  }

  /** @type {Command} */
  async command(name, body) {
    try {
      return await this.link.call(name, body);
    } catch (error) {
      this.log.say(
        this.robot,
        error instanceof Refusal ? error.message : `That may not have reached the fleet: ${error}`,
        "failed",
      );
      return null;
    }
  }

  /**
   * With no drag, a robot ends facing away from where it is now.
   * @param {Gesture} gesture
   */
  act(gesture) {
    const { tool, from, to } = gesture;
    if (tool !== "send") {
      askForName(gesture, this.link, () => this.pointer.choose(null));
    } else if (this.view.frame && this.view.selected !== null) {
      const yaw = to
        ? bearingOf(from, to)
        : bearingOf(this.view.frame.trunks[this.view.selected], from);
      this.command("v1/orders", { robot: this.robot, pose: { x: from[0], y: from[1], yaw } });
    }
  }

  /** @param {?string} robot */
  release(robot) {
    this.link.giveUpStop(robot);
    this.command("v1/release", { robot });
  }

  wireCommands() {
    const clicks = {
      faster: () => this.command("pace", { robot: this.robot, faster: true }),
      slower: () => this.command("pace", { robot: this.robot, faster: false }),
      pause: () => this.command("pause", { paused: !this.paused }),
      stop: () => this.link.stop(this.robot),
      "stop-all": () => this.link.stop(null),
      release: () => this.release(this.robot),
      "release-all": () => this.release(null),
      mission: () => {
        byId("words").focus();
        this.command("cancel", { robot: this.robot });
      },
      projection: () => {
        this.view.orthographic = !this.view.orthographic;
        byId("projection").textContent = this.view.orthographic ? "Perspective" : "Orthographic";
        this.view.redraw();
      },
      overlays: () =>
        byId("overlays").setAttribute(
          "aria-pressed",
          `${byId("view").classList.toggle("with-layers")}`,
        ),
      "show-failure": () => {
        const [robot] = this.log.failures.keys();
        this.log.failures.delete(robot);
        this.selectNamed(robot);
        byId("talk").scrollIntoView({ block: "nearest" });
      },
      "show-awaiting": () => {
        this.selectNamed(this.log.awaiting[0].robot);
        byId("talk")
          .querySelector(".order:not([hidden]) .confirm")
          ?.scrollIntoView({ block: "nearest" });
      },
      "dismiss-failures": () => this.log.failures.clear(),
      "dismiss-news": () => showNews(""),
    };
    for (const [id, click] of Object.entries(clicks)) byId(id).onclick = click;
  }

  async poll() {
    for (;;) {
      const began = performance.now();
      const { robot, since, revision } = this;
      const state = await this.link
        .call("state", { robot, since, revision }, 4 * LINK_PATIENCE)
        .catch((error) => error);
      if (state?.status === RESTARTED) break;
      const answered = !(state instanceof Error);
      if (answered && state) this.show(state);
      if (answered) this.link.hear(state);
      await sleep(answered && state ? POLL_PERIOD - (performance.now() - began) : RETRY_PERIOD);
      // A hidden page stops polling and gives up the camera. One in sight never waits to be drawn.
      if (document.hidden) await new Promise(requestAnimationFrame);
    }
    reloadForRestart({
      robot: this.robot,
      words: this.entry.words.value,
      stops: [...this.link.unconfirmed.keys()],
    });
  }

  /** @param {LiveState} state */
  show(state) {
    this.since = state.time;
    this.revision = state.revision;
    this.paused = state.paused ?? false;
    for (const [name, index] of this.view.indices)
      if (Object.hasOwn(state.outlooks, name)) this.outlooks[index] = state.outlooks[name];
    setText(byId("clock"), `${state.time.toFixed(1)} s`);
    setText(byId("pause"), state.paused ? "Resume" : "Pause");
    showBanner(byId("problems"), state.problems.join("\n"));
    const [edits, word] = state.confirmed ?? [0, ""];
    if (edits > this.edits) showNews(word);
    this.edits = edits;
    this.findings.follow(state.findings);
    this.log.track(state);
    this.entry.followOrder();
    const waits = this.log.awaiting.map(({ robot, awaits }) => `${robot} waits to be ${awaits}.`);
    showBanner(byId("awaiting"), waits.join(" "));
    this.list.show(state, this.outlooks, this.log.failures);
    for (const stem of RULE_PANELS)
      showRules(byId(stem).querySelectorAll("div")[0], state.rules?.[stem], "Select a robot.");
    showStance(byId("stance"), state.stance);
    if (!this.scenery.remote) this.camera.share(state.camera);
    this.showFrame(state);
    document.body.dataset.ready = "";
  }

  /** @param {LiveState} state */
  showFrame({ trunks, angles, heads, lights, objects, speech, stance, closed, doing, saved }) {
    for (const mark of saved.slice(this.drawn)) this.scenery[mark.section].push(mark);
    this.drawn = saved.length;
    const outlooks = doing.map((words, index) =>
      words === null ? undefined : this.outlooks[index],
    );
    const troubles = doing.map((words) =>
      words === null || words === "fallen"
        ? { kind: words ?? "not running", disables: true }
        : null,
    );
    const frame = {
      trunks,
      angles,
      heads,
      lights,
      objects,
      speech,
      stance,
      closed,
      outlooks,
      troubles,
    };
    const gist = JSON.stringify([frame, this.drawn]);
    if (gist !== this.gist) this.view.show(frame);
    this.gist = gist;
  }
}

new Console(await pageData()).poll();
