// The report: one clock, which the scrubber, the charts, the orders and the decisions all set.

const PAGE_OF_DECISIONS = 150;

class Report {
  time = 0;
  playing = false;

  constructor(record) {
    this.record = record;
    this.view = new View(byId("view"), record.scenery, { Routes: true, "Right of way": true, Discs: false, Follow: false });
    this.view.onSelect = (index) => this.select(index);
    this.showFigures();
    this.showOrders();
    this.wireControls();
    this.listDecisions();
    new ResizeObserver(() => this.drawCharts()).observe(byId("timeline"));
    this.drawCharts();
  }

  showFigures() {
    const { scenery, orders, gaps, end, run, decisionCount } = this.record;
    document.title = `${scenery.title} · Quadrille report`;
    byId("title").textContent = scenery.title;
    const least = gaps.reduce((a, b) => Math.min(a, b ?? Infinity), Infinity);
    const figures = [
      [`${orders.filter(({ status }) => status === "done").length} of ${orders.length}`, "orders done"],
      [scenery.robots.length, scenery.robots.length > 1 ? "robots" : "robot"],
      [`${end.toFixed(1)} s`, "simulated"],
      ...(least < Infinity ? [[`${least.toFixed(2)} m`, "least distance"]] : []),
      [decisionCount, "decisions"],
      ["", `${run.transport} transport, seed ${run.seed}`],
    ];
    byId("figures").append(...figures.map(([value, what]) => make("span", "", make("b", "", `${value}`), what)));
    Object.assign(byId("ending"), { textContent: `The run ended early. ${run.ending}`, hidden: !run.ending });
    for (const [name, colour] of Object.entries(LANE_COLOURS)) {
      const swatch = make("span", "dot");
      swatch.style.background = colour;
      byId("legend").append(swatch, name);
    }
  }

  dotOf(name) {
    return dot(this.record.scenery.robots[this.view.indices.get(name)]?.colour ?? SLATE); // or "anyone"
  }

  showOrders() {
    const seconds = (time) => (time === null ? "–" : `${time.toFixed(1)} s`);
    for (const { robot, text, status, started, ended, reason } of this.record.orders) {
      const row = make("tr", "", make("td", "", this.dotOf(robot), robot), make("td", "", text),
        make("td", status, status.replace("_", " ")), ...[seconds(started), seconds(ended), reason].map((cell) => make("td", "", cell)));
      row.onclick = () => {
        this.jump(started ?? 0, robot);
        byId("replay").scrollIntoView({ behavior: "smooth" });
      };
      byId("rows").append(row);
    }
  }

  wireControls() {
    const { scenery, decisions, end } = this.record;
    Object.assign(byId("scrubber"), { max: end, oninput: (event) => this.seek(+event.target.value) });
    byId("play").onclick = () => this.play(!this.playing);
    for (const { name } of scenery.robots) byId("robot").append(new Option(name, name));
    for (const name of [...new Set(decisions.map(({ ruleset }) => ruleset))].sort()) byId("ruleset").append(new Option(name, name));
    byId("robot").onchange = (event) => this.select(this.view.indices.get(event.target.value) ?? null);
    byId("ruleset").onchange = byId("search").oninput = () => this.listDecisions();
    byId("more").onclick = () => this.listMore();
    for (const canvas of document.querySelectorAll(".chart canvas")) {
      canvas.onclick = (event) => {
        this.seek(canvas.timeAt(event.offsetX));
        if (canvas.lane) this.select(Math.min(Math.floor(event.offsetY / canvas.lane), scenery.robots.length - 1));
      };
    }
  }

  listDecisions() {
    const robot = byId("robot").value, ruleset = byId("ruleset").value, words = byId("search").value.toLowerCase();
    const { decisions, decisionCount } = this.record;
    this.unlisted = decisions.filter((d) => (!robot || d.robot === robot) && (!ruleset || d.ruleset === ruleset)
      && `${d.robot} ${d.headline} ${d.grounds}`.toLowerCase().includes(words));
    const kept = decisionCount > decisions.length ? ` of the last ${decisions.length}` : "";
    byId("count").textContent = `${this.unlisted.length}${kept} · click one to see its moment and its grounds`;
    byId("list").replaceChildren();
    this.listMore();
  }

  listMore() {
    for (const { t, robot, ruleset, headline, grounds } of this.unlisted.splice(0, PAGE_OF_DECISIONS)) {
      const about = make("div", "", this.dotOf(robot), make("b", "", robot), make("span", "soft", `${t.toFixed(2)} s`), make("span", "tag push", ruleset));
      const entry = make("button", "decision", about, make("div", "", `${headline}.`), ...grounds.split("\n").map(groundsLine));
      entry.onclick = () => {
        document.querySelector(".decision.open")?.classList.remove("open");
        entry.classList.add("open");
        this.jump(t, robot);
      };
      byId("list").append(entry);
    }
    byId("more").hidden = !this.unlisted.length;
  }

  select(index) {
    this.view.selected = index;
    byId("robot").value = this.record.scenery.robots[index]?.name ?? "";
    this.listDecisions();
    this.drawCharts();
  }

  jump(time, robot) {
    this.play(false);
    this.time = time;
    this.view.selected = this.view.indices.get(robot) ?? null;
    this.drawCharts();
  }

  drawCharts() {
    drawLanes(this.record, this.view.selected);
    drawPlots(this.record, this.view.selected);
    this.seek(this.time);
  }

  seek(time) {
    this.time = byId("scrubber").value = clamp(time, 0, this.record.end);
    byId("clock").textContent = `${this.time.toFixed(1)} / ${this.record.end.toFixed(1)} s`;
    for (const cursor of document.querySelectorAll(".chart i")) cursor.style.left = `${cursor.previousSibling.xAt(this.time)}px`;
    this.view.show(this.record.frameAt(this.time));
  }

  play(playing) {
    cancelAnimationFrame(this.ticking);
    this.playing = playing;
    byId("play").textContent = playing ? "Pause" : "Play";
    if (!playing) return;
    if (this.time >= this.record.end) this.time = 0;
    let before = null;
    const tick = (now) => {
      this.seek(this.time + (now - (before ?? now)) / 1000 * byId("rate").value);
      before = now;
      if (this.time < this.record.end) this.ticking = requestAnimationFrame(tick);
      else this.play(false);
    };
    this.ticking = requestAnimationFrame(tick);
  }
}

async function start() {
  const data = await pageData();
  new Report(new Record(data, new Int32Array(await inflate(data.motion).arrayBuffer())));
  document.body.dataset.ready = "";
}
