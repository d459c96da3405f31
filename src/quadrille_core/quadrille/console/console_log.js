// The log of orders, questions and answers: the selected robot's, or the whole fleet's.

const LONGEST_LOG = 200; // entries of each robot, besides its open orders
const FAILURES = ["failed", "refused", "timed_out"];

/** @param {Card} card */
const isOpenOrder = ({ status }) => status === "queued" || status === "running";
/** @param {Card} card */
const statusWords = ({ status }) => status.replace("_", " ");
/** @param {string} robot That it was given to. @param {string} id */
const orderKey = (robot, id) => `${robot} ${id}`;

/** @typedef {{element: HTMLElement, robots: (?string)[], card?: Card, gist?: string, bar?: HTMLProgressElement}} LogEntry */

class OrderLog {
  /** @type {?string} */ robot = null;
  /** @type {Set<LogEntry>} */ entries = new Set();
  /** @type {Map<string, LogEntry>} */ orders = new Map();
  /** @type {Map<string, Card>} Each robot's last failure, until the operator has looked at that robot. */
  failures = new Map();

  /** @param {{onCancel: (card: Card) => void, onSuggestion: (card: Card) => void}} actions */
  constructor(actions) {
    this.actions = actions;
  }

  /** @param {?string} robot */
  select(robot) {
    this.robot = robot;
    this.failures.delete(robot);
    for (const entry of this.entries) this.filter(entry);
    byId("log").classList.toggle("fleet", robot === null);
    this.showFailures();
    this.scrollToEnd();
  }

  /** @param {LogEntry} entry */
  filter({ element, robots, card }) {
    element.hidden = !(robots.includes(this.robot) || (card && this.robot === null));
  }

  scrollToEnd() {
    byId("log").scrollTop = byId("log").scrollHeight;
  }

  /** @param {?string} robot @param {HTMLElement} element @param {Card} [card] */
  add(robot, element, card) {
    const entry = { element, robots: [robot], card };
    const past = [...this.entries].filter((old) => old.robots.includes(robot) && !(old.card && isOpenOrder(old.card)));
    for (const old of past.slice(0, -LONGEST_LOG)) {
      old.element.remove();
      this.entries.delete(old);
      if (old.card) this.orders.delete(orderKey(old.card.given_to, old.card.id));
    }
    this.entries.add(entry);
    this.filter(entry);
    byId("log").append(element);
    return entry;
  }

  /** An answer's indented lines are its grounds. @param {?string} robot @param {string} text @param {string} className */
  say(robot, text, className) {
    const line = (words) => (words.startsWith(" ") ? groundsLine(words) : make("p", "", words));
    if (!this.add(robot, make("div", className, ...text.split("\n").map(line))).element.hidden) this.scrollToEnd();
  }

  /** @param {LiveState} state */
  track({ cards, cancelling, paused }) {
    const log = byId("log");
    let follow = cards.length > 0 && log.scrollHeight - log.scrollTop - log.clientHeight < 30;
    for (const card of cards) {
      const key = orderKey(card.given_to, card.id), known = this.orders.get(key);
      const entry = known ?? this.add(card.given_to, make("div", "order"), card);
      this.orders.set(key, Object.assign(entry, { card, robots: [card.given_to, card.robot] }));
      this.filter(entry);
      follow ||= !known && card.given_to === this.robot;
      if (FAILURES.includes(card.status) && !entry.robots.includes(this.robot)) this.failures.set(card.robot, card);
    }
    const unwanted = new Set(cancelling.map((pair) => orderKey(...pair)));
    for (const [key, entry] of this.orders) this.draw(entry, unwanted.has(key), paused);
    if (follow) this.scrollToEnd();
    this.showFailures();
  }

  /** Progress alone replaces nothing, so a click on Cancel is never lost. @param {LogEntry} entry */
  draw(entry, unwanted, paused) {
    const { card, element } = entry, { text, status, reason, step, robot, suggestion } = card, open = isOpenOrder(card);
    if (!element.firstChild) {
      entry.bar = make("progress", "");
      element.append(makeButton("Cancel", "cancel", () => this.actions.onCancel(entry.card)), make("div", ""), entry.bar);
    }
    Object.assign(entry.bar, { hidden: status !== "running", value: card.progress });
    element.firstChild.hidden = !open || unwanted;
    const waiting = open && (unwanted ? "to be cancelled" : paused && status === "queued" && "the fleet is paused");
    const detail = waiting || reason || (status === "running" && step !== text ? step : "");
    const gist = [status, robot, detail].join();
    if (entry.gist === gist) return;
    entry.gist = gist;
    const holder = robot === card.given_to ? make("span", "holder tag", robot) : make("span", "tag", `taken by ${robot}`);
    element.children[1].replaceChildren(
      holder, make("b", "", text), " · ", make("span", status, statusWords(card)), make("div", "soft", detail),
      suggestion && makeButton(suggestion, "suggestion", () => this.actions.onSuggestion(card)),
    );
  }

  showFailures() {
    const [first, ...others] = this.failures.values();
    const more = others.length ? ` Also ${someOf(others.map(({ robot }) => robot))}.` : "";
    showBanner(byId("failures"), first ? `${first.robot}: “${first.text}” ${first.status === "refused" ? "was " : ""}${statusWords(first)}.${more}` : "");
  }
}
