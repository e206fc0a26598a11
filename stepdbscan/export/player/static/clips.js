// Plays a beat of a lesson. Its clip is never on the page itself: each of its frames is copied to the
// screen as any other frame is, so the picture before it stays until there is one to take its place.

const FASTEST_CLIP = 16;

const blob = (base64, type) => new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], { type });

// Hands the video to `draw` until it ends or is no longer `wanted()`. One that cannot play ends at once.
async function playClip(base64, speed, draw, wanted) {
  const src = URL.createObjectURL(blob(base64, "video/mp4"));
  const video = Object.assign(document.createElement("video"), { src, muted: true, playsInline: true });
  video.playbackRate = Math.min(speed, FASTEST_CLIP);
  await video.play().catch(() => video.pause());
  while (wanted() && !video.paused && !video.ended && !video.error) {
    draw(video);
    await new Promise(requestAnimationFrame);
  }
  // A browser allows only so many decoders, and this gives one back.
  video.removeAttribute("src");
  video.load();
  URL.revokeObjectURL(src);
}
