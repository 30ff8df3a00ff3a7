// The right pane: the sentences most like the seed. Rows stay where they are while they are being labelled.
import { element } from "../pages.js";
import { byId, chip, clamp, colourOf, complain, focusPane, get, latestOnly, linkTo } from "./desk.js";
import { select, wholeDocuments } from "./desk.js";
import { reader, seed } from "./reader.js";

const PAGE = 30;
const MOST = 500;
const TAGS = { changed: "mark", missing: "del", same: "span", unlike: "em" };

const list = byId("rows");
const searching = latestOnly();
const kept = JSON.parse(localStorage.getItem("glossator lateral") ?? "{}");
export const filters = { scope: "corpus", unlabelled: false, cutoff: 0, ...kept, containing: "" };
if (!wholeDocuments) filters.scope = "corpus";

let asked = null;
let rows = [];
let cursor = 0;
let more = false;
let top = PAGE;
let timer;
export let listedAt = null;

export const query = () => ({ ...filters, task: seed().task, at: seed().start });
export const currentRow = () => rows[cursor];
const labelledCopies = (row) => row.labels.reduce((sum, [, count]) => sum + count, 0);
const isOpen = (row) => !row.sending && labelledCopies(row) < row.copies;
export const rowsDownToHere = () => rows.slice(0, cursor + 1).filter((row) => !row.skipped && isOpen(row));

function forget() {
  // Until the new list arrives, the old one stays on screen, but no key can label from it.
  rows = [];
  cursor = 0;
  more = false;
  searching();
  list.classList.add("stale");
  drawActions();
}

function search(delay = 40) {
  if (!seed() || asked === JSON.stringify(query())) return;
  asked = JSON.stringify(query());
  forget();
  clearTimeout(timer);
  timer = setTimeout(() => load(PAGE).catch(fail), delay);
}

function fail(error) {
  if (error.name !== "AbortError") asked = null;
  complain(error);
}

/** Adds the rows that are not listed yet. */
async function load(count) {
  more = false;
  const reply = await get("similar", { ...query(), top: count }, searching());
  const first = !rows.length;
  const listed = new Set(rows.map((row) => row.text));
  const added = reply.rows.filter((row) => !listed.has(row.text)).slice(0, MOST - rows.length);
  if (first) list.replaceChildren();
  if (first) listedAt = reply.listed_at;
  for (const row of added) {
    row.node = list.appendChild(element("div", { className: "hit", role: "option" }));
    drawRow(row);
  }
  rows.push(...added);
  top = count;
  more = reply.more && rows.length < MOST;
  list.classList.remove("stale");
  if (!rows.length) list.append(element("p", { className: "empty" }, whyEmpty()));
  if (first) list.scrollTop = 0;
  moveTo(cursor, null);
}

function whyEmpty() {
  const narrowed = filters.containing || filters.unlabelled || filters.cutoff || filters.scope === "document";
  return narrowed ? "No sentence passes these filters." : "No other sentence is indexed yet.";
}

function loadMore() {
  if (more) load(Math.min(MOST, top + PAGE)).catch(complain);
}

/** Asks anew, after an undo or when more was indexed, keeping the cursor and what was skipped. */
export async function reload() {
  if (!seed()) return;
  const [before, here, scrolled] = [rows, currentRow()?.text, list.scrollTop];
  forget();
  asked = JSON.stringify(query());
  await load(before.length ? top : PAGE);
  for (const row of rows) row.skipped = before.some((old) => old.skipped && old.text === row.text);
  rows.forEach(drawRow);
  list.scrollTop = scrolled;
  moveTo(rows.findIndex((row) => row.text === here));
}

function drawRow(row) {
  const whole = row.labels.length === 1 && labelledCopies(row) === row.copies;
  const context = (sentences) => element("span", { className: "context" }, ` ${sentences.join(" ")} `);
  const pieces = row.pieces.map(([words, change]) =>
    element(TAGS[change], change === "missing" ? { title: "In the seed, but not in this sentence" } : {}, words),
  );
  row.node.classList.toggle("skipped", Boolean(row.skipped));
  row.node.style.setProperty("--colour", row.labels.length ? colourOf(row.labels[0][0]) : "transparent");
  row.node.replaceChildren(
    element("span", { className: "score" }, row.score === 1 ? "same" : `${Math.min(99, Math.round(100 * row.score))}%`),
    element(
      "div",
      { className: "words", dir: "auto" },
      context(row.before),
      element("q", {}, pieces),
      context(row.after),
    ),
    element(
      "div",
      { className: "about" },
      row.copies > 1 && element("b", { className: "copies", title: "Identical sentences" }, `× ${row.copies}`),
      row.labels.map(([name, count]) => chip(name, !whole && count)),
      row.skipped && element("span", { className: "flag" }, "skipped"),
      element("a", { href: linkTo(row), tabIndex: -1 }, row.title),
    ),
  );
}

export function relabel(row, labels, batch) {
  Object.assign(row, { labels, batch });
  drawRow(row);
  drawActions();
}

function drawSeed() {
  const { text, label } = seed();
  byId("seed").style.setProperty("--colour", label ? colourOf(label) : "var(--line)");
  byId("seed").replaceChildren(element("span", { className: "quote", dir: "auto" }, text), label ? chip(label) : "");
  drawActions();
}

/** The button says how much the key will do. */
function drawActions() {
  const label = seed()?.label;
  const open = rowsDownToHere().reduce((sum, row) => sum + row.copies - labelledCopies(row), 0);
  byId("label-down").firstChild.textContent = `Label ${(rows.length && open + !label) || ""} down to here`;
  for (const id of ["label-one", "label-down", "skip"]) byId(id).disabled = !rows.length;
  rows.forEach((row, position) => row.node.classList.toggle("reached", position <= cursor && isOpen(row)));
}

function moveTo(position, block) {
  cursor = clamp(position, rows);
  select(list, rows[cursor]?.node, block);
  drawActions();
  if (cursor > rows.length - 8) loadMore();
}

export const move = (steps) => moveTo(cursor + steps);

export function nextUnlabelled(direction) {
  for (let position = cursor + direction; rows[position]; position += direction) {
    if (isOpen(rows[position])) return moveTo(position);
  }
}

export function skip() {
  const row = currentRow();
  if (!row) return;
  focusPane("similar");
  row.skipped = !row.skipped;
  drawRow(row);
  move(row.skipped ? 1 : 0);
}

export function toggleContext() {
  byId("context").setAttribute("aria-pressed", list.classList.toggle("with-context"));
  moveTo(cursor);
}

export function setFilters(changes = {}) {
  Object.assign(filters, changes);
  const { containing, ...lasting } = filters;
  localStorage.setItem("glossator lateral", JSON.stringify(lasting));
  for (const scope of ["corpus", "document"])
    byId(`scope-${scope}`).setAttribute("aria-pressed", filters.scope === scope);
  byId("unlabelled").checked = filters.unlabelled;
  byId("cutoff").value = Math.round(100 * filters.cutoff);
  byId("cutoff-value").value = `≥ ${byId("cutoff").value}%`;
  search("containing" in changes ? 120 : 40);
}

export function stepCutoff(percent) {
  setFilters({ cutoff: Math.max(0, Math.min(100, Number(byId("cutoff").value) + percent)) / 100 });
}

for (const scope of ["corpus", "document"]) byId(`scope-${scope}`).onclick = () => setFilters({ scope });
byId("unlabelled").onchange = ({ target }) => setFilters({ unlabelled: target.checked });
byId("cutoff").oninput = () => stepCutoff(0);
byId("containing").oninput = ({ target }) => setFilters({ containing: target.value });
list.onscroll = () => list.scrollHeight - list.scrollTop < 1.5 * list.clientHeight && loadMore();
list.onclick = ({ target }) => {
  const position = rows.findIndex((row) => row.node.contains(target));
  if (position < 0 || target.closest("a")) return;
  focusPane("similar");
  moveTo(position, null);
};
reader.addEventListener("seed", () => {
  search();
  drawSeed();
});
setFilters();
drawActions();
