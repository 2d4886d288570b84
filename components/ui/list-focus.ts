// The `j` and `k` keys move the focus through elements marked with `data-item`. An element with
// `data-item="opens"` is also clicked when the focus reaches it.

export function moveListFocus(step: number): void {
  const layer = [...document.querySelectorAll("[role=dialog]")].at(-1) ?? document;
  const all = [...layer.querySelectorAll<HTMLElement>("[data-item]")].filter((item) => item.offsetParent);
  const opening = all.filter((item) => item.dataset.item === "opens");
  const at =
    opening.length > 0
      ? opening.findIndex((item) => item.ariaCurrent)
      : all.findIndex((item) => item.closest("li")?.contains(document.activeElement));
  const next = (opening.length > 0 ? opening : all)[at === -1 ? 0 : at + step];
  next?.focus();
  if (opening.length > 0) next?.click();
}
