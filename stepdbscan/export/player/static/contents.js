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
    this.nav.hidden = !open;
    this.toggle.setAttribute("aria-expanded", open);
    if (open) this.nav.querySelector('[aria-current="true"]')?.focus();
  }

  go(chapter) {
    if (chapter in this.starts) this.player.go(this.starts[chapter]);
  }

  follow(chapter) {
    this.nav.querySelectorAll("button").forEach((each, i) => each.setAttribute("aria-current", i === chapter));
  }
}
