// The console's areas other than the 3D view.

const LEG_NAMES = ["FL", "FR", "RL", "RR"];
const LONGEST_LOG = 200;

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function showRules(element, rules, instead) {
  const gist = JSON.stringify(rules ?? null);
  if (element.gist === gist) return;
  element.gist = gist;
  if (!rules) return element.replaceChildren(make("p", "empty", instead));
  const row = ({ name, source, text, firing, last, action }) => {
    const when = last === null ? source : `${firing ? "since" : "last at"} ${last.toFixed(1)} s · ${source}`;
    const title = make("div", "", make(firing ? "b" : "span", "", name), make("span", "soft push", when));
    const entry = make("div", firing ? "rule firing" : "rule", title, ...(firing ? [make("div", "grounds quoted", text)] : []));
    return Object.assign(entry, { title: action ? `${text}\nIt chose to ${action}.` : text });
  };
  const firing = rules.filter((rule) => rule.firing);
  const heading = firing.length ? firing.map(row) : [make("p", "empty", "None is firing.")];
  element.replaceChildren(...heading, ...rules.filter((rule) => !rule.firing).map(row));
}

function showStance(element, stance) {
  element.hidden = !stance;
  if (!stance) return;
  const legs = LEG_NAMES.filter((_, leg) => stance.support[leg]).join(" ") || "none";
  const where = stance.margin > 0 ? "inside" : "outside";
  const margin = stance.margin === null ? "" : ` · centre of gravity ${Math.abs(100 * stance.margin).toFixed(0)} cm ${where}`;
  setText(element, `Support legs: ${legs}${margin}`);
}

// One robot's orders, questions and answers.
class Conversation {
  entries = [];
  orders = new Map();

  add(entry) {
    this.entries.push(entry);
    this.entries.splice(0, this.entries.length - LONGEST_LOG);
    if (this.shown) this.show();
    return entry;
  }

  show() {
    byId("log").replaceChildren(...this.entries);
    byId("log").scrollTop = byId("log").scrollHeight;
  }

  // An answer's indented lines are its grounds.
  answer(text, className = "answer") {
    const line = (words) => (words.startsWith(" ") ? groundsLine(words) : make("p", "", words));
    this.add(make("div", className, ...text.split("\n").map(line)));
  }

  track(orders) {
    for (const { id, text, status, reason, step, progress } of orders) {
      if (!this.orders.has(id)) this.orders.set(id, this.add(make("div", "order")));
      const entry = this.orders.get(id), gist = [status, step, progress.toFixed(2)].join();
      if (entry.gist === gist) continue;
      entry.gist = gist;
      const detail = reason || (status === "running" && step !== text ? step : "");
      entry.replaceChildren(make("b", "", text), " · ", make("span", status, status.replace("_", " ")), make("div", "soft", detail));
      if (status === "running") entry.append(Object.assign(make("progress", ""), { value: progress }));
    }
  }
}
