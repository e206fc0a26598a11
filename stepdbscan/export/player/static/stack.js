// Lays out the parts of a picture for a narrow screen.

// Room round each region for what pokes out of it, such as the label of a tick.
const padded = ([left, top, right, bottom]) => [left - 6, top - 4, right - left + 12, bottom - top + 8];
const sum = (values) => values.reduce((total, value) => total + value, 0);
const rowWidth = (row) => sum(row.map((box) => box[2]));
const rowHeight = (row) => Math.max(...row.map((box) => box[3]));

// The boxes in rows of `across`, at the largest scale at which they all fit.
function inRows(boxes, across, width, height) {
  const rows = boxes.flatMap((_, i) => (i % across ? [] : [boxes.slice(i, i + across)]));
  return { rows, scale: Math.min(width / Math.max(...rows.map(rowWidth)), height / sum(rows.map(rowHeight))) };
}

// Gives each region a place and a scale in a column of this width, and returns the column's height too.
// The `leading` regions fit together into the `height` that is in view. The others follow at full width.
function stack({ regions, leading }, width, height) {
  const boxes = regions.map(padded);
  const first = boxes.slice(0, leading);
  const best = first.map((_, i) => inRows(first, i + 1, width, height)).sort((a, b) => b.scale - a.scale).slice(0, 1);
  const parts = [];
  let top = 0;
  for (const { rows, scale } of [...best, ...boxes.slice(leading).map((box) => inRows([box], 1, width, Infinity))]) {
    for (const row of rows) {
      const start = (width - scale * rowWidth(row)) / 2;
      parts.push(...row.map((box, i) => ({ box, left: start + scale * rowWidth(row.slice(0, i)), top, scale })));
      top += Math.floor(scale * rowHeight(row));
    }
  }
  return [parts, top];
}
