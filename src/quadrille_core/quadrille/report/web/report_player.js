// The 3D replay, with its scrubber and its choice of a robot.

/** @param {Record} record @param {ReportSelection} selection */
function showPlayer(record, selection) {
  const { scenery, end } = record;
  const view = new View(byId("view"), scenery, { Routes: true, "Right of way": true, Discs: false, Follow: false });
  const play = playback(record, selection);
  view.onSelect = (index) => selection.choose(scenery.robots[index]?.name ?? null);
  byId("robot").append(...scenery.robots.map(({ name }) => new Option(name, name)));
  byId("robot").onchange = (event) => selection.choose(event.target.value);
  Object.assign(byId("scrubber"), { max: end, oninput: (event) => selection.seek(+event.target.value) });
  showLegend("ground", scenery.masks.map(({ name, colour }) => [name, css(colour)]));
  selection.onChoice(() => {
    if (selection.event) play(false);
    byId("robot").value = selection.robot ?? "";
    view.selected = selection.index;
    view.redraw();
  });
  selection.onTime(() => {
    byId("scrubber").value = selection.time;
    byId("clock").textContent = `${selection.time.toFixed(1)} / ${inSeconds(end)}`;
    const frame = record.frameAt(selection.time);
    view.show(frame);
    view.labels.ariaLabel = describeFrame(scenery, frame);
  });
  view.labels.role = "img";
}

/** What is amiss in the view, for those who cannot see it. */
function describeFrame({ robots }, { troubles, closed }) {
  const amiss = [...troubles.flatMap((trouble, i) => (trouble ? [`${robots[i].name}: ${trouble.kind}`] : [])), ...closed.map((zone) => `${zone}: closed`)];
  return ["The replay", ...amiss].join(". ");
}

/**
 * Wires the Play button.
 * @param {Record} record @param {ReportSelection} selection
 * @returns {(playing: boolean) => void} starts or pauses the replay
 */
function playback({ end }, selection) {
  let ticking = 0;
  const tick = (now, before = now) => {
    selection.seek(selection.time + (now - before) / 1000 * byId("rate").value);
    if (selection.time < end) ticking = requestAnimationFrame((next) => tick(next, now));
    else play(false);
  };
  const play = (playing) => {
    cancelAnimationFrame(ticking);
    if (playing && selection.time >= end) selection.seek(0);
    ticking = playing ? requestAnimationFrame((now) => tick(now)) : 0;
    byId("play").textContent = playing ? "Pause" : "Play";
  };
  byId("play").onclick = () => play(!ticking);
  return play;
}
