// The list of decisions: the selected robot's, a page at a time, from near the selected event.

const PAGE_OF_DECISIONS = 150;

/** @param {Record} record @param {ReportSelection} selection */
function showDecisions(record, selection) {
  const { decisions, decisionCount } = record, list = byId("list");
  let matching = [], first = 0, last = 0, listedFor;
  const rows = (from, to) => matching.slice(from, to).map((decision) => decisionRow(record, decision, selection));
  const extend = (before, after) => {
    const from = Math.max(first - before, 0), to = Math.min(last + after, matching.length);
    list.prepend(...rows(from, first));
    list.append(...rows(last, to));
    [first, last] = [from, to];
    byId("earlier").hidden = first === 0;
    byId("more").hidden = last === matching.length;
    markRows(selection);
  };
  const relist = () => {
    const { robot, event } = selection, ruleset = byId("ruleset").value, words = byId("search").value.toLowerCase();
    matching = decisions.filter((d) => (!robot || d.robot === robot) && (!ruleset || d.ruleset === ruleset)
      && `${d.robot} ${d.headline} ${d.grounds}`.toLowerCase().includes(words));
    const kept = decisionCount > decisions.length ? `, among the last ${decisions.length}` : "";
    byId("count").textContent = `${matching.length}${robot ? ` of ${robot}'s` : ""}${kept}`;
    const near = matching.includes(event) ? matching.indexOf(event) : Math.max(lastBy(matching, event?.time ?? -1, (d) => d.t), 0);
    first = last = near - near % PAGE_OF_DECISIONS;
    listedFor = robot;
    list.replaceChildren();
    extend(0, PAGE_OF_DECISIONS);
    list.parentElement.scrollTop = list.children[near - first]?.offsetTop ?? 0;
  };
  byId("ruleset").append(...[...new Set(decisions.map(({ ruleset }) => ruleset))].sort().map((name) => new Option(name, name)));
  byId("ruleset").onchange = byId("search").oninput = relist;
  byId("earlier").onclick = () => extend(PAGE_OF_DECISIONS, 0);
  byId("more").onclick = () => extend(0, PAGE_OF_DECISIONS);
  selection.onChoice(() => {
    if (listedFor !== selection.robot || !matching.slice(first, last).includes(selection.event)) relist();
  });
}

/** @param {Record} record @param {RunEvent & Decision} decision @param {ReportSelection} selection */
function decisionRow(record, decision, selection) {
  const { t, robot, ruleset, headline, grounds } = decision;
  const about = make("div", "", who(record, robot), make("span", "when", `${t.toFixed(2)} s`), make("span", "tag push", ruleset));
  return linkRow(make("button", "decision", about, make("div", "", `${headline}.`), ...grounds.split("\n").map(groundsLine)), decision, selection);
}
