// Settling an item of the audit, and taking that back, without leaving the list.
import { call } from "../pages.js";

const items = document.querySelector("#items");
const more = document.querySelector("#more");

function mark(card, done) {
  const step = done ? -1 : 1;
  card.classList.toggle("done", done);
  for (const count of document.querySelectorAll(`[data-count=""], [data-count="${card.dataset.fault}"]`)) {
    count.textContent = Number(count.textContent) + step;
  }
  if (more) {
    // Settled items leave the list, so the next page starts that much earlier.
    const url = new URL(more.href);
    url.searchParams.set("skip", Number(url.searchParams.get("skip")) + step);
    more.href = url;
  }
}

async function act(card, footer, action) {
  if (card.ariaBusy === "true") return;
  const error = footer.querySelector(".error");
  card.ariaBusy = "true";
  error.textContent = "";
  await action().catch((failure) => (error.textContent = failure.message));
  card.ariaBusy = "false";
}

async function settle(card, control, label) {
  const body = new FormData();
  body.set("label", label);
  for (const id of control.dataset.sentences.split(" ")) body.append("sentence", id);
  card.dataset.batch = (await call(items.dataset.settle, { body })).batch;
  card.querySelector(".outcome").textContent = `${label}: ${card.querySelector(".own").textContent}`;
  mark(card, true);
  card.querySelector("[data-undo]").focus({ preventScroll: true });
}

async function undo(card) {
  await call(items.dataset.undo.replace("BATCH", card.dataset.batch), { body: {} });
  mark(card, false);
}

items.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const card = button.closest("article");
  act(card, button.parentElement, () => ("undo" in button.dataset ? undo(card) : settle(card, button, button.dataset.label)));
});

items.addEventListener("change", ({ target }) => {
  const [card, label] = [target.closest("article"), target.value];
  target.value = "";
  if (label) act(card, target.parentElement, () => settle(card, target, label));
});
