// Before a step is shown, its questions are asked. They come with their answers from Python.

class Quiz {
  constructor(player) {
    Object.assign(this, { player, panel: player.find(".sdb-quiz"), pins: player.find(".sdb-pins"), marks: new Map() });
    player.screen.canvas.addEventListener("click", (event) => this.pickNear(event));
    player.screen.onpresent = () => this.pinAll();
  }

  load(asides) {
    this.questions = asides.filter(({ kind }) => kind === "question");
    this.marks.clear();
    this.close();
  }

  // The first unanswered question that comes before a step.
  due(position) {
    return this.questions.find((question) => question.position === position && !this.marks.has(question));
  }

  close() {
    this.question = null;
    this.panel.hidden = true;
    this.pins.replaceChildren();
  }

  // Called when the player has shown a step or an aside: asks its question, or gives the score.
  follow(aside) {
    if (aside && aside === this.question) return;
    this.close();
    if (aside?.kind === "question") this.ask(aside);
    else if (this.questions.length && this.player.position === this.player.last) this.score();
  }

  say(text, ...buttons) {
    const line = Object.assign(element("span", "sdb-verdict"), { textContent: text, hidden: !text });
    const made = buttons.map(([textContent, action]) =>
      Object.assign(element("button", ""), { type: "button", textContent, onclick: () => (this.player.focus(), action()) }),
    );
    this.panel.replaceChildren(line, ...made);
    this.panel.hidden = false;
  }

  ask(question) {
    Object.assign(this, { question, picked: new Set() });
    const choices = question.choices.map((text, i) => [text, () => this.answer([i])]);
    this.say("", ...(choices.length ? choices : [[this.player.say("check"), () => this.answer([...this.picked])]]));
    for (const [point, , , name] of question.candidates) {
      const pin = Object.assign(element("button", "sdb-pin"), { type: "button", onclick: () => this.pick(point) });
      pin.setAttribute("aria-label", name);
      this.pins.append(pin);
    }
    this.pinAll();
  }

  get open() {
    return this.question && !this.marks.has(this.question);
  }

  pinAll() {
    this.question?.candidates.forEach(([point, x, y], i) => {
      const [pin, due] = [this.pins.children[i], this.question.answer.includes(point)];
      this.player.screen.pin(pin, x, y);
      pin.setAttribute("aria-pressed", this.picked.has(point));
      pin.dataset.mark = this.open ? "" : due ? "due" : this.picked.has(point) ? "wrong" : "";
    });
  }

  pickNear(event) {
    if (!this.open) return;
    const [{ screen, pointing }, { candidates }] = [this.player, this.question];
    const [spot, [points, xs, ys]] = [screen.locate(event), [0, 1, 2].map((i) => candidates.map((each) => each[i]))];
    const point = pointing.glassAt(spot, 0) ? pointing.markAt(spot, 0) : points[nearest(spot, xs, ys)];
    if (points.includes(point)) this.pick(point);
  }

  pick(point) {
    if (this.open && !this.picked.delete(point)) this.picked.add(point);
    this.pinAll();
  }

  // Marks the answer `given`. Without one it reveals the answer, since a clicker cannot choose.
  answer(given) {
    const { answer, choices, reason } = this.question;
    const right = given && given.length === answer.length && given.every((each) => answer.includes(each));
    const told = choices.length ? this.player.say("answer", { what: choices[answer[0]] }) : "";
    this.marks.set(this.question, right);
    const verdict = right ? this.player.say("right") : given ? `${this.player.say("wrong")} ${told}` : told;
    this.say(`${verdict} ${reason}`, [this.player.say("go_on"), () => this.player.act("next")]);
    this.panel.firstChild.dataset.right = right;
    this.pinAll();
  }

  score() {
    const marks = [...this.marks.values()].filter((mark) => mark !== undefined);
    const [right, left] = [marks.filter(Boolean).length, this.questions.length - marks.length];
    const again = () => (this.marks.clear(), this.player.go(0));
    const score = this.player.say(left ? "score_open" : "score", { right, total: this.questions.length, left });
    this.say(score, [this.player.say("again"), again]);
  }
}
