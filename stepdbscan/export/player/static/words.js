// Every word on the controls comes from Python, in the film's language, and is only ever set as text.

const fill = (line, values) => line.replace(/\{(\w+)\}/g, (field, name) => values[name] ?? field);

function translate(root, words) {
  for (const each of root.querySelectorAll("[data-text]")) each.textContent = words[each.dataset.text];
  for (const each of root.querySelectorAll("[data-label]")) {
    each.setAttribute("aria-label", words[each.dataset.label]);
    if (each.matches("button")) each.title = words[each.dataset.label];
  }
}
