// A lesson's table of contents.

class Contents {
  constructor(player) {
    Object.assign(this, { player, nav: player.find(".sdb-contents"), toggle: player.find('[data-act="contents"]') });
  }

  load({ contents }) {
    const item = ([textContent], chapter) => {
      const onclick = () => (this.go(chapter), this.show(false), this.player.focus());
      const row = element("li", "");
      row.append(Object.assign(element("button", ""), { type: "button", textContent, onclick }));
      return row;
    };
    this.starts = contents.map(([, position]) => position);
    this.nav.firstChild.replaceChildren(...contents.map(item));
    this.toggle.hidden = !contents.length;
    this.show(false);
  }

  show(open = this.nav.hidden) {
    // A hidden button cannot keep the focus, and the keys would be lost with it.
    if (!open && this.nav.contains(document.activeElement)) this.player.focus();
    this.nav.hidden = !open;
    this.toggle.setAttribute("aria-expanded", open);
    this.watching?.abort();
    if (!open) return;
    this.nav.querySelector('[aria-current="true"]')?.focus();
    const { signal } = (this.watching = new AbortController());
    document.addEventListener("click", (event) => this.closeFrom(event), { capture: true, signal });
  }

  // A click elsewhere closes the list. On the picture, that is all that it does.
  closeFrom(event) {
    if (this.nav.contains(event.target) || this.toggle.contains(event.target)) return;
    if (event.target === this.player.screen.canvas) event.stopPropagation();
    this.show(false);
  }

  // Moves in the open list, and returns whether the key was one for that.
  key(key) {
    const buttons = [...this.nav.querySelectorAll("button")];
    const all = buttons.length;
    const by = { ArrowDown: 1, ArrowRight: 1, PageDown: 1, ArrowUp: -1, ArrowLeft: -1, PageUp: -1, End: all, Home: -all }[key];
    if (this.nav.hidden || !by) return false;
    buttons[Math.max(0, Math.min(all - 1, buttons.indexOf(document.activeElement) + by))].focus();
    return true;
  }

  // The first and last positions of a chapter. A film without contents is one whole.
  span(chapter) {
    return [this.starts[chapter] ?? 0, (this.starts[chapter + 1] ?? this.player.last + 1) - 1];
  }

  go(chapter) {
    if (chapter in this.starts) this.player.go(this.starts[chapter]);
  }

  follow(chapter) {
    this.nav.querySelectorAll("button").forEach((each, i) => each.setAttribute("aria-current", i === chapter));
  }
}
