// The report: panels that share one Selection, and otherwise know nothing of each other.

/** @param {Record} record */
function showFigures({ scenery, orders, gaps, end, run, decisionCount }) {
  document.title = `${scenery.title} · Quadrille report`;
  byId("title").textContent = scenery.title;
  const least = gaps.reduce((a, b) => Math.min(a, b ?? Infinity), Infinity);
  const figures = [
    [`${orders.filter(({ kind }) => kind === "done").length} of ${orders.length}`, "orders done"],
    [scenery.robots.length, scenery.robots.length > 1 ? "robots" : "robot"],
    [inSeconds(end), "simulated"],
    ...(least < Infinity ? [[`${least.toFixed(2)} m`, "least distance"]] : []),
    [decisionCount, "decisions"],
  ];
  byId("figures").append(...figures.map(([value, what]) => make("span", "", make("b", "", `${value}`), what)),
    make("span", "", `${run.transport} transport, seed ${run.seed}`));
}

async function start() {
  const data = await pageData();
  const record = new Record(data, new Int32Array(await inflate(data.motion).arrayBuffer()));
  const selection = new ReportSelection(record);
  showFigures(record);
  for (const show of [showTrouble, showPlayer, showCause, showDecisions, showTimeline, showLosses, showMap, showPlots, showOrders]) {
    show(record, selection);
  }
  selection.onChoice(() => markRows(selection));
  bindAddress(record, selection);
  document.body.dataset.ready = "";
}
