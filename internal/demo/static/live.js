// @ts-check
// Keeps the parts of a page up to date, and sends what a person does on it.

/** @type {(id: string) => HTMLElement} */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const unreachable = "The demo does not answer. This page carries on when it does.";

/** The HTML last put into each part. An unchanged part is left alone, so that its folds stay open.
 * @type {Record<string, string>} */
export const shown = {};

/** Counts posts as they start and end, so that parts read before a tick never undo it on screen. */
let postEvents = 0;

/** @type {(control: Element) => string} */
const wordsOf = (control) => (control.closest("label") ?? control).textContent ?? "";

/** Replaces a part, and keeps its open folds and the keyboard's place.
 * @type {(part: HTMLElement, html: string) => void} */
function replace(part, html) {
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const openFolds = [...part.querySelectorAll("[open] > summary")].map(wordsOf);
  part.innerHTML = html;
  for (const summary of part.querySelectorAll("summary")) {
    if (openFolds.includes(wordsOf(summary))) summary.parentElement?.setAttribute("open", "");
  }
  if (!focused || focused === part) return;
  const controls = /** @type {HTMLElement[]} */ ([...part.querySelectorAll(focused.tagName)]);
  const same = controls.find((control) => (control.id || wordsOf(control)) === (focused.id || wordsOf(focused)));
  // A new screen is entered at its top and not at a box, so that a second key press answers nothing.
  (same ?? part).focus({ preventScroll: true });
  if (!same && part.getBoundingClientRect().top < 0) part.scrollIntoView();
}

/** Reads the parts from a path for as long as the page is open, through any break in the connection.
 * @type {(path: string) => Promise<void>} */
export async function keepFresh(path) {
  const before = postEvents;
  const problem = element("problem");
  /** @type {Record<string, string> | null} */
  const parts = await fetch(path).then((response) => response.json()).catch(() => null);
  if (!parts) problem.textContent = unreachable;
  else if (problem.textContent === unreachable) problem.textContent = "";
  if (parts && postEvents === before && before % 2 === 0) {
    for (const [id, html] of Object.entries(parts)) {
      if (shown[id] !== html) replace(element(id), (shown[id] = html));
    }
  }
  setTimeout(keepFresh, document.hidden || !parts ? 1500 : 300, path);
}

/** Posts as the chosen person, and reports whether that worked.
 * @type {(path: string, fields: Record<string, string>) => Promise<boolean>} */
export async function post(path, fields) {
  postEvents++;
  const body = new URLSearchParams({ ...fields, as: /** @type {HTMLSelectElement} */ (element("as")).value });
  const response = await fetch(path, { method: "POST", body }).catch(() => null);
  postEvents++;
  element("problem").textContent = response ? await response.text() : unreachable;
  return response?.ok ?? false;
}
