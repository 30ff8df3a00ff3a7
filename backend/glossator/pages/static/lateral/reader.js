// The middle pane: one document with people's labels, or a run of one-sentence tasks. Its cursor is the seed.
import { element } from "../pages.js";
import { byId, chip, clamp, colourOf, counted, desk, focusPane, get, latestOnly, linkTo } from "./desk.js";
import { markLine, say, select, shortName, wholeDocuments } from "./desk.js";

const text = byId("text");
const opening = latestOnly();
const refreshing = latestOnly();
let shown = null;
let nodes = [];
let cursor = 0;

/** Fires "open" for another document, and "seed" when the cursor or the labels change. */
export const reader = new EventTarget();

export function seed() {
  return shown && { ...shown.sentences[cursor], label: shown.labels[cursor]?.label ?? null };
}

export async function open(task, offset = 0) {
  const reply = await get("document", { task }, opening());
  refreshing();
  show(reply, task, offset);
}

function show(reply, task, offset) {
  shown = reply;
  draw();
  drawLabels({});
  const own = (sentence) => sentence.task === task;
  const last = shown.sentences.findLastIndex((sentence) => own(sentence) && sentence.start <= offset);
  moveTo(last < 0 ? shown.sentences.findIndex(own) : last, "center");
  reader.dispatchEvent(new Event("open"));
}

export async function refresh() {
  if (!shown) return;
  const reply = await get("document", { task: shown.task, known: shown.key }, refreshing());
  if (reply.sentences && JSON.stringify(reply.sentences) !== JSON.stringify(shown.sentences)) {
    return show(reply, seed().task, seed().start);
  }
  const before = shown.labels;
  shown = { ...reply, sentences: shown.sentences };
  drawLabels(before);
  announce();
}

/** Shows a label on the seed at once, so that the very next key can build on it. The next refresh has the last word. */
export function assume(label) {
  refreshing();
  shown.labels[cursor] = { label, lateral: true, votes: [] };
  drawLabels({});
  announce();
}

// Each label lays its paragraph out anew, which is slow for a text without line breaks.
const isLong = (block) => block.childElementCount >= 60;

function draw() {
  const blocks = [];
  nodes = shown.sentences.map(({ text: words, gap, task }, position) => {
    const node = element("span", { className: "sentence", role: "option", "data-position": position }, words);
    if (!blocks.length || !wholeDocuments || gap.startsWith("\n") || isLong(blocks.at(-1))) {
      blocks.push(element("p", { className: gap === "\n\n" ? "" : "close", dir: "auto", "data-task": task }));
    } else blocks.at(-1).append(gap);
    blocks.at(-1).append(node);
    return node;
  });
  const page = document.createDocumentFragment();
  for (const block of blocks) page.append(block);
  text.replaceChildren(page);
  const tasks = `Tasks ${shown.sentences[0].task} to ${shown.sentences.at(-1).task}`;
  byId("document-title").textContent = byId("document-title").title = wholeDocuments ? shown.title : tasks;
}

/** Touches only the sentences that have a label or had one. */
function drawLabels(before) {
  for (const position of Object.keys({ ...before, ...shown.labels })) {
    const node = nodes[position];
    const verdict = shown.labels[position];
    node.classList.toggle("lateral", Boolean(verdict?.lateral));
    if (verdict) node.dataset.label = verdict.label === null ? "Disputed" : shortName(verdict.label);
    else delete node.dataset.label;
    node.style.setProperty("--colour", verdict ? colourOf(verdict.label) : "");
  }
  const labelled = Object.values(shown.labels).filter((verdict) => verdict.label !== null).length;
  const submitted = wholeDocuments && shown.done ? " · submitted" : "";
  byId("document-state").textContent = `${labelled} of ${nodes.length} labelled${submitted}`;
  byId("previous").disabled = shown.previous === null;
  byId("next").disabled = shown.next === null;
  byId("adrift").hidden = !shown.adrift.length;
  const summary = `${counted(shown.adrift.length, "label")} kept for words that are no longer in the text`;
  byId("adrift").replaceChildren(element("summary", {}, summary), ...shown.adrift.map(markLine));
}

function announce() {
  const votes = (shown.labels[cursor]?.votes ?? []).map(([label, person, how]) =>
    element("span", {}, chip(label), ` ${person}, ${how}`),
  );
  const name = wholeDocuments ? `Sentence ${cursor + 1}` : `Task ${seed().task}`;
  const place = element("span", {}, `${name}${shown.labels[cursor] ? "" : " has no label"}`);
  byId("votes").replaceChildren(place, ...votes);
  reader.dispatchEvent(new Event("seed"));
}

let addressTimer;

function moveTo(position, block) {
  cursor = clamp(position, nodes);
  select(text, nodes[cursor], block);
  byId("edit").href = desk.dataset.editor + seed().task;
  // Browsers ration changes of address, and a held key would use them up.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", linkTo(seed())), 150);
  announce();
}

/** Opens a place so that the browser's Back returns to this sentence. */
export async function visit(place) {
  clearTimeout(addressTimer);
  if (shown) history.replaceState(null, "", linkTo(seed()));
  history.pushState(null, "", linkTo(place));
  focusPane("reader");
  await open(place.task, place.start ?? 0);
}

export async function move(steps) {
  if (!shown) return;
  const atEdge = clamp(cursor + steps, nodes) === cursor && Number.isFinite(steps);
  const beyond = shown[steps > 0 ? "next" : "previous"];
  if (atEdge && !wholeDocuments && beyond !== null) await open(beyond);
  else moveTo(cursor + steps);
}

export async function nextUnlabelled(direction) {
  for (let position = cursor + direction; nodes[position]; position += direction) {
    if (!shown.labels[position]?.label) return moveTo(position);
  }
  if (shown && !wholeDocuments) {
    const edge = direction > 0 ? { after: shown.sentences.at(-1).task } : { before: shown.sentences[0].task };
    const { task } = await get("unfinished", edge);
    if (task) return open(task);
  }
  say(`No unlabelled sentence ${direction > 0 ? "below" : "above"} this one.`);
}

export async function turn(side) {
  if (shown && shown[side] !== null) await visit({ task: shown[side] });
}

export function showNothing(message) {
  if (!shown) text.replaceChildren(element("p", { className: "empty" }, message));
}

text.addEventListener("click", ({ target }) => {
  focusPane("reader");
  const node = target.closest(".sentence");
  if (node) moveTo(Number(node.dataset.position), null);
});
