// The pieces of which the report's lists and legends are made.

/** A robot's name after its colour, or "anyone". @param {Record} record @param {string} name */
const who = (record, name) => make("span", "who", dot(record.scenery.robots[record.indices.get(name)]?.colour ?? SLATE), name);

/** @param {string} id @param {[string, string][]} entries each a name and a CSS colour */
function showLegend(id, entries) {
  byId(id).append(...entries.map(([name, colour]) => {
    const swatch = make("span", "dot");
    swatch.style.background = colour;
    return make("span", "", swatch, name);
  }));
}

/**
 * Makes a row open its event, and show when that or its robot is selected.
 * @param {HTMLElement} row @param {RunEvent} event @param {ReportSelection} selection
 */
function linkRow(row, event, selection) {
  Object.assign(row.dataset, { robot: event.robot, event: event.id });
  row.onclick = () => selection.open(event);
  return row;
}

/** @param {Record} record @param {RunEvent} event @param {ReportSelection} selection */
function eventRow(record, event, selection) {
  const { time, robot, kind, grave, text, reason, causes } = event, why = reason || causes?.[0]?.headline;
  const words = make("span", "", reason === undefined ? `${text}${why ? "" : "."}` : `“${text}”`, make("span", "soft", why ? ` – ${why}` : ""));
  const row = make("button", "event", make("span", "when", inSeconds(time)), who(record, robot), make("span", grave ? "tag grave" : "tag", kind), words);
  return linkRow(row, event, selection);
}

/** @param {ReportSelection} selection */
function markRows({ robot, event }) {
  for (const row of document.querySelectorAll("[data-robot]")) {
    row.classList.toggle("chosen", row.dataset.robot === robot && !row.matches(".decision, #longest *"));
    row.classList.toggle("open", event !== null && row.dataset.event === event.id);
  }
}
