// The player's controls, shared by a saved page and the live stepper. The docstring in
// ../__init__.py says how the parts fit together.
//
// A source has these members:
//   seek({position, aside, share})  draws that place on the screen and calls `player.shown(...)`
//   outcome(plot, point, chapter)   finds the step that gives a point its final label and role
//   moves                           says whether it can show a step part of the way
//   playBeat(position, speed, wanted)  only in a lesson: plays the motion into a step, while `wanted()`

const MOTION_MS = 750;
const LEAST_STEP_SECONDS = 0.4;
const SWIPE_PIXELS = 40;
const KEYS = {
  " ": "space", p: "play", n: "notes", w: "notes-window",
  ArrowRight: "next", ArrowLeft: "back", PageDown: "next", PageUp: "back",
  ArrowDown: "clusters-next", ArrowUp: "clusters-back", Home: "first", End: "last",
  "+": "faster", "=": "faster", "-": "slower", f: "full", Escape: "dismiss",
  c: "contents", "]": "chapter-next", "[": "chapter-back",
};

// Whether a control has its own use for a key. None keeps those that a clicker sends to step.
function keepsKey(control, key) {
  if (["Escape", "PageDown", "PageUp"].includes(key)) return false;
  if (control.matches("select")) return !["ArrowRight", "ArrowLeft"].includes(key);
  return control.matches(".sdb-settings input") || (key === " " && control.matches("button:not(.sdb-controls *)"));
}

// `position` is the step on show, and `wanted` the one last asked for, which may still be on its way.
class Player {
  constructor(parent, source) {
    this.source = source;
    this.root = Object.assign(element("div", "sdb-player tex2jax_ignore mathjax_ignore", MARKUP), { tabIndex: 0 });
    this.root.setAttribute("role", "group");
    this.root.dataset.lmSuppressShortcuts = "true";
    parent.append(this.root);
    this.bar = this.find(".sdb-bar input");
    this.speed = Object.assign(this.find(".sdb-speed"), { value: 1 });
    this.screen = new Screen(this.root);
    this.caption = new Caption(this.find(".sdb-caption"));
    this.pointing = new Pointing(this);
    this.quiz = new Quiz(this);
    this.contents = new Contents(this);
    this.find('[data-act="notes"]').hidden = true;
    this.position = this.wanted = 0;
    this.listen();
    this.listenForSwipes();
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  focus() {
    this.root.focus({ preventScroll: true });
  }

  listen() {
    this.root.addEventListener("click", (event) => this.act(event.target.closest("[data-act]")?.dataset.act));
    this.root.addEventListener("keydown", (event) => this.key(event));
    // A notebook takes the focus for its cell on any press inside it.
    this.root.addEventListener("mousedown", (event) => event.stopPropagation());
    // Once a choice is made, the keys should step again, and not change the choice.
    this.root.addEventListener("change", ({ target }) => target.matches("select") && this.focus());
    this.screen.canvas.addEventListener("click", (event) => this.stepsOn(event) && !this.quiz.fresh && this.act("next"));
    this.bar.addEventListener("input", () => this.go(Number(this.bar.value)));
  }

  // Whether a click on the picture plays the next beat, and so is not meant for a point.
  stepsOn(event) {
    return Boolean(this.source.playBeat) && !event.shiftKey && !this.quiz.open;
  }

  listenForSwipes() {
    let start;
    this.screen.canvas.addEventListener("pointerdown", (event) => (start = event));
    this.screen.canvas.addEventListener("pointerup", (end) => {
      if (!start || end.pointerType === "mouse" || this.editing) return;
      const [across, down] = [end.clientX - start.clientX, end.clientY - start.clientY];
      if (Math.abs(across) > Math.max(SWIPE_PIXELS, Math.abs(down))) this.act(across < 0 ? "next" : "back");
    });
  }

  say(key, values = {}) {
    return fill(this.words[key], values);
  }

  translate(words) {
    translate(this.root, (this.words = words));
  }

  load(info) {
    this.info = info;
    this.root.lang = info.lang;
    this.translate(info.words);
    Object.assign(this.find(".sdb-footer"), { textContent: info.footer, hidden: !info.footer });
    this.description = this.motion = null;
    this.bar.max = this.last = info.numbers.length - 1;
    this.root.setAttribute("aria-label", info.title);
    for (const [name, colour] of Object.entries(info.theme)) this.root.style.setProperty(`--${name}`, colour);
    for (const kind of LANDMARKS) this.find(`.sdb-${kind}`).hidden = !info.asides.some((each) => each.kind === kind);
    this.screen.load(info);
    this.quiz.load(info.asides);
    this.contents.load(info);
    this.pointing.reset();
    this.pointing.close();
    paintBands(this.find(".sdb-bands"), info);
  }

  // Shows a step, or the aside with that index. It pauses, unless `playing` says that play() asked.
  go(position, aside = null, playing = false) {
    if (!playing) this.pause();
    this.motion = null;
    this.bar.value = this.wanted = Math.max(0, Math.min(this.last, position));
    this.aside = aside;
    return this.source.seek({ position: this.wanted, aside });
  }

  // Goes one step forward, or to the quiz question before it. If `hurried`, the motion is skipped.
  async forward(hurried, playing = false) {
    // A key that is held down stops at a question, and does not give its answer away.
    if (this.quiz.open) return hurried || this.quiz.answer();
    const { playBeat, moves } = this.source;
    if (playBeat && this.motion) return this.go(this.wanted, null, playing);
    const asked = this.info.asides[this.aside]?.kind === "question";
    // A question comes before its step. So does a landmark in a lesson, where no beat may be missed.
    const before = asked || (playBeat && this.aside !== null);
    const position = Math.min(this.wanted + !before, this.last);
    const question = this.quiz.due(position);
    if (question) return this.go(position, this.info.asides.indexOf(question));
    const resting = !this.motion && this.aside === null && this.wanted === this.position && position > this.wanted;
    const movable = playBeat ? resting || asked : resting && moves;
    if (hurried || !movable || matchMedia("(prefers-reduced-motion: reduce)").matches) return this.go(position, null, playing);
    if (!playing) this.pause();
    const motion = (this.motion = Symbol());
    const [speed, wanted] = [playing ? this.speed.value : 1, () => this.motion === motion];
    this.bar.value = this.wanted = position;
    this.quiz.close();
    await (playBeat ? playBeat(position, speed, wanted) : this.tween(position, speed, wanted));
    if (wanted()) return this.go(position, null, true);
  }

  // The clock decides how far a step has come, so a slow source shows fewer frames and takes no longer.
  async tween(position, speed, wanted) {
    for (let share = 0, start = performance.now(); share < 1 && wanted(); ) {
      await this.source.seek({ position, aside: null, share });
      await new Promise(requestAnimationFrame);
      share = ((performance.now() - start) * speed) / MOTION_MS;
    }
  }

  // The source calls this when it has drawn a frame. `settled` is false if a later one is due.
  shown({ position, aside, moving }, description, settled = true) {
    const { numbers, chapters, asides } = this.info;
    // A question is asked in its caption, which shows even if captions are off.
    if (this.caption.show(description.caption, !this.info.captions && asides[aside]?.kind !== "question")) {
      this.readUntil = performance.now() + (1000 * description.seconds) / this.speed.value;
    }
    this.find(".sdb-speaker").textContent = description.note || this.say("no_notes");
    this.copyNotes();
    const chapter = chapters[description.chapter];
    this.screen.present(description.closing ? { ...chapter, ...chapter.closing } : chapter);
    this.find(".sdb-count").textContent = this.say("count", { step: numbers[position], last: numbers[this.last] });
    this.root.toggleAttribute("data-moving", moving);
    if (moving) return this.pointing.hover(this.pointing.pointer);
    Object.assign(this, { position, description });
    if (settled && !this.motion) [this.bar.value, this.wanted, this.aside] = [position, position, aside];
    this.root.dataset.step = numbers[position];
    this.bar.setAttribute("aria-valuetext", this.say("at", { step: numbers[position] }));
    this.contents.follow(description.chapter);
    this.quiz.follow(asides[aside]);
    this.pointing.refresh();
  }

  async play() {
    if (this.position === this.last) this.go(0);
    const turn = this.setPlaying(Symbol());
    const wait = (time) => new Promise((done) => setTimeout(done, time));
    await wait(300 / this.speed.value);
    while (this.playing === turn && !this.quiz.open) {
      // Each step is awaited, so a slow source plays more slowly and builds no backlog.
      await this.forward(this.speed.value > 2, true);
      if (this.wanted === this.last) break;
      await wait((1000 * LEAST_STEP_SECONDS) / this.speed.value);
      while (this.playing === turn && performance.now() < this.readUntil) await wait(20);
    }
    if (this.playing === turn) this.pause();
  }

  pause() {
    if (this.playing) this.setPlaying(null);
  }

  setPlaying(playing) {
    const control = this.find('[data-act="play"]');
    control.querySelector("path").setAttribute("d", ICONS[playing ? "pause" : "play"]);
    control.dataset.label = playing ? "pause" : "play";
    translate(control.parentNode, this.words);
    this.caption.box.setAttribute("aria-live", playing && this.speed.value > 1 ? "off" : "polite");
    return (this.playing = playing);
  }

  // Jumps to the next (way = 1) or previous (-1) landmark of a kind. A landmark with a frame of its
  // own lies inside its step, so it is ordered just before that step.
  jump(kind, way) {
    const { asides } = this.info;
    const order = (position, aside) => (asides[aside]?.drawn ? position - 1 + (aside + 1) / (asides.length + 1) : position);
    const here = order(this.wanted, this.aside);
    // A chapter opens on the end of its first beat, so the landmarks within that beat are still to come.
    const opening = way > 0 && this.aside === null && this.contents.starts.includes(this.wanted);
    const passed = (each) => opening && each.drawn && each.position === this.wanted;
    const ahead = (each, i) => each.kind === kind && (passed(each) || way * (order(each.position, i) - here) > 0);
    const found = way > 0 ? asides.findIndex(ahead) : asides.findLastIndex(ahead);
    if (found >= 0) this.go(asides[found].position, asides[found].drawn ? found : null);
  }

  changeSpeed(by) {
    this.speed.value = SPEEDS[this.speed.selectedIndex + by] ?? this.speed.value;
    this.readUntil = 0;
  }

  async fillScreen() {
    if (this.root.classList.contains("sdb-filling")) return this.root.classList.remove("sdb-filling");
    try {
      await (document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen());
    } catch {
      // An iPhone has no full-screen call and an iframe may forbid it, so fill the window instead.
      this.root.classList.add("sdb-filling");
    }
  }

  // A window of their own can stay on the speaker's screen while the hall sees the picture.
  openNotes() {
    this.notesWindow = window.open("", "stepdbscan-notes", "popup,width=640,height=400");
    if (!this.notesWindow) return this.act("notes");
    const page = this.notesWindow.document;
    page.title = this.say("notes");
    page.body.style.cssText = "font: 28px/1.4 system-ui, sans-serif; white-space: pre-wrap; margin: 1em";
    // A clicker sends its keys to whichever window has the focus.
    page.onkeydown = (event) => this.key(event);
    this.copyNotes();
  }

  copyNotes() {
    if (this.notesWindow?.closed === false) this.notesWindow.document.body.textContent = this.find(".sdb-speaker").textContent;
  }

  act(name, hurried = false) {
    if (!name || !this.info) return;
    const dismiss = () => (this.pointing.close(), this.contents.show(false), this.focus());
    const actions = {
      first: () => this.go(0),
      back: () => this.go(this.wanted - 1),
      next: () => this.forward(hurried),
      last: () => this.go(this.last),
      play: () => (this.playing ? this.pause() : this.play()),
      space: () => this.act(this.source.playBeat && !this.playing ? "next" : "play", hurried),
      notes: () => this.find('[data-act="notes"]').setAttribute("aria-expanded", !this.find(".sdb-speaker").toggleAttribute("hidden")),
      "notes-window": () => this.openNotes(),
      faster: () => this.changeSpeed(1),
      slower: () => this.changeSpeed(-1),
      contents: () => this.contents.starts.length && this.contents.show(),
      "chapter-next": () => this.contents.go(this.description.chapter + 1),
      "chapter-back": () => this.contents.go(this.description.chapter - 1),
      full: () => this.fillScreen(),
      labelled: () => (this.go(this.pointing.chosen.position), dismiss()),
      dismiss,
    };
    for (const kind of LANDMARKS) {
      actions[`${kind}-next`] = () => this.jump(kind, 1);
      actions[`${kind}-back`] = () => this.jump(kind, -1);
    }
    actions[name]?.();
  }

  key(event) {
    const { key, target } = event;
    event.stopPropagation();
    if (key === "Escape") this.root.classList.remove("sdb-filling");
    if (keepsKey(target, key) || event.ctrlKey || event.metaKey || event.altKey || !KEYS[key]) return;
    event.preventDefault();
    if (this.contents.key(key)) return;
    // Firefox changes a menu's choice even when told not to, unless the menu loses the focus.
    if (target.matches("select")) this.focus();
    this.act(KEYS[key], event.repeat);
  }
}
