// Zoom and pan. The moves go to the kernel in pixels, and it draws the plot through a camera.

const ZOOM_STEP = 2;
const PAN_STEP = 0.25;
// A press that strays less than this is a click, and a wheel that rests this long has stopped.
const DRAG_PIXELS = 4;
const REST_MS = 180;
const ZOOM_KEYS = { i: "zoom_in", o: "zoom_out", 0: "zoom_whole" };
const PAN_KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const LENS = "M10 2a8 8 0 1 0 4.9 14.3l5.4 5.4 1.4-1.4-5.4-5.4A8 8 0 0 0 10 2zm0 2a6 6 0 1 1 0 12 6 6 0 0 1 0-12z";
const ZOOM_ICONS = {
  zoom_out: `${LENS}M6.5 9h7v2h-7z`,
  zoom_in: `${LENS}M9 6.5h2V9h2.5v2H11v2.5H9V11H6.5V9H9z`,
  zoom_whole: "M12 3 2 12h3v8h5v-6h4v6h5v-8h3z",
};

class Zoom {
  constructor(player, link) {
    Object.assign(this, { player, link, pointers: new Map() });
    const icons = Object.entries(ZOOM_ICONS).map(([name, path]) =>
      `<button type="button" data-label="${name}"><svg viewBox="0 0 24 24" aria-hidden="true"><path fill-rule="evenodd" d="${path}"/></svg></button>`);
    this.buttons = element("span", "sdb-group sdb-zoom", icons.join(""));
    player.find(".sdb-count").before(this.buttons);
    this.buttons.addEventListener("click", ({ target }) => this.act(target.closest("button")?.dataset.label));
    // These listen in the capture phase, so that a pan is not also a stroke, a swipe or a click.
    player.root.addEventListener("keydown", (event) => this.key(event), true);
    const box = player.screen.canvas.parentNode;
    box.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    box.addEventListener("pointerdown", (event) => this.press(event), true);
    box.addEventListener("pointermove", (event) => this.drag(event), true);
    for (const end of ["pointerup", "pointercancel"]) box.addEventListener(end, (event) => this.release(event), true);
    box.addEventListener("click", (event) => this.dragged && event.stopPropagation(), true);
  }

  // Takes in what a frame says: the plot's rectangle if it can be zoomed, and whether it is.
  show({ plot, zoomed }) {
    Object.assign(this, { plot, zoomed });
    this.player.root.classList.toggle("sdb-zoomed", zoomed);
    // A button that is truly disabled would drop the focus, and the keys would go to the notebook.
    for (const each of this.buttons.children) {
      each.setAttribute("aria-disabled", !plot || (!zoomed && each.dataset.label !== "zoom_in"));
    }
  }

  // Sends moves (see zoom.py). While more are `coming`, the kernel may draw in haste.
  async send(path, coming = false) {
    const request = (this.latest = { kind: "zoom", path, coming });
    await this.link.ask(request);
    if (coming) setTimeout(() => this.latest === request && !this.pointers.size && this.send([]), REST_MS);
  }

  act(name) {
    const factor = { zoom_in: ZOOM_STEP, zoom_out: 1 / ZOOM_STEP, zoom_whole: 0 }[name];
    if (!this.plot || factor === undefined) return;
    const [left, top, right, bottom] = this.plot;
    this.send([[(left + right) / 2, (top + bottom) / 2, factor]]);
  }

  key(event) {
    const { key, target, shiftKey } = event;
    if (!this.plot || target.matches("select, .sdb-settings input") || event.ctrlKey || event.metaKey || event.altKey) return;
    const way = shiftKey && this.zoomed && PAN_KEYS[key];
    if (!way && !ZOOM_KEYS[key]) return;
    event.preventDefault();
    event.stopPropagation();
    if (!way) return this.act(ZOOM_KEYS[key]);
    const [left, top, right, bottom] = this.plot;
    this.send([[left, top, 1, way[0] * PAN_STEP * (right - left), way[1] * PAN_STEP * (bottom - top)]]);
  }

  // Where a pointer is, if that is in a plot that can be zoomed.
  inPlot(event) {
    if (!this.plot) return null;
    const [spot, [left, top, right, bottom]] = [this.player.screen.locate(event), this.plot];
    return spot.x >= left && spot.x <= right && spot.y >= top && spot.y <= bottom ? spot : null;
  }

  // A pinch on a touchpad comes as a wheel with Ctrl. A plain wheel is left to scroll the notebook.
  wheel(event) {
    const spot = (event.ctrlKey || event.metaKey) && this.inPlot(event);
    if (!spot) return;
    event.preventDefault();
    // A pinch comes in many small parts, and a mouse's notch in one large one.
    const amount = Math.max(-40, Math.min(40, event.deltaY));
    this.send([[spot.x, spot.y, Math.exp(-amount / 100)]], true);
  }

  // With a tool in hand, only Shift or the middle button pans.
  press(event) {
    if (!this.pointers.size) this.dragged = false;
    const forced = event.shiftKey || event.button === 1;
    if (event.button > 1 || (this.player.editing && !forced) || !this.inPlot(event)) return;
    if (!this.zoomed && event.pointerType !== "touch") return;
    this.pointers.set(event.pointerId, event);
    this.player.screen.canvas.setPointerCapture(event.pointerId);
    if (!forced) return;
    event.preventDefault();
    event.stopPropagation();
  }

  drag(event) {
    const last = this.pointers.get(event.pointerId);
    if (!last || (!this.zoomed && this.pointers.size < 2)) return;
    this.dragged ||= Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) >= DRAG_PIXELS;
    if (!this.dragged) return;
    const before = this.grip();
    this.pointers.set(event.pointerId, event);
    const after = this.grip();
    this.send([[before.x, before.y, after.gap / before.gap, after.x - before.x, after.y - before.y]], true);
  }

  // The middle of the fingers that are down, and how far apart they are.
  grip() {
    const [a, b = a] = [...this.pointers.values()].map((each) => this.player.screen.locate(each));
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, gap: Math.hypot(a.x - b.x, a.y - b.y) || 1 };
  }

  release(event) {
    if (!this.pointers.delete(event.pointerId) || !this.dragged) return;
    event.stopPropagation();
    if (event.pointerType === "mouse") this.player.pointing.hover(event);
    if (!this.pointers.size) this.send([]);
  }
}
