// Dragging in a chart moves its cut.

function addCut(player, link) {
  const { screen } = player;
  // A drag has an id, so that the kernel can undo it as one action.
  let dragging = null;

  function inChart(event) {
    const [chart, { x, y }] = [screen.chapter?.chart, screen.chapter ? screen.locate(event) : {}];
    return Boolean(chart) && x >= chart[0] && x <= chart[2] && y >= chart[1] && y <= chart[3];
  }

  function drag(event) {
    player.pause();
    link.ask({ kind: "cut", name: dragging, y: screen.locate(event).y }, dragging);
  }

  // This listens in the capture phase, so that a press in the chart never reaches the tools.
  const box = screen.canvas.parentNode;
  box.addEventListener("pointerdown", (event) => {
    if (!(dragging = inChart(event) ? Math.random() : null)) return;
    event.stopPropagation();
    screen.canvas.setPointerCapture(event.pointerId);
    drag(event);
  }, true);
  box.addEventListener("pointermove", (event) => {
    if (dragging) drag(event);
    if (inChart(event)) screen.canvas.style.cursor = "ns-resize";
  });
  for (const end of ["pointerup", "pointercancel"]) box.addEventListener(end, () => (dragging = null));
}
