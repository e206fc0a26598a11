// The buttons and the bar, as markup.

const SPEEDS = [0.5, 1, 2, 4, 8, 16, 32];
const LANDMARKS = ["clusters", "contested", "reclaimed", "suggested"];
const ICONS = {
  first: "M6 5h2v14H6zM19 5v14L9 12z",
  back: "M15.5 4.5 17 6l-6 6 6 6-1.5 1.5L8 12z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  next: "M8.5 4.5 7 6l6 6-6 6 1.5 1.5L16 12z",
  last: "M16 5h2v14h-2zM5 5v14l10-7z",
  contents: "M4 5h3v3H4zM9 5h11v3H9zM4 10.5h3v3H4zM9 10.5h11v3H9zM4 16h3v3H4zM9 16h11v3H9z",
  notes: "M4 4h16v13H9l-5 4zM6 6v9h12V6zM8 8h8v2H8zM8 11h5v2H8z",
  full: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
};
const icon = (name) => `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
const button = (act, name = act) =>
  `<button type="button" data-act="${act}" data-label="${act.replace("-", "_")}">${icon(name)}</button>`;
const jumps = (kind) => `<span class="sdb-group sdb-${kind}">
  ${button(`${kind}-back`, "back")}<span data-text="${kind}"></span>${button(`${kind}-next`, "next")}</span>`;
const MARKUP = `
<div class="sdb-heading"><b></b><span></span></div>
<div class="sdb-screen"><div class="sdb-scroll"><div class="sdb-crop"><canvas role="img"></canvas><div class="sdb-pins"></div></div></div>
  <nav class="sdb-contents" data-label="contents" hidden><ol></ol></nav>
  <p class="sdb-speaker" role="note" hidden></p>
  <div class="sdb-tip" role="tooltip" hidden></div>
  <div class="sdb-note" role="status" hidden><p></p>
    <button type="button" data-act="labelled" data-text="labelled"></button>
    <button type="button" data-act="dismiss" data-text="dismiss"></button></div></div>
<div class="sdb-words"><p class="sdb-caption" aria-live="polite" aria-atomic="true"></p>
  <div class="sdb-row sdb-quiz" role="log" hidden></div></div>
<div class="sdb-bar"><div class="sdb-bands"></div><input type="range" min="0" value="0" data-label="step"></div>
<div class="sdb-row sdb-controls">
  <span class="sdb-group">${button("first")}${button("back")}
    ${button("play")}${button("next")}${button("last")}</span>
  ${button("contents")}${button("notes")}
  <span class="sdb-jumps">${LANDMARKS.map(jumps).join("")}</span>
  <span class="sdb-count"></span>
  <select class="sdb-speed" data-label="speed">${SPEEDS.map((s) => `<option value="${s}">${s}×</option>`).join("")}</select>
  ${button("full")}
</div>
<p class="sdb-row sdb-footer" hidden></p>`;

// Colours the bar by cluster, and marks its landmarks and the starts of chapters.
function paintBands(strip, { bands, asides, numbers, contents }) {
  const share = (part, whole) => `${(100 * part) / whole}%`;
  const stops = bands.map((colour, i) => `${colour} ${share(i, bands.length)} ${share(i + 1, bands.length)}`);
  const marked = new Set(asides.filter(({ kind }) => ["contested", "suggested"].includes(kind)).map((each) => each.position));
  const mark = (position) => Object.assign(element("i", ""), { style: `left: ${share(position, numbers.length - 1)}` });
  strip.replaceChildren(...(marked.size > 60 ? [] : [...marked]).map(mark));
  strip.append(...contents.slice(1).map(([, position]) => Object.assign(mark(position), { className: "sdb-seam" })));
  strip.style.backgroundImage = `linear-gradient(90deg, ${stops})`;
}
