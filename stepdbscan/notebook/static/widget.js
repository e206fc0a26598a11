// The live stepper's view: a Player whose source is the kernel. The docstring of
// stepdbscan.export.player describes the messages.

const IDLE_MS = 600;

// The algorithm's warning about the labels on show. It comes last, so that it moves no control.
function addCaveat(player) {
  const line = Object.assign(element("p", "sdb-row sdb-caveat"), { hidden: true });
  line.setAttribute("role", "note");
  player.root.append(line);
  return ({ caveat }) => Object.assign(line, { textContent: caveat ?? "", hidden: !caveat });
}

function render({ model, el }) {
  const silence = Object.assign(element("p", "sdb-silent"), { hidden: true });
  silence.dataset.text = "silent";
  const link = new KernelLink(model, (silent) => (silence.hidden = !silent));
  let [edition, serial, refreshing, idleTimer, handled] = [0, -1, false, null, Promise.resolve()];
  const source = {
    seek: (place) => link.ask({ kind: "go", edition, ...place }),
    outcome: (plot, point) => link.ask({ kind: "outcome", point }),
  };
  const player = new Player(el, source);
  player.words = model.get("words");
  const parts = [addSettings(player, link), addTools(player, link), addCaveat(player)];
  const zoom = new Zoom(player, link);
  const fit = addFit(player);
  addCut(player, link);
  player.root.append(silence);
  player.translate(player.words);

  async function refresh() {
    if (refreshing) return;
    refreshing = true;
    await link.ask({ kind: "refresh", edition });
    refreshing = false;
  }

  async function drawFrame(frame, buffers) {
    if (frame.edition !== edition || !(frame.whole || frame.serial === serial + 1)) return void refresh();
    const decode = (buffer) => createImageBitmap(new Blob([buffer]), { colorSpaceConversion: "none" });
    const patches = await Promise.all(buffers.map(decode));
    patches.forEach((patch, i) => (player.screen.context.drawImage(patch, ...frame.corners[i]), patch.close()));
    serial = frame.serial;
    if (frame.whole) player.pointing.reset();
    player.pointing.apply(frame.description);
    if ("in_sight" in frame) player.pointing.inSight = frame.in_sight;
    zoom.show(frame);
    player.shown(frame, frame.description, !link.waiting.some(({ key }) => key === "go"));
    fit();
    // Once things are quiet, the kernel renews the picture that a saved notebook will show.
    clearTimeout(idleTimer);
    idleTimer = setTimeout(() => link.ask({ kind: "idle" }), IDLE_MS);
  }

  function handle(message, buffers) {
    if (message.kind === "frame") return drawFrame(message, buffers ?? []);
    if (message.kind === "reply") return link.replied(message);
    if (message.edition === edition) return;
    edition = message.edition;
    source.moves = message.settings.moves;
    player.load(message.info);
    for (const show of parts) show(message.settings);
  }

  // Decoding takes a moment, and patches must land in the order in which they were sent.
  const receive = (message, buffers) => (handled = handled.then(() => handle(message, buffers)).catch(console.error));
  model.on("msg:custom", receive);
  refresh();
  return () => (player.pause(), clearTimeout(idleTimer), model.off("msg:custom", receive));
}

export default { render };
