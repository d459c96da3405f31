// The table of orders.

/** @param {Record} record @param {ReportSelection} selection */
function showOrders(record, selection) {
  for (const order of record.orders) {
    const { robot, text, kind, start, end, reason } = order;
    const span = start === null ? "not started" : `${start.toFixed(1)} – ${inSeconds(end)}`;
    const cells = [["", who(record, robot)], ["", text], [kind.replace(" ", "_"), kind], ["when", span], ["", reason]];
    byId("rows").append(linkRow(make("tr", "", ...cells.map(([style, content]) => make("td", style, content))), order, selection));
  }
}
