// The box in which orders and questions are typed.

const HINTS = ["Why did you wait?", "Who had right of way?", "What are you doing?", "When will you arrive?", "Are you stable?"];

class EntryBox {
  /** @type {?string} */ robot = null;
  /** @type {?{robot: string, id: string, text: string}} The last order, until it is known not to be refused. */
  awaited = null;
  sending = Promise.resolve(); // so that orders arrive as they were typed

  /** @param {Command} command @param {OrderLog} log */
  constructor(command, log) {
    Object.assign(this, { command, log, words: byId("words") });
    byId("order").onclick = () => this.submit(false);
    byId("ask").onclick = () => this.submit(true);
    this.words.onkeydown = (event) => { if (event.key === "Enter" && !event.isComposing) this.submit(); };
    byId("hints").append(...HINTS.map((hint) => makeButton(hint, "", () => this.ask(this.robot, hint))));
  }

  /** @param {?string} robot */
  select(robot) {
    this.robot = robot;
    for (const control of document.querySelectorAll("#hints button, .entry > *")) control.disabled = robot === null;
    this.words.placeholder = robot ? `Tell or ask ${robot}` : "Select a robot first";
  }

  /** @param {string} text */
  offer(text) {
    this.words.value = text;
    this.words.focus();
  }

  /** @param {boolean} [asking] If it is not given, the words decide. */
  submit(asking) {
    const { robot } = this, text = this.words.value.trim();
    this.words.value = "";
    if (text) this.sending = this.sending.then(() => this.send(robot, text, asking));
  }

  /** @param {string} robot @param {string} text @param {boolean} [asking] */
  async send(robot, text, asking) {
    const question = asking ?? await this.command("is_question", { text });
    if (question) {
      this.ask(robot, text); // an order does not wait for its answer
      return;
    }
    const id = question === null ? null : await this.command("order", { robot, text });
    if (id === null) this.putBack(robot, text);
    else this.awaited = { robot, id, text };
  }

  /** @param {string} robot @param {string} text */
  async ask(robot, text) {
    this.log.say(robot, text, "mine");
    const answer = await this.command("ask", { robot, text });
    if (answer !== null) this.log.say(robot, answer, "answer");
  }

  // Call it after the log has taken in a state.
  followOrder() {
    const { robot, id, text } = this.awaited ?? {}, card = this.log.orders.get(orderKey(robot, id))?.card;
    if (!card || isOpenOrder(card)) return;
    if (card.status === "refused") this.putBack(robot, text);
    this.awaited = null;
  }

  /** Never over what has been typed since, nor for another robot. @param {string} robot @param {string} text */
  putBack(robot, text) {
    if (robot === this.robot && !this.words.value) this.words.value = text;
  }
}
