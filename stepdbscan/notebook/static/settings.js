// The fields that rerun the stepper.

const choices = (...names) => names.map((name) => `<option value="${name}" data-text="${name}"></option>`).join("");
const SETTINGS = `
<label data-control="eps">ε <input type="range" name="slider" min="-2" max="2" step="0.02" data-label="eps_slider">
  <input type="number" name="eps" min="0" step="any" aria-label="eps"></label>
<label data-control="min_samples">MinPts <input type="number" name="min_samples" min="1" aria-label="min_samples"></label>
<label data-control="order"><span data-text="order"></span> <select name="order">${choices("rows", "reverse", "random")}<option hidden value="chosen" data-text="chosen"></option></select></label>
<button type="button" name="shuffle" data-text="shuffle"></button>
<label><span data-text="step_by"></span> <select name="step">${choices("event", "point", "wave", "cluster")}</select></label>
<span class="sdb-error" role="alert"></span>`;

function addSettings(player, link) {
  const form = element("form", "sdb-row sdb-settings", SETTINGS);
  const fields = Object.assign(form, { noValidate: true }).elements;
  // What the user has typed or sent, and the kernel has yet to confirm. No reply may overwrite it.
  const unsettled = new Map();
  let settings, firstEps;

  function fill() {
    for (const name of ["eps", "min_samples", "order", "step"]) {
      // Writing even the same value would drop the selection that Tab has just made.
      if (!unsettled.has(name) && fields[name].value !== String(settings[name])) fields[name].value = settings[name];
    }
    fields.eps.step = 10 ** Math.floor(Math.log10(settings.eps) - 1);
    if (!unsettled.has("eps")) fields.slider.value = Math.log2(settings.eps / firstEps);
    for (const label of form.querySelectorAll("[data-control]")) label.hidden = !settings.controls.includes(label.dataset.control);
  }

  async function rerun(options, name) {
    const mine = Symbol();
    unsettled.set(name, mine);
    player.pause();
    const { error, to } = await link.ask({ kind: "rerun", options }, `rerun ${name}`);
    player.warn(error);
    if (unsettled.get(name) === mine) unsettled.delete(name);
    if (to && !error) fill();
  }

  const fieldOf = (target) => (target === fields.slider ? fields.eps : target);
  form.addEventListener("keydown", ({ key, target }) => key === "Enter" && target.matches("input") && player.focus());
  form.addEventListener("click", ({ target, detail }) => detail && target.matches("button, [type=range]") && player.focus());
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    unsettled.set(fieldOf(target).name, null);
    if (target === fields.slider) fields.eps.value = +(firstEps * 2 ** target.value).toPrecision(3);
  });
  form.addEventListener("focusout", ({ target }) => unsettled.get(target.name) === null && unsettled.delete(target.name));
  form.addEventListener("change", ({ target }) => {
    const { name, value } = fieldOf(target);
    rerun({ [name]: value }, name);
  });
  fields.shuffle.addEventListener("click", () => rerun({ order: "random", seed: ++settings.seed }));
  player.root.append(form);
  player.warn = (error) => (form.querySelector(".sdb-error").textContent = error ?? "");
  return (latest) => {
    settings = latest;
    firstEps ??= settings.eps;
    fill();
  };
}
