// Before a step is shown, its questions are asked. They come with their answers from Python.

// A tap this soon after the quiz has changed was aimed at what was there before.
const DOUBLE_TAP_MS = 500;

class Quiz {
  constructor(player) {
    Object.assign(this, { player, panel: player.find(".sdb-quiz"), pins: player.find(".sdb-pins"), marks: new Map() });
    player.screen.canvas.addEventListener("click", (event) => this.pickNear(event));
    player.screen.onpresent = () => this.pinAll();
  }

  // `marks` holds the answer given to each question, or null where it was only told.
  load(asides) {
    const kept = this.questions && this.saved();
    this.questions = asides.filter(({ kind }) => kind === "question");
    this.player.root.toggleAttribute("data-quiz", this.questions.length > 0);
    this.restore(kept);
    this.close();
  }

  // The answers so far, with what tells these questions from others wherever their steps fall.
  saved() {
    const asked = JSON.stringify(this.questions.map(({ chapter, event, answer, reason }) => [chapter, event, answer, reason]));
    return { asked, given: this.questions.map((question) => this.marks.get(question)) };
  }

  restore(saved) {
    const given = saved?.asked === this.saved().asked ? saved.given : [];
    this.marks = new Map(given.map((each, i) => [this.questions[i], each]).filter(([, each]) => each !== undefined));
  }

  // The questions that are scored together: those of a lesson's chapter, or else all.
  get own() {
    const { contents, description } = this.player;
    return this.questions.filter(({ chapter }) => !contents.starts.length || chapter === description.chapter);
  }

  get fresh() {
    return this.player.root.hasAttribute("data-fresh");
  }

  // For a moment, the style sheet lets no tap reach the buttons that answer or go on.
  freshen() {
    const { root } = this.player;
    root.toggleAttribute("data-fresh", true);
    clearTimeout(this.settling);
    this.settling = setTimeout(() => root.removeAttribute("data-fresh"), DOUBLE_TAP_MS);
  }

  // The first unanswered question that comes before a step.
  due(position) {
    return this.questions.find((question) => question.position === position && !this.marks.has(question));
  }

  close() {
    this.question = null;
    this.panel.hidden = true;
    this.panel.replaceChildren();
    this.pins.replaceChildren();
  }

  // Called when the player has shown a step or an aside: asks its question, or gives the score.
  follow(aside) {
    if (aside && aside === this.question) return;
    this.close();
    const { contents, description, position } = this.player;
    const [first, last] = contents.span(description.chapter);
    if (aside?.kind === "question") this.ask(aside);
    else if (this.own.length && position === last) this.score(first);
  }

  say(text, ...buttons) {
    const line = Object.assign(element("span", "sdb-verdict"), { textContent: text, hidden: !text });
    const made = buttons.map(([textContent, action]) =>
      Object.assign(element("button", ""), { type: "button", textContent, onclick: () => (this.freshen(), this.player.focus(), action()) }),
    );
    this.panel.replaceChildren(line, ...made);
    this.panel.hidden = false;
    this.freshen();
  }

  ask(question) {
    Object.assign(this, { question, picked: new Set(question.choices.length ? [] : this.marks.get(question)) });
    const choices = question.choices.map((text, i) => [text, () => this.answer([i])]);
    this.say("", ...(choices.length ? choices : [[this.player.say("check"), () => this.answer([...this.picked])]]));
    for (const [point, , , name] of question.candidates) {
      const pin = Object.assign(element("button", "sdb-pin"), { type: "button", onclick: () => this.pick(point) });
      pin.setAttribute("aria-label", name);
      this.pins.append(pin);
    }
    if (!this.open) this.tell();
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
    if (!this.open || (this.fresh && event.pointerType === "touch")) return;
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
  answer(given = null) {
    this.marks.set(this.question, given);
    this.onmark?.();
    this.tell();
  }

  // It is null for a question that has had no answer.
  isRight(question) {
    const [given, { answer }] = [this.marks.get(question), question];
    return given ? given.length === answer.length && given.every((each) => answer.includes(each)) : null;
  }

  tell() {
    const { answer, choices, reason } = this.question;
    const [given, right] = [this.marks.get(this.question), this.isRight(this.question)];
    const told = choices.length ? this.player.say("answer", { what: choices[answer[0]] }) : "";
    const verdict = right ? this.player.say("right") : given ? `${this.player.say("wrong")} ${told}` : told;
    this.say(`${verdict} ${reason}`, [this.player.say("go_on"), () => this.player.act("next")]);
    this.panel.firstChild.dataset.right = right;
    this.pinAll();
  }

  // `first` is the position from which Try again starts.
  score(first) {
    const { own } = this;
    const [right, left] = [true, null].map((mark) => own.filter((each) => this.isRight(each) === mark).length);
    const again = () => (own.forEach((each) => this.marks.delete(each)), this.player.go(first));
    const score = this.player.say(left ? "score_open" : "score", { right, total: own.length, left });
    this.say(score, [this.player.say("again"), again]);
  }
}
