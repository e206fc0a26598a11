// The picture. Frames are drawn off screen, and shown whole or, on a narrow screen, part under part.

// A player narrower than NARROW CSS pixels stacks its panels on a canvas NARROW_PIXELS wide.
const NARROW = 620;
const NARROW_PIXELS = 800;

const element = (tag, className, innerHTML = "") => Object.assign(document.createElement(tag), { className, innerHTML });

class Screen {
  constructor(root) {
    this.root = root;
    this.canvas = root.querySelector("canvas");
    this.context = document.createElement("canvas").getContext("2d");
    // Changing the layout from within the observer would call it again at once.
    const resizing = new ResizeObserver(() => requestAnimationFrame(() => this.chapter && this.present(this.chapter)));
    for (const each of [root, (this.scroller = root.querySelector(".sdb-scroll"))]) resizing.observe(each);
  }

  load(info) {
    const { width, height } = (this.info = info);
    const picture = this.context.canvas;
    if (picture.width !== width || picture.height !== height) Object.assign(picture, { width, height });
    this.canvas.setAttribute("aria-label", info.title);
  }

  // Splits the frame into parts, each with its place and scale on the canvas. Returns the canvas's
  // width and height, and how much of that height is shown.
  arrange(chapter) {
    const { width, height, shown } = this.info;
    const upright = !getComputedStyle(this.root).getPropertyValue("--sideways");
    const narrow = upright && this.root.clientWidth < NARROW && this.root.clientWidth > 0 && width > shown * 1.3 && chapter.regions.length > 0;
    this.root.classList.toggle("sdb-narrow", narrow);
    this.parts = [{ box: [0, 0, width, height], left: 0, top: 0, scale: 1 }];
    if (!narrow) return [width, height, shown];
    // Unless the player fills a window, the picture's box grows with it, up to a greatest height.
    const room = parseFloat(getComputedStyle(this.scroller).maxHeight) || this.scroller.clientHeight;
    const [parts, bottom] = stack(chapter, NARROW_PIXELS, (Math.max(room, 1) * NARROW_PIXELS) / this.scroller.clientWidth);
    this.parts = parts;
    return [NARROW_PIXELS, bottom, bottom];
  }

  present(chapter) {
    if (chapter.regions !== this.chapter?.regions) this.scroller.scrollTop = 0;
    this.chapter = chapter;
    chapter.heading.forEach((text, i) => (this.root.querySelector(".sdb-heading").children[i].textContent = text));
    const [width, height, shown] = this.arrange(chapter);
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    this.root.style.setProperty("--aspect", width / shown);
    const context = this.canvas.getContext("2d");
    context.clearRect(0, 0, width, height);
    for (const { box, left, top, scale } of this.parts) {
      context.drawImage(this.context.canvas, ...box, left, top, box[2] * scale, box[3] * scale);
    }
    this.onpresent?.();
  }

  // Where a pointer is in the frame's pixels, and how near a point must be to count as hit.
  locate(event) {
    const bounds = this.canvas.getBoundingClientRect();
    const zoom = this.canvas.width / bounds.width;
    const [x, y] = [(event.clientX - bounds.left) * zoom, (event.clientY - bounds.top) * zoom];
    const { box, left, top, scale } = this.parts.findLast((part) => part.top <= y && part.left <= x) ?? this.parts[0];
    const reach = (event.pointerType === "touch" ? 22 : 14) * Math.max(zoom / scale, 1);
    return { x: box[0] + (x - left) / scale, y: box[1] + (y - top) / scale, reach };
  }

  // Puts an element over a place in the first plot.
  pin(pinned, x, y) {
    const { box, left, scale } = this.parts[0];
    const share = (length) => `${(100 * length * scale) / this.canvas.width}%`;
    // Margins in per cent are all of the width, which is what the canvas is scaled by.
    Object.assign(pinned.style, { marginLeft: share(x - box[0] + left / scale), marginTop: share(y - box[1]) });
  }
}

// The index of the visible place that is nearest to a located pointer and within its reach, or -1.
function nearest({ x, y, reach }, xs, ys, inSight = () => true) {
  let [best, least] = [-1, reach ** 2];
  for (let i = 0; i < xs.length; i++) {
    const squared = (xs[i] - x) ** 2 + (ys[i] - y) ** 2;
    if (squared < least && inSight(i)) [best, least] = [i, squared];
  }
  return best;
}
