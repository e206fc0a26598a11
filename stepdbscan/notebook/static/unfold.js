// Swaps each player's picture for its page, which display.py has stored in an attribute.
for (const folded of document.querySelectorAll(".sdb-folded[data-page]")) {
  const picture = folded.closest(".jp-OutputArea-child, .output_area")?.previousElementSibling;
  folded.innerHTML = folded.dataset.page;
  delete folded.dataset.page;
  if (picture?.querySelector("img")) picture.style.display = "none";
}
