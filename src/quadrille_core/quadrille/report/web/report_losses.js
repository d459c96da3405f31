// The time that each robot lost, as a table that sorts, and under it the longest single losses.

const LOSS_COLUMNS = { robot: "Robot", wait: "Waits", detour: "Detours", down: "Out of action", total: "Total" };
const MOST_LOSSES = 30;

/** @param {Record} record @param {ReportSelection} selection */
function showLosses(record, selection) {
  const totals = record.scenery.robots.map(({ name }) => ({ robot: name, wait: 0, detour: 0, down: 0, total: 0 }));
  for (const { robot, loss, seconds } of record.losses) {
    for (const column of [loss, "total"]) totals[record.indices.get(robot)][column] += seconds;
  }
  const rows = new Map(totals.map((own) => [own, totalsRow(record, own, selection)]));
  const sortBy = (column) => {
    const heading = byId(`by-${column}`), byName = column === "robot";
    const ascending = heading.ariaSort ? heading.ariaSort === "descending" : byName;
    for (const other of byId("columns").children) other.ariaSort = null;
    heading.ariaSort = ascending ? "ascending" : "descending";
    const compare = (a, b) => (byName ? a.localeCompare(b, "en", { numeric: true }) : a - b);
    totals.sort((a, b) => (ascending ? 1 : -1) * compare(a[column], b[column]));
    byId("totals").replaceChildren(...totals.map((own) => rows.get(own)));
  };
  for (const [column, words] of Object.entries(LOSS_COLUMNS)) {
    byId("columns").append(Object.assign(make("th", "", make("button", "", words)), { id: `by-${column}`, onclick: () => sortBy(column) }));
  }
  sortBy("total");
  selection.onChoice(() => {
    const longest = record.losses.filter(({ robot }) => robot === (selection.robot ?? robot)).slice(0, MOST_LOSSES);
    byId("longest").replaceChildren(...longest.map((event) => eventRow(record, event, selection)));
    byId("longest").hidden = !longest.length;
  });
}

/** @param {Record} record @param {ReportSelection} selection */
function totalsRow(record, { robot, wait, detour, down, total }, selection) {
  const cells = [wait, detour, down, total].map((seconds) => make("td", seconds ? "" : "soft", seconds ? seconds.toFixed(1) : "–"));
  const row = make("tr", "", make("td", "", who(record, robot)), ...cells);
  row.dataset.robot = robot;
  row.onclick = () => selection.choose(robot === selection.robot ? null : robot);
  return row;
}
