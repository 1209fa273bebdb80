// @ts-check
"use strict";

const table = /** @type {HTMLTableElement} */ (document.querySelector("table"));
const headings = [...table.rows[0].cells];
const repositories = [...table.tBodies];
const [textField, workflowField, statusField] = ["text", "workflow", "status"].map(
  (id) => /** @type {HTMLInputElement} */ (document.getElementById(id)),
);

/** @type {(repository: HTMLTableSectionElement, column: number) => string} */
const cellText = (repository, column) => repository.rows[0].cells[column].textContent ?? "";

function filter() {
  const words = textField.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const repository of repositories) {
    const found = [...repository.querySelectorAll(".reasons code")].map((code) => code.textContent);
    const searched = [cellText(repository, 0), repository.dataset.branches, ...found].join(" ").toLowerCase();
    repository.hidden =
      !words.every((word) => searched.includes(word)) ||
      ![repository.dataset.workflow, ""].includes(workflowField.value) ||
      ![repository.dataset.status, ""].includes(statusField.value);
    shown += repository.hidden ? 0 : 1;
  }
  /** @type {HTMLElement} */ (document.getElementById("shown")).textContent =
    shown ? `${shown} of ${repositories.length} shown` : "No repository matches.";
}

/**
 * Sorts by a column: counts downward at first, text upward, and empty cells always last.
 * @param {HTMLTableCellElement} heading
 */
function sortBy(heading) {
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : heading.classList.contains("number");
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const { compare } = new Intl.Collator("en", { numeric: true });
  const keyed = repositories.map((repository) => ({ repository, key: cellText(repository, heading.cellIndex) }));
  keyed.sort((a, b) => Number(!a.key) - Number(!b.key) || (descending ? -1 : 1) * compare(a.key, b.key));
  table.append(...keyed.map(({ repository }) => repository));
}

// A cell that spans hidden columns would bring them back, as empty ones.
/** @param {HTMLTableSectionElement} repository */
function spanShownColumns(repository) {
  repository.rows[1].cells[0].colSpan = headings.filter((heading) => heading.offsetWidth > 0).length;
}

/** @type {(repository: HTMLTableSectionElement, open?: boolean) => void} */
function toggle(repository, open) {
  spanShownColumns(repository);
  repository.querySelector("button")?.setAttribute("aria-expanded", String(repository.classList.toggle("open", open)));
}

/**
 * Opens the row that a link leads to, even if a filter hides it.
 * @param {string} hash
 */
function showRow(hash) {
  const repository = repositories.find((r) => `#${r.id}` === hash);
  if (!repository) return;
  if (repository.hidden) {
    textField.value = workflowField.value = statusField.value = "";
    filter();
  }
  toggle(repository, true);
}

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const button = target.closest("button");
  const repository = button?.closest("tbody");
  if (repository) {
    toggle(repository);
  } else if (button) {
    sortBy(/** @type {HTMLTableCellElement} */ (button.closest("th")));
  } else {
    showRow(target.closest("a")?.getAttribute("href") ?? "");
  }
});
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((group) => (group.open = true)));
addEventListener("resize", () => repositories.filter((r) => r.classList.contains("open")).forEach(spanShownColumns));
[textField, workflowField, statusField].forEach((field) => field.addEventListener("input", filter));
filter();
showRow(location.hash);
