// Pointing at a point tells its state at this step, and a click keeps a note on it open.

class Pointing {
  constructor(player) {
    Object.assign(this, { player, tip: player.find(".sdb-tip"), box: player.find(".sdb-note") });
    const { canvas } = player.screen;
    canvas.addEventListener("pointermove", (event) => this.hover(event.pointerType === "touch" ? null : event));
    canvas.addEventListener("pointerleave", () => this.hover(null));
    canvas.addEventListener("click", (event) => this.choose(event));
    this.reset();
  }

  // Marks every point unvisited. A status is a label and a role in one number (see descriptions.py).
  reset() {
    this.statuses = this.player.info?.chapters.map(({ plots }) => plots.map(({ x }) => new Int32Array(x.length)));
  }

  // Takes in the changes of status that a frame's description lists.
  apply({ chapter, plots }) {
    plots.forEach(({ changes: [gaps, statuses] }, plot) => {
      for (let i = 0, point = 0; i < gaps.length; i++) this.statuses[chapter][plot][(point += gaps[i])] = statuses[i];
    });
  }

  // The magnifying glass that lies over a place in the frame, if one does.
  glassAt({ x, y }, plot) {
    const glass = this.player.description?.plots[plot]?.glass;
    return glass && Math.hypot(x - glass.centre[0], y - glass.centre[1]) <= glass.radius ? glass : null;
  }

  // The point whose mark is seen at a located pointer, or -1. The glass hides the marks under it.
  markAt(spot, plot) {
    const glass = this.glassAt(spot, plot);
    if (glass) return glass.points[nearest(spot, glass.x, glass.y)] ?? -1;
    // A stepper that is zoomed in is told which points are in sight, and where.
    if (this.inSight) return this.inSight.points[nearest(spot, this.inSight.x, this.inSight.y)] ?? -1;
    const { x, y } = this.player.screen.chapter.plots[plot];
    return nearest(spot, x, y, (i) => !this.glassAt({ x: x[i], y: y[i] }, plot));
  }

  // The plot and the point under a pointer event, if there is one and it may be described.
  under(event) {
    const { description, root, screen, quiz } = this.player;
    // While a question is open, the count would give its answer away.
    if (!event || !description?.pointable || quiz.question || root.hasAttribute("data-moving")) return null;
    const spot = screen.locate(event);
    return description.plots.map((_, plot) => ({ plot, point: this.markAt(spot, plot) })).find(({ point }) => point >= 0);
  }

  // A status in words.
  state(status, provisional, { clusters, ends }) {
    const { player } = this;
    const { roles } = player.info;
    const [role, label] = [roles[status % roles.length], Math.floor(status / roles.length) - 1];
    if (label >= 0) return player.say("of_cluster", { role: player.say(role), cluster: clusters[label] ?? label });
    // An explainer or a card visits no points, so "unvisited" would mislead there.
    if (role === "unvisited" && !ends) return "";
    return player.say(role === "noise" && provisional ? "provisional" : role);
  }

  describe({ plot, point }) {
    const { player } = this;
    const { chapter, plots } = player.description;
    const facts = player.info.chapters[chapter].plots[plot];
    const name = facts.names?.[point] ?? player.say("unnamed", { row: point });
    const within = facts.counts && fill(facts.within, { count: facts.counts[point] });
    const state = this.state(this.statuses[chapter][plot][point], plots[plot].provisional, facts);
    return [name, within, state].filter(Boolean).join(" · ");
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
    const found = !this.player.editing && !this.player.stepsOn(event) && this.under(event);
    this.close();
    if (!found) return;
    const { chapter } = this.player.description;
    const { ends } = this.player.info.chapters[chapter].plots[found.plot];
    const outcome = ends ? await this.player.source.outcome(found.plot, found.point, chapter) : { position: null };
    if ("position" in outcome) this.chosen = { ...found, ...outcome, chapter };
    this.refresh();
  }

  close() {
    this.chosen = null;
    this.box.hidden = true;
  }

  refresh() {
    const { chosen, player } = this;
    this.hover(this.pointer);
    if (!chosen || chosen.chapter !== player.description.chapter || player.quiz.question) return this.close();
    const [now, facts] = [this.describe(chosen), player.info.chapters[chosen.chapter].plots[chosen.plot]];
    const end = facts.ends && (chosen.why ?? this.state(facts.ends[chosen.point], false, facts));
    const ahead = end && !player.description.final;
    this.box.firstChild.textContent = ahead ? `${player.say("now", { what: now })}\n\n${player.say("end", { what: end })}` : (chosen.why ?? now);
    player.find('[data-act="labelled"]').hidden = chosen.position === null;
    this.box.hidden = false;
  }
}
