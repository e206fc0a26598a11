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

  state(standing, final, { clusters }) {
    const { player } = this;
    const { roles } = player.info;
    const [role, label] = [roles[standing % roles.length], Math.floor(standing / roles.length) - 1];
    if (label >= 0) return player.say("of_cluster", { role: player.say(role), cluster: clusters[label] ?? label });
    return player.say(role === "noise" && !final ? "provisional" : role);
  }

  describe({ plot, point }) {
    const { player } = this;
    const { chapter, final } = player.entry;
    const facts = player.info.chapters[chapter].plots[plot];
    const name = facts.names?.[point] ?? player.say("unnamed", { row: point });
    const within = facts.counts ? [player.say("within", { count: facts.counts[point] })] : [];
    return [name, ...within, this.state(this.standings[chapter][plot][point], final, facts)].join(" · ");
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
    const end = chosen.why ?? this.state(chosen.standing, true, player.info.chapters[chosen.chapter].plots[chosen.plot]);
    this.box.firstChild.textContent = ended ? (chosen.why ?? now) : `${player.say("now", { what: now })}\n\n${player.say("end", { what: end })}`;
    this.box.hidden = false;
  }
}
