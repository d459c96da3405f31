// Orders, incidents, delays and decisions in one form, so that any panel can list or select them.

/**
 * @typedef {{t: number, robot: string, ruleset: string, headline: string, grounds: string}} Decision
 *
 * @typedef {object} RunEvent
 * @property {string} id names it in the page's address
 * @property {string} robot
 * @property {string} kind such as "failed", "halted" or "wait"
 * @property {number} time the moment that shows it best
 * @property {number | null} start null for an order that was never reached
 * @property {number} end
 * @property {string} text
 * @property {string} [reason]
 * @property {boolean} [grave] whether work was left undone, or a robot could do none
 * @property {Decision[]} [causes]
 * @property {"wait" | "detour" | "down"} [loss] the kind of time that it lost
 * @property {number} [seconds] how much
 * @property {number[]} [at] where
 */

const INCIDENT_WORDS = {
  halted: "Its software was down", fallen: "It lay fallen", "battery flat": "Its battery was flat",
  stopped: "Its stop was latched", paused: "It was paused", "no radio": "Its radio was cut",
};

/** @param {number} time */
const inSeconds = (time) => `${time.toFixed(1)} s`;

/** @param {Record} record @returns {RunEvent[]} */
function orderEvents({ orders, end }) {
  return orders.map(({ robot, text, status, reason, started, ended }, i) => ({
    id: `order-${i}`, robot, text, reason, kind: status.replace("_", " "), grave: status !== "done" && status !== "cancelled",
    time: (status === "done" ? started : ended) ?? end, start: started, end: ended ?? end,
  }));
}

/** @param {Record} record @returns {RunEvent[]} */
function incidentEvents(record) {
  return record.incidents.map(({ robot, kind, start, end, disables }, i) => {
    const seconds = (end ?? record.end) - start, span = end === null ? "from then to the end of the run" : `for ${inSeconds(seconds)}`;
    const text = kind === "pushed" ? "The scenario gave it a push" : `${INCIDENT_WORDS[kind]} ${span}`;
    const loss = disables && { loss: "down", seconds, at: record.positionAt(record.indices.get(robot), start) };
    return { id: `incident-${i}`, robot, kind, text, time: start, start, end: end ?? record.end, grave: disables, ...loss };
  });
}

/** @param {Record} record @returns {RunEvent[]} */
function delayEvents({ delays }) {
  return delays.map(({ robot, kind, start, seconds, at, causes }, i) => ({
    id: `delay-${i}`, robot, kind, loss: kind, seconds, at, causes, time: start, start, end: kind === "wait" ? start + seconds : start,
    text: kind === "wait" ? `It stood for ${inSeconds(seconds)}` : `Its trip grew ${inSeconds(seconds)} longer`,
  }));
}

/** @param {Record} record @returns {(RunEvent & Decision)[]} */
function decisionEvents({ decisions }) {
  return decisions.map((decision, i) => ({
    ...decision, id: `decision-${i}`, kind: "decision", text: decision.headline, time: decision.t, start: decision.t, end: decision.t,
  }));
}
