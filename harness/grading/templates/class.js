const body = document.querySelector("#scores tbody");
const search = document.querySelector("#search");
const verdict = document.querySelector("#verdict");

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const row of body.rows) {
    const text = row.dataset.text.toLowerCase();
    const kept = !verdict.value || row.dataset.verdicts.split(" ").includes(verdict.value);
    row.hidden = !(kept && words.every((word) => text.includes(word)));
    shown += !row.hidden;
  }
  document.querySelector("#count").textContent = `${shown} of ${body.rows.length} shown`;
}

function sort(head) {
  const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of head.parentElement.cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const key = (row) => row.cells[head.cellIndex].dataset.key;
  const order = head.cellIndex
    ? (a, b) => key(a) - key(b)
    : (a, b) => key(a).localeCompare(key(b), undefined, { numeric: true });
  body.append(...[...body.rows].sort((a, b) => sign * order(a, b)));
}

function reveal() {
  const details = document.getElementById(location.hash.slice(1));
  if (details?.tagName !== "DETAILS") return;
  details.open = true;
  details.querySelector("mark")?.scrollIntoView({ block: "nearest" });
}

search.addEventListener("input", filter);
verdict.addEventListener("input", filter);
for (const button of document.querySelectorAll("#scores th button")) {
  button.addEventListener("click", () => sort(button.parentElement));
}
addEventListener("hashchange", reveal);
filter();
reveal();
