// The tools that edit the points. They send where the pointer went, and the kernel does the rest.

const TOOLS = ["look", "move", "add", "brush", "erase"];
const labelled = (role) => (name) => `<button type="button" data-${role}="${name}" data-text="${name}"></button>`;
const TOOLBAR = `${TOOLS.map(labelled("tool")).join("")}${["undo", "clear"].map(labelled("action")).join("")}<span></span>`;

function addTools(player, link) {
  const bar = element("div", "sdb-row sdb-tools", TOOLBAR);
  const { screen } = player;
  let [tool, stroke, hasBalls] = ["look", null, true];

  async function send(request, key) {
    player.pause();
    const reply = await link.ask(request, key);
    if (reply.to) player.warn(reply.error);
  }
  const act = (action) => send({ kind: "edit", action }, Symbol());

  function pick(name) {
    tool = name;
    player.root.classList.toggle("sdb-editing", (player.editing = tool !== "look"));
    for (const each of bar.querySelectorAll("[data-tool]")) each.setAttribute("aria-pressed", each.dataset.tool === tool);
    bar.lastChild.dataset.text = tool === "move" && !hasBalls ? "drag_hint" : `${tool}_hint`;
    translate(bar, player.words);
  }

  function draw(event) {
    const { x, y, reach } = screen.locate(event);
    send({ kind: "stroke", name: stroke, tool, path: [[x, y]], reach }, stroke);
  }

  bar.addEventListener("click", ({ target: { dataset }, detail }) => {
    if (dataset.tool) pick(dataset.tool);
    if (dataset.action || (dataset.tool && player.editing)) act(dataset.action ?? "begin");
    if (detail) player.focus();
  });
  screen.canvas.addEventListener("pointerdown", (event) => {
    if (!player.editing || event.button) return;
    // A press on the magnifying glass must not edit the points hidden under it. It only shows the
    // result, which has no glass.
    if (player.pointing.glassAt(screen.locate(event), 0)) return act("begin");
    screen.canvas.setPointerCapture(event.pointerId);
    stroke = Math.random();
    draw(event);
  });
  screen.canvas.addEventListener("pointermove", (event) => stroke && draw(event));
  for (const end of ["pointerup", "pointercancel"]) screen.canvas.addEventListener(end, () => (stroke = null));
  player.root.addEventListener("keydown", (event) => {
    if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || bar.hidden || event.target.matches("input")) return;
    event.preventDefault();
    act("undo");
  });
  player.root.append(bar);
  pick("look");
  return ({ editable, empty, has_balls }) => {
    bar.hidden = !editable;
    hasBalls = has_balls;
    pick(!editable ? "look" : empty && tool !== "brush" ? "add" : tool);
  };
}
