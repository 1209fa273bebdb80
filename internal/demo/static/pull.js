// @ts-check
// A pull request's page. Picking a base does nothing until its button is pressed, so the arrow keys can browse.
import { element, keepFresh, post, shown } from "./live.js";

element("checked").addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const base = /** @type {HTMLSelectElement} */ (element("base")).value;
  const worked = await post(location.pathname + "/check", { action: target.value, base });
  if (!worked) delete shown["pull-heading"]; // puts the base's menu back
});

keepFresh(location.pathname + "/parts");
