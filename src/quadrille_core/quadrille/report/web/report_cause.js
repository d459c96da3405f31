// The card that says why the selected wait, detour, incident or order came about.

/** @param {Record} record @param {ReportSelection} selection */
function showCause(record, selection) {
  byId("close").onclick = () => selection.choose(selection.robot);
  selection.onChoice(() => {
    const { event } = selection;
    byId("cause").hidden = !event || event.kind === "decision";
    if (!byId("cause").hidden) byId("account").replaceChildren(...accountOf(record, event));
  });
}

/** @param {Record} record @param {RunEvent} event @returns {HTMLElement[]} */
function accountOf(record, { robot, kind, time, end, text, reason, causes }) {
  const title = make("h3", "", who(record, robot), ` · ${kind} `, make("span", "when", `at ${inSeconds(reason === undefined ? time : end)}`));
  const lines = [title, make("p", "", reason === undefined ? `${text}.` : `“${text}”`)];
  if (reason) lines.push(make("p", "", reason));
  if (causes?.length === 0) lines.push(make("p", "soft", "No decision of this robot's accounts for it."));
  for (const { t, headline, grounds } of causes ?? []) {
    lines.push(make("p", "", make("span", "when", `${inSeconds(t)} `), `${headline}.`), ...grounds.split("\n").map(groundsLine));
  }
  return lines;
}
