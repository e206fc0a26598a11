// Pointing at a point tells its state at this step, and a click keeps a note on it open.

class Pointing {
  constructor(player) {
    Object.assign(this, { player, tip: player.find(".sdb-tip"), box: player.find(".sdb-note") });
    const { canvas } = player.screen;
    canvas.addEventListener("pointermove", (event) => this.hover(event.pointerType === "touch" ? null : event));
    canvas.addEventListener("pointerleave", () => this.hover(null));
    canvas.addEventListener("click", (event) => this.choose(event));
    this.forget();
  }

  // For each plot of each chapter, every point's label and role as one number.
  forget() {
    this.standings = this.player.info?.chapters.map(({ plots }) => plots.map(({ x }) => new Int32Array(x.length)));
  }

  note({ chapter, changes }) {
    changes.forEach(([gaps, standings], plot) => {
      for (let i = 0, point = 0; i < gaps.length; i++) this.standings[chapter][plot][(point += gaps[i])] = standings[i];
    });
  }

  under(event) {
    const { entry, info, screen, quiz } = this.player;
    // While a question is open, the count would give its answer away.
    if (!event || !entry?.pointable || quiz.question) return null;
    const spot = screen.locate(event);
    const found = info.chapters[entry.chapter].plots.map(({ x, y }, plot) => ({ plot, point: nearest(spot, x, y) }));
    return found.find(({ point }) => point >= 0);
  }

  state(standing, final) {
    const { roles } = this.player.info;
    const [role, label] = [roles[standing % roles.length], Math.floor(standing / roles.length) - 1];
    return role === "noise" && !final ? "noise so far" : label < 0 ? role : `${role} of cluster ${label}`;
  }

  describe({ plot, point }) {
    const { chapter, final } = this.player.entry;
    const { names, counts } = this.player.info.chapters[chapter].plots[plot];
    const state = this.state(this.standings[chapter][plot][point], final);
    return [names?.[point] ?? `#${point}`, ...(counts ? [`${counts[point]} within ε`] : []), state].join(" · ");
  }

  hover(event) {
    const found = this.under((this.pointer = event));
    this.tip.hidden = !found || event.buttons > 0;
    this.player.screen.canvas.style.cursor = found ? "pointer" : "";
    if (!found) return;
    this.tip.textContent = this.describe(found);
    const box = this.tip.parentNode.getBoundingClientRect();
    const left = Math.min(event.clientX - box.left + 12, box.width - this.tip.offsetWidth);
    this.tip.style.translate = `${Math.max(0, left)}px ${Math.max(0, event.clientY - box.top - 38)}px`;
  }

  async choose(event) {
    const found = !this.player.editing && this.under(event);
    this.close();
    if (!found) return;
    const { chapter } = this.player.entry;
    const fate = await this.player.source.fate(found.plot, found.point, chapter);
    if ("standing" in fate) this.chosen = { ...found, ...fate, chapter };
    this.refresh();
  }

  close() {
    this.chosen = null;
    this.box.hidden = true;
  }

  refresh() {
    const { chosen, player } = this;
    this.hover(this.pointer);
    if (!chosen || chosen.chapter !== player.entry.chapter || player.quiz.question) return this.close();
    const [now, ended] = [this.describe(chosen), player.position === player.last];
    const end = chosen.why ?? this.state(chosen.standing, true);
    this.box.firstChild.textContent = ended ? (chosen.why ?? now) : `Now: ${now}\n\nIn the end: ${end}`;
    this.box.hidden = false;
  }
}
