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
    new ResizeObserver(() => requestAnimationFrame(() => this.chapter && this.present(this.chapter))).observe(root);
  }

  load(info) {
    const { width, height } = (this.info = info);
    const picture = this.context.canvas;
    if (picture.width !== width || picture.height !== height) Object.assign(picture, { width, height });
    this.canvas.setAttribute("aria-label", info.title);
  }

  // Splits the frame into parts, each with its place and scale on the canvas. Returns the canvas's
  // width and height, and how much of that height is shown.
  arrange(regions) {
    const { width, height, shown } = this.info;
    const narrow = this.root.clientWidth < NARROW && this.root.clientWidth > 0 && width > shown * 1.3 && regions.length > 0;
    this.root.classList.toggle("sdb-narrow", narrow);
    this.parts = [{ box: [0, 0, width, height], top: 0, scale: 1 }];
    if (!narrow) return [width, height, shown];
    let bottom = 0;
    this.parts = regions.map(([left, top, right, end]) => {
      const box = [left - 6, top - 4, right - left + 12, end - top + 8];
      const part = { box, top: bottom, scale: NARROW_PIXELS / box[2] };
      bottom += Math.ceil(box[3] * part.scale);
      return part;
    });
    return [NARROW_PIXELS, bottom, bottom];
  }

  present(chapter) {
    this.chapter = chapter;
    const [width, height, shown] = this.arrange(chapter.regions);
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    this.root.style.setProperty("--aspect", width / shown);
    chapter.heading.forEach((text, i) => (this.root.querySelector(".sdb-heading").children[i].textContent = text));
    const context = this.canvas.getContext("2d");
    for (const { box, top, scale } of this.parts) {
      context.drawImage(this.context.canvas, ...box, 0, top, box[2] * scale, box[3] * scale);
    }
    this.onpresent?.();
  }

  // Where a pointer is in the frame's pixels, and how near a point must be to count as hit.
  locate(event) {
    const bounds = this.canvas.getBoundingClientRect();
    const zoom = this.canvas.width / bounds.width;
    const [x, y] = [(event.clientX - bounds.left) * zoom, (event.clientY - bounds.top) * zoom];
    const { box, top, scale } = this.parts.findLast((part) => part.top <= y) ?? this.parts[0];
    const reach = (event.pointerType === "touch" ? 22 : 14) * Math.max(zoom / scale, 1);
    return { x: box[0] + x / scale, y: box[1] + (y - top) / scale, reach };
  }

  // Puts an element over a place in the first plot.
  pin(pinned, x, y) {
    const { box, scale } = this.parts[0];
    const share = (length) => `${(100 * length * scale) / this.canvas.width}%`;
    // Margins in per cent are all of the width, which is what the canvas is scaled by.
    Object.assign(pinned.style, { marginLeft: share(x - box[0]), marginTop: share(y - box[1]) });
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
