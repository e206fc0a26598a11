// In a low window the picture gives up height, so that it can be seen together with its controls.

// Returns the function that tells widget.css how high the controls are. It measures only when the
// window has changed, or a passing message would resize the picture in the middle of a drag.
function addFit({ root }) {
  // A frame round an output grows to fit it, so its height says nothing of the window's.
  root.classList.toggle("sdb-fitted", top === self);
  let measuredFor;

  function measure() {
    const size = `${root.clientWidth} ${innerHeight}`;
    if (size === measuredFor || !root.dataset.step) return;
    measuredFor = size;
    root.style.setProperty("--controls", `${root.offsetHeight - root.querySelector(".sdb-screen").offsetHeight}px`);
  }

  new ResizeObserver(() => requestAnimationFrame(measure)).observe(root);
  return measure;
}
