// Every batch of the project, any of which can be undone, and the labels that want a second look.
import { element } from "../pages.js";
import { byId, chip, clamp, complain, counted, get, latestOnly, markLine, select } from "./desk.js";
import { redo, undo } from "./work.js";

const dialog = byId("history");
const list = byId("batches");
const tabs = [...dialog.querySelectorAll("[data-tab]")];
const loading = latestOnly();
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
let tab = 0;
let cursor = 0;

const items = () => [...list.querySelectorAll(":scope > .batch, :scope > .mark-line, :scope > button")];

export function showHistory() {
  dialog.showModal();
  return showTab(tab);
}

async function showTab(number) {
  tab = clamp(number, tabs);
  tabs.forEach((button, position) => button.setAttribute("aria-pressed", position === tab));
  list.replaceChildren();
  await (tabs[tab].dataset.tab === "look" ? addSecondLook() : addBatches());
  list.focus();
  move(-Infinity);
}

async function addBatches() {
  const skip = list.querySelectorAll(".batch").length;
  const reply = await get("batches", { skip, mine: Number(tabs[tab].dataset.tab === "mine") }, loading());
  list.querySelector(":scope > button")?.remove();
  list.append(...reply.batches.map(batchLine));
  if (reply.more)
    list.append(element("button", { onclick: () => addBatches().then(() => move(0), complain) }, "Earlier…"));
  if (!list.children.length) list.append(element("p", { className: "empty" }, "No batches yet."));
}

function batchLine(batch) {
  const sentences = element("div", { className: "sentences", hidden: true });
  const toggle = async (event) => {
    event.stopPropagation();
    await (batch.undone_by ? redo : undo)(batch.id);
    const now = await get(`batches/${encodeURIComponent(batch.id)}`).catch(complain);
    if (!now) return;
    const fresh = batchLine({ ...batch, undone_by: now.undone_by });
    line.replaceWith(fresh);
    if (now.left.length) expand(fresh.querySelector(".sentences"), batch);
    list.focus();
    move(0);
  };
  const who = `${batch.author} · ${batch.origin} · ${dates.format(1000 * batch.at)}`;
  const line = element(
    "div",
    { className: batch.undone_by ? "batch undone" : "batch" },
    element(
      "div",
      { className: "summary", onclick: () => expand(sentences, batch) },
      element("span", { className: "row" }, chip(batch.label), element("b", {}, counted(batch.size, "sentence"))),
      element("span", { className: "muted" }, batch.undone_by ? `${who} · undone by ${batch.undone_by}` : who),
      element("button", { onclick: toggle }, batch.undone_by ? "Redo" : "Undo"),
      batch.seed && element("span", { className: "quote", dir: "auto" }, batch.seed),
    ),
    sentences,
  );
  return line;
}

async function expand(box, batch) {
  box.hidden = !box.hidden;
  const reply = !box.hidden && (await get(`batches/${encodeURIComponent(batch.id)}`).catch(complain));
  if (!reply) return;
  const rest = batch.size - reply.sentences.length;
  box.replaceChildren(
    ...section("Since submitted in Label Studio, and left alone", reply.left),
    ...section("In this batch", reply.sentences),
    rest > 0 ? element("p", { className: "muted" }, `and ${counted(rest, "other")}`) : "",
  );
}

function section(title, marks) {
  return marks.length ? [element("h3", {}, title), ...marks.map(markLine)] : [];
}

async function addSecondLook() {
  const { left, adrift } = await get("second-look", {}, loading());
  list.append(
    ...section("From a batch that was undone, but submitted in Label Studio: change these there", left),
    ...section("On words that are no longer in the text: kept, but not counted", adrift),
  );
  if (!list.children.length) list.append(element("p", { className: "empty" }, "Nothing needs a second look."));
}

function move(steps) {
  cursor = clamp(cursor + steps, items());
  select(list, items()[cursor]);
}

const press = (selector) => (items()[cursor]?.querySelector(selector) ?? items()[cursor])?.click();
const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  ArrowDown: () => move(1),
  ArrowUp: () => move(-1),
  ArrowLeft: () => showTab(tab - 1),
  ArrowRight: () => showTab(tab + 1),
  Enter: () => press(".summary, a"),
  u: () => items()[cursor]?.querySelector(".summary button")?.click(),
  h: () => dialog.close(),
};

tabs.forEach((button, position) => (button.onclick = () => showTab(position).catch(complain)));
list.addEventListener("pointerdown", ({ target }) => {
  const position = items().findIndex((item) => item.contains(target));
  if (position >= 0) select(list, items()[(cursor = position)], null);
});
dialog.onkeydown = (event) => {
  const native = event.ctrlKey || event.metaKey || event.altKey || (event.key === "Enter" && event.target !== list);
  if (!KEYS[event.key] || native) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat || event.key !== "u") Promise.resolve(KEYS[event.key]()).catch(complain);
};
