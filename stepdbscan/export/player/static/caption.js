// The caption's box does not grow with its text, so that the picture stays still.
// A long caption shrinks to fit.

const SMALLEST_CAPTION = 0.6;

class Caption {
  constructor(box) {
    this.box = box;
    new ResizeObserver(() => this.fit()).observe(box);
  }

  // Returns whether the text is new.
  show(text, hidden) {
    this.box.hidden = hidden;
    if (this.box.textContent === text) return false;
    this.box.textContent = text;
    this.fit();
    return true;
  }

  fit() {
    for (let share = 1; share >= SMALLEST_CAPTION; share -= 0.05) {
      this.box.style.setProperty("--share", share);
      if (this.box.scrollHeight <= this.box.clientHeight) return;
    }
  }
}
