// @ts-check
// The page.
import { element, keepFresh, post, shown } from "./live.js";

const reply = /** @type {HTMLFormElement} */ (element("reply"));
let isSending = false;

element("body").addEventListener("click", (event) => {
  // The second click of a double click would land on the next screen.
  if (event.detail > 1 && /** @type {Element} */ (event.target).closest("label, input")) event.preventDefault();
});

element("body").addEventListener("change", (event) => {
  const box = /** @type {HTMLInputElement} */ (event.target);
  delete shown.body; // the App may put back the very text that was there
  post("/tick", { option: box.dataset.option ?? "", ticked: String(box.checked) });
});

element("comments").addEventListener("click", (event) => {
  if (event.target instanceof HTMLInputElement) event.preventDefault(); // The App reads no box in a comment.
});

element("state").addEventListener("click", () => post("/state", {}));

reply.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  if (await post("/comment", { body: String(new FormData(reply).get("body")) })) reply.reset();
  isSending = false;
});

reply.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) reply.requestSubmit();
});

keepFresh("/parts");
