// The console: it polls the fleet's state, and sends orders, questions, commands and its camera.

const POLL_PERIOD = 40, RETRY_PERIOD = 1000, CAMERA_PERIOD = 200; // ms
const LINK_PATIENCE = 1200, STOP_PERIOD = 300; // ms
const QUESTION = /\?\s*$|^\s*(why|what|who|where|how|are|should)\b/i;
const HINTS = ["Why did you wait?", "Who had right of way?", "What are you doing?", "When will you arrive?", "Are you stable?"];
const TOKEN = new URLSearchParams(location.search).get("token") ?? "";

const sleep = (time) => new Promise((resolve) => { setTimeout(resolve, time); });

async function call(name, body, patience = 60000) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${TOKEN}` };
  const response = await fetch(name, { method: "POST", headers, body: JSON.stringify(body), signal: AbortSignal.timeout(patience) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

class Console {
  outlooks = [];
  since = 0;
  heard = performance.now(); // when the fleet last answered
  unconfirmed = new Map(); // the robots that have been told to stop and have not said so, with when

  constructor(scenery) {
    this.scenery = scenery;
    const layers = { Routes: true, "Right of way": true, Discs: false, Stability: true, Reach: false, Follow: false, "Auto camera": false };
    this.view = new View(byId("view"), scenery, layers);
    this.view.onSelect = (index) => this.select(index ?? this.view.selected);
    this.conversations = scenery.robots.map(() => new Conversation());
    document.title = `${scenery.title} · Quadrille console`;
    byId("title").textContent = scenery.title;
    this.rows = scenery.robots.map(({ name, colour }, index) => {
      const row = make("button", "robot", make("div", "", dot(colour), make("b", "", name), make("span", "tag push")), make("small", ""));
      row.onclick = () => this.select(index === this.view.selected ? null : index);
      return row;
    });
    byId("robots").append(...this.rows);
    byId("pause").disabled = Boolean(scenery.remote);
    this.wireCommands();
    this.wireEntry();
    this.select(scenery.robots.length === 1 ? 0 : null);
  }

  get robot() {
    return this.scenery.robots[this.view.selected]?.name ?? null;
  }

  select(index) {
    this.view.selected = index;
    this.rows.forEach((row, at) => row.setAttribute("aria-pressed", at === index));
    this.rows[index]?.scrollIntoView({ block: "nearest" });
    this.conversations.forEach((conversation, at) => { conversation.shown = at === index; });
    if (index === null) byId("log").replaceChildren(make("p", "soft", "Select a robot, in the list or in the view."));
    else this.conversations[index].show();
    for (const control of document.querySelectorAll("#talk button, #words, #mission")) control.disabled = index === null;
    byId("addressee").textContent = `for ${this.robot ?? "all robots"}`;
    byId("words").placeholder = this.robot ? `Tell or ask ${this.robot}` : "";
    this.view.redraw();
  }

  async command(name, body) {
    const conversation = this.conversations[this.view.selected];
    try {
      return await call(name, body);
    } catch (error) {
      if (conversation) conversation.answer(error.message, "failed");
      else byId("log").replaceChildren(make("div", "failed", `That did not reach the fleet: ${error.message}`));
      return null;
    }
  }

  wireCommands() {
    const clicks = {
      faster: () => this.command("pace", { robot: this.robot, faster: true }),
      slower: () => this.command("pace", { robot: this.robot, faster: false }),
      pause: () => this.command("pause", { paused: !this.paused }),
      stop: () => this.stop(this.robot),
      release: () => {
        for (const name of this.namesOf(this.robot)) this.unconfirmed.delete(name);
        this.command("latch", { robot: this.robot, latched: false });
      },
      "stop-all": () => this.stop(null),
      mission: () => {
        byId("words").focus();
        this.command("cancel", { robot: this.robot });
      },
      projection: () => {
        this.view.orthographic = !this.view.orthographic;
        byId("projection").textContent = this.view.orthographic ? "Perspective" : "Orthographic";
        this.view.redraw();
      },
    };
    for (const [id, click] of Object.entries(clicks)) byId(id).onclick = click;
  }

  namesOf(robot) {
    return robot === null ? this.scenery.robots.map(({ name }) => name) : [robot];
  }

  // It is sent again and again, until each robot's state shows it or the operator releases it.
  async stop(robot) {
    const names = this.namesOf(robot);
    for (const name of names) this.unconfirmed.set(name, performance.now());
    const send = (to) => call("latch", { robot: to, latched: true }, LINK_PATIENCE).catch(() => {});
    for (let left = names; left.length; left = names.filter((name) => this.unconfirmed.has(name))) {
      await Promise.all([...(left.length === names.length ? [robot] : left).map(send), sleep(STOP_PERIOD)]);
    }
  }

  // On a timer of its own, since a link that hangs gives no event.
  showLink() {
    const now = performance.now(), down = now - this.heard > LINK_PATIENCE && !document.hidden;
    const late = [...this.unconfirmed].filter(([, since]) => down || now - since > LINK_PATIENCE).map(([name]) => name);
    const link = down ? "Link down" : this.link ?? "Starting";
    setText(byId("link"), `● ${link}`);
    byId("link").classList.toggle("warn", link !== "Live");
    const alarm = [
      down && "The link to the fleet is down, and what is shown is old.",
      late.length && `The stop is not confirmed by ${late.join(", ")}, and is being repeated. Use the robots' own stop.`,
    ].filter(Boolean).join(" ");
    setText(byId("alarm"), alarm);
    byId("alarm").hidden = !alarm;
  }

  wireEntry() {
    const words = byId("words"), submit = (asking) => {
      const text = words.value.trim();
      words.value = "";
      if (text && asking) this.ask(text);
      else if (text) this.command("order", { robot: this.robot, text });
    };
    byId("order").onclick = () => submit(false);
    byId("ask").onclick = () => submit(true);
    words.onkeydown = (event) => { if (event.key === "Enter") submit(QUESTION.test(words.value)); };
    byId("hints").append(...HINTS.map((hint) => Object.assign(make("button", "", hint), { onclick: () => this.ask(hint) })));
  }

  async ask(text) {
    const conversation = this.conversations[this.view.selected];
    conversation.add(make("div", "mine", text));
    const answer = await this.command("ask", { robot: this.robot, text });
    if (answer !== null) conversation.answer(answer);
  }

  async poll() {
    setInterval(() => this.showLink(), STOP_PERIOD / 3);
    document.onvisibilitychange = () => { this.heard = performance.now(); };
    for (;;) {
      const selected = this.view.selected, began = performance.now();
      const state = await call("state", { robot: this.robot, since: this.since }, 4 * LINK_PATIENCE).catch(() => undefined);
      if (state !== undefined) this.link = state === null ? "Starting" : state.paused ? "Paused" : "Live";
      if (state) this.show(state, selected);
      if (state !== undefined) this.heard = performance.now();
      await sleep(state ? POLL_PERIOD - (performance.now() - began) : RETRY_PERIOD);
      await new Promise(requestAnimationFrame); // a hidden page stops polling, and gives up the camera
    }
  }

  show(state, selected) {
    if (state.time < this.since) location.reload(); // another fleet has taken the port
    Object.assign(this, { since: state.time, paused: state.paused });
    for (const [name, outlook] of Object.entries(state.outlooks)) this.outlooks[this.view.indices.get(name)] = outlook;
    setText(byId("clock"), `${state.time.toFixed(1)} s`);
    setText(byId("pause"), state.paused ? "Resume" : "Pause");
    setText(byId("problems"), state.problems.join("\n"));
    byId("problems").hidden = !state.problems.length;
    this.rows.forEach((row, index) => {
      const yields = this.outlooks[index]?.yields ?? [], doing = state.doing[index];
      setText(row.querySelector(".tag"), state.levels[index]);
      setText(row.lastChild, doing === null ? "not running" : yields.length ? `gives way to ${yields.join(", ")}` : doing);
      if (state.stopped[index] && doing !== null) this.unconfirmed.delete(this.scenery.robots[index].name);
      row.lastChild.classList.toggle("failed", state.stopped[index] || doing === null);
    });
    for (const stem of ["locomotion", "obstacles"]) {
      showRules(byId(stem).lastElementChild, state.rules?.[stem], this.scenery.remote ? "Ask the robot which rule it used." : "Select a robot.");
    }
    showStance(byId("stance"), state.stance);
    this.conversations[selected]?.track(state.orders);
    this.shareCamera(state.camera);
    const outlooks = state.doing.map((doing, index) => (doing === null ? undefined : this.outlooks[index]));
    const frame = { trunks: state.trunks, angles: state.angles, lights: state.lights, objects: state.objects, speech: state.speech, stance: state.stance, outlooks };
    const gist = JSON.stringify(frame);
    if (gist !== this.gist) this.view.show(frame);
    this.gist = gist;
    document.body.dataset.ready = "";
  }

  // The sophistication rules read this camera, and under "Auto camera" they move it.
  shareCamera(theirs) {
    const view = this.view, follows = view.layers["Auto camera"], now = performance.now();
    const camera = () => ({
      position: view.eye, target: view.target, follows,
      field_of_view: 2 * Math.atan(Math.tan(FIELD_OF_VIEW / 2) * view.aspect),
    });
    if (theirs && JSON.stringify(camera()) === this.camera) {
      if (!(follows && theirs.follows) || now - this.cameraSent < CAMERA_PERIOD) return;
      view.lookFrom(theirs.position, theirs.target);
      view.redraw();
    } else if (now - this.cameraSent < CAMERA_PERIOD) {
      return;
    } else {
      this.cameraSent = now;
      call("look", { camera: camera() }, LINK_PATIENCE).catch(() => {});
    }
    this.camera = JSON.stringify(camera());
  }
}

async function start() {
  new Console(await pageData()).poll();
}
