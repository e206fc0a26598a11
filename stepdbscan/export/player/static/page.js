// The source for a saved page: every frame is a table of tile numbers, made by replaying changes.

const blob = (base64) => new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]);
const [packed, ...images] = document.getElementById("film").textContent.split(" ").map(blob);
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

// Brings the points' standings to a frame.
let noted = -1;
function noteUpTo(frame) {
  if (frame < noted) {
    player.pointing.forget();
    noted = -1;
  }
  for (const entry of film.entries.slice(noted + 1, frame + 1)) if (entry) player.pointing.note(entry);
  noted = frame;
}

let linking;
function seek({ position, aside, share = 1 }) {
  const end = film.asides[aside] ?? film.steps[position];
  // A step's motion is recorded just before it.
  const frame = share < 1 ? end - film.moves + Math.floor(share * film.moves) : end;
  const tiles = tilesAt(frame);
  tiles.forEach((number, place) => number !== onScreen[place] && drawTile(number, place));
  onScreen = tiles;
  noteUpTo(frame);
  player.shown({ position, aside, moving: share < 1 }, film.entries[end]);
  // Browsers limit how often the address may change.
  clearTimeout(linking);
  if (top === self) linking = setTimeout(() => history.replaceState(null, "", `#step=${info.numbers[position]}`), 200);
}

// The step from which a point stands as it ends. A range of steps or a single picture may lack it.
function fate(plot, point, chapter) {
  const [frame, end] = [noted, info.chapters[chapter].plots[plot].ends[point]];
  let [position, before] = [null, end];
  film.steps.forEach((step, at) => {
    if (film.entries[step].chapter !== chapter) return;
    noteUpTo(step);
    const standing = player.pointing.standings[chapter][plot][point];
    if (standing !== before) position = standing === end ? at : null;
    before = standing;
  });
  noteUpTo(frame);
  return { position };
}

function followLink() {
  const chapter = location.hash.match(/chapter=(\d+)/)?.[1] - 1;
  if (chapter in info.contents) return player.contents.go(chapter);
  const number = Number(location.hash.match(/step=(\d+)/)?.[1] ?? 0);
  const position = info.numbers.findIndex((each) => each >= number);
  player.go(position < 0 ? player.last : position);
}

const player = new Player(document.body, { seek, fate, moves: film.moves > 0 });
player.load(info);
document.body.style.background = info.theme.paper;
addEventListener("hashchange", followLink);
followLink();
if (top === self) player.focus();
