// The player's source in a saved page. The file holds a gzipped JSON document and images full of
// tiles (see tiles.py). A frame is a grid of tile numbers, found by replaying the changes up to it.

const [packed, ...images] = document.getElementById("film").textContent.split(" ").map((each) => blob(each));
const clips = document.getElementById("clips").textContent.split(" ");
const film = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
const atlases = await Promise.all(images.map((image) => createImageBitmap(image, { colorSpaceConversion: "none" })));
const { info, side, across } = film;
const columns = Math.ceil(info.width / side);
let onScreen = new Int32Array(columns * Math.ceil(info.height / side)).fill(-1);

function tilesAt(frame) {
  const tiles = new Int32Array(onScreen.length);
  for (const [places, numbers] of film.changes.slice(0, frame + 1)) {
    for (let i = 0, place = 0, number = 0; i < places.length; i++) {
      tiles[(place += places[i])] = number += numbers[i];
    }
  }
  return tiles;
}

function drawTile(number, place) {
  const [atlas, index] = [atlases[Math.floor(number / across ** 2)], number % across ** 2];
  const corner = (i, perRow) => [(i % perRow) * side, Math.floor(i / perRow) * side, side, side];
  player.screen.context.drawImage(atlas, ...corner(index, across), ...corner(place, columns));
}

// Brings the points' statuses up to a frame, by replaying the descriptions before it.
let applied = -1;
function applyUpTo(frame) {
  if (frame < applied) {
    player.pointing.reset();
    applied = -1;
  }
  for (const description of film.descriptions.slice(applied + 1, frame + 1)) if (description) player.pointing.apply(description);
  applied = frame;
}

let linking;
function seek({ position, aside, share = 1 }) {
  const end = film.asides[aside] ?? film.steps[position];
  // A step's motion is recorded just before it.
  const frame = share < 1 ? end - film.moves + Math.floor(share * film.moves) : end;
  const tiles = tilesAt(frame);
  tiles.forEach((number, place) => number !== onScreen[place] && drawTile(number, place));
  onScreen = tiles;
  applyUpTo(frame);
  player.shown({ position, aside, moving: share < 1 }, film.descriptions[end]);
  // Browsers limit how often the address may change.
  clearTimeout(linking);
  linking = setTimeout(keepPlace, 200);
}

const ofKind = (kind) => info.asides.filter((each) => each.kind === kind);

// The address names the picture, as in #step=8&contested=1 for the first contested point. The quiz's
// answers go into the tab's history, which a reload keeps and a copied link does not.
function keepPlace() {
  const aside = info.asides[player.aside];
  const within = aside ? `&${aside.kind}=${ofKind(aside.kind).indexOf(aside) + 1}` : "";
  if (top === self) history.replaceState(player.quiz.saved(), "", `#step=${info.numbers[player.wanted]}${within}`);
}

// Plays a lesson's beat over the picture, and leaves it to `seek` to draw the beat's end.
async function playBeat(position, speed, wanted) {
  if (!clips[position]) return;
  const show = () => player.shown({ position, aside: null, moving: true }, film.descriptions[film.steps[position]]);
  const draw = (video) => (player.screen.context.drawImage(video, 0, 0), onScreen.fill(-1), show());
  await playClip(clips[position], speed, draw, wanted);
}

// The step that gives a point its final status. It is null if the page does not have that step.
function outcome(plot, point, chapter) {
  const [frame, end] = [applied, info.chapters[chapter].plots[plot].ends[point]];
  let [position, before] = [null, end];
  film.steps.forEach((step, at) => {
    if (film.descriptions[step].chapter !== chapter) return;
    applyUpTo(step);
    const status = player.pointing.statuses[chapter][plot][point];
    if (status !== before) position = status === end ? at : null;
    before = status;
  });
  applyUpTo(frame);
  return { position };
}

function followLink() {
  const chapter = location.hash.match(/chapter=(\d+)/)?.[1] - 1;
  if (chapter in info.contents) return player.contents.go(chapter);
  const number = Number(location.hash.match(/step=(\d+)/)?.[1] ?? 0);
  const position = info.numbers.findIndex((each) => each >= number);
  const [, kind, count] = location.hash.match(/&(\w+)=(\d+)/) ?? [];
  const aside = ofKind(kind)[count - 1];
  const isThere = aside?.drawn && aside.position === position;
  player.go(position < 0 ? player.last : position, isThere ? info.asides.indexOf(aside) : null);
}

const player = new Player(document.body, { seek, outcome, moves: film.moves > 0, playBeat: info.contents.length ? playBeat : null });
player.load(info);
player.find('[data-act="notes"]').hidden = !film.descriptions.some((each) => each?.note);
player.quiz.restore(history.state);
player.quiz.onmark = keepPlace;
document.body.style.background = info.theme.paper;
addEventListener("hashchange", followLink);
followLink();
if (top === self) player.focus();
