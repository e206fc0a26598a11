// The controls that rerun the stepper. The kernel lists them (see controls.py) and parses their
// values, so nothing here depends on the algorithm. Their labels are only ever set as text.

const INPUT_TYPES = { switch: "checkbox", number: "number", text: "text" };
// A slider runs from a quarter to four times the value that its field first had.
const SLIDER = { type: "range", min: -2, max: 2, step: 0.02 };

// One labelled field or menu. `rerun(options, name)` resolves to whether the kernel took the change.
class Control {
  constructor({ name, kind, label, tooltip, choices }, rerun) {
    Object.assign(this, { name, kind, rerun });
    this.root = Object.assign(element("label", ""), { title: tooltip, textContent: label });
    this.input = Object.assign(element(kind === "menu" ? "select" : "input", ""), { name });
    if (kind === "menu") {
      this.unlisted = Object.assign(new Option(), { hidden: true });
      this.input.append(...choices.map(([value, text]) => new Option(text, value)), this.unlisted);
    } else {
      Object.assign(this.input, { type: INPUT_TYPES[kind], autocomplete: "off", spellcheck: false });
      this.input.setAttribute("aria-label", name);
    }
    this.root.append(this.input);
    // While the user is typing, or the kernel has yet to reply, no message may overwrite the field.
    this.typing = false;
    this.requests = 0;
    this.root.addEventListener("input", () => (this.typing = true));
    this.root.addEventListener("focusout", () => (this.typing = false));
    this.root.addEventListener("change", () => this.send());
  }

  // An empty field asks for the option's default. A number field also reads as empty if it holds
  // something else, which the kernel must get to refuse.
  get value() {
    if (this.kind === "switch") return this.input.checked;
    return this.input.validity.badInput ? "?" : this.input.value.trim() || null;
  }

  async send() {
    this.typing = false;
    this.requests++;
    const taken = await this.rerun({ [this.name]: this.value }, this.name);
    this.requests--;
    // A refused text stays so that it can be corrected. A menu or a switch goes back.
    if (taken || this.kind === "menu" || this.kind === "switch") this.show(this.latest);
  }

  addSlider(middle) {
    this.slider = Object.assign(element("input", ""), SLIDER);
    this.slider.dataset.label = "eps_slider";
    this.slider.addEventListener("input", () => (this.input.value = +(middle * 2 ** this.slider.value).toPrecision(3)));
    this.middle = middle;
    this.input.before(this.slider);
  }

  show(latest) {
    const { value, slider, choices, unlisted } = (this.latest = latest);
    if (slider && !this.slider) this.addSlider(Number(value));
    if (this.slider) this.slider.hidden = !slider;
    if (this.typing || this.requests) return;
    if (this.kind === "switch") return void (this.input.checked = value);
    if (this.kind === "menu") {
      this.unlisted.text = unlisted;
      const index = choices.findIndex(([choice]) => choice === value);
      return void (this.input.selectedIndex = index < 0 ? choices.length : index);
    }
    // Writing even the same value would drop the selection that Tab has just made.
    if (this.input.value !== value) this.input.value = value;
    if (slider) this.slider.value = Math.log2(value / this.middle);
  }
}

// Adds the row of controls, and returns the function that shows each run's settings in it.
function addSettings(player, link) {
  const row = element("div", "sdb-row sdb-settings");
  const shuffle = Object.assign(element("button", ""), { type: "button" });
  const alert = element("span", "sdb-error");
  shuffle.dataset.text = "shuffle";
  alert.setAttribute("role", "alert");
  let [controls, builtFor, seed] = [[], null, 0];

  async function rerun(options, name) {
    player.pause();
    const { error, to } = await link.ask({ kind: "rerun", options }, `rerun ${name}`);
    player.warn(error);
    return Boolean(to) && !error;
  }

  // Once a value is entered or a button is clicked, the keys should step again.
  row.addEventListener("keydown", ({ key, target }) => key === "Enter" && target.matches("input") && player.focus());
  row.addEventListener("click", ({ target, detail }) => detail && target.matches("button, [type=range], [type=checkbox]") && player.focus());
  shuffle.addEventListener("click", () => rerun({ order: "random", seed: ++seed }));
  row.append(alert);
  player.root.append(row);
  player.warn = (error) => (alert.textContent = error ?? "");
  return (settings) => {
    // Rebuilding would take the focus from a field, so it is done only if the controls differ.
    const layout = JSON.stringify(settings.controls.map(({ name, kind, label, choices }) => [name, kind, label, choices]));
    if (layout !== builtFor) {
      [controls, builtFor] = [settings.controls.map((each) => new Control(each, rerun)), layout];
      row.replaceChildren(...controls.map(({ root }) => root), alert);
      controls.at(-1).root.before(shuffle);
    }
    seed = settings.seed;
    controls.forEach((control, i) => control.show(settings.controls[i]));
    translate(row, player.words);
  };
}
