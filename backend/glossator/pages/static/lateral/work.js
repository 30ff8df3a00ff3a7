// Labelling, undoing and redoing. Steps reach the server in the order of their keys, however fast those come.
import { element } from "../pages.js";
import { byId, chip, complain, counted, get, inList, post, say } from "./desk.js";
import * as reader from "./reader.js";
import { listDocuments, showOverview } from "./side.js";
import * as similar from "./similar.js";

const done = [];
const undone = [];
let queue = Promise.resolve();
let pending = 0;
let stamp = null;

function inTurn(step) {
  pending += 1;
  queue = queue
    .then(step)
    .catch(complain)
    .then(async () => {
      pending -= 1;
      stamp = null;
      byId("undo").disabled = !done.length;
      if (!pending) refresh().catch(complain);
    });
  return queue;
}

/** Shows what has changed since the last call, by anyone's hand. Returns whether anything has. */
export async function refresh() {
  const overview = await get("overview");
  if (overview.stamp === stamp) return false;
  showOverview(overview);
  await Promise.all([reader.refresh(), listDocuments()]);
  stamp = overview.stamp;
  return true;
}

export const busy = () => pending > 0;

/** `many` means all copies of the sentence in the document, and down to here in the list. */
export function label(name, many) {
  const seed = reader.seed();
  const rows = !inList() ? [] : many ? similar.rowsDownToHere() : [similar.currentRow()].filter(Boolean);
  if (!seed || (inList() && !similar.currentRow())) return;
  const withSeed = !inList() || (many && !seed.label);
  if (!rows.length && !withSeed) return say("Every row down to here has a label already.");
  const own = { task: seed.task, start: seed.start, text: seed.text, copies: many && !inList() };
  const id = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const step = { id, label: name, query: similar.query(), sparing: many && inList(), listed_at: similar.listedAt };
  for (const row of rows) row.sending = true;
  if (withSeed) reader.assume(name);
  if (inList()) similar.move(1);
  inTurn(async () => {
    const picks = rows.map(({ task, start, text, batch }) => ({ task, start, text, batch, copies: true }));
    const reply = await post("batches", { ...step, picks: withSeed ? [...picks, own] : picks })
      .catch((error) => Promise.reject(new Error(`Not labelled. ${error.message}`)))
      .finally(() => rows.forEach((row) => (row.sending = false)));
    if (reply.batch) done.push(reply.batch);
    undone.length = 0;
    report(reply, name);
    if (reply.labels === null || own.copies) return similar.reload();
    // Only a row that has left the filter needs its batch, to find the same copies again.
    rows.forEach((row, n) =>
      similar.relabel(row, reply.labels[n], row.batch ?? (step.query.unlabelled ? reply.batch : null)),
    );
  });
}

function report({ labelled, spared, outvoted, changed, gone }, name) {
  const notes = [
    spared && `${spared} that had a label left alone.`,
    outvoted && `For ${outvoted}, a label made in the document or by someone else stands against yours.`,
    changed && `${changed} no longer in the text, and kept under Second look.`,
    gone && `${gone} deleted meanwhile.`,
  ].filter(Boolean);
  say(
    `Labelled ${counted(labelled, "sentence")} as `,
    chip(name),
    element("span", { className: "caution" }, notes.join(" ")),
  );
}

function shift(id, from, to) {
  if (from.includes(id)) from.splice(from.indexOf(id), 1);
  to.push(id);
}

/** Without an id, the last step taken on this page. */
export function undo(batch) {
  return inTurn(async () => {
    const id = batch ?? done.at(-1);
    if (!id) return say("Nothing on this page to undo. History (H) has every earlier batch.");
    const { label: name, left } = await post(`batches/${encodeURIComponent(id)}/undo`);
    shift(id, done, undone);
    const stays = `${counted(left.length, "label")} since submitted in Label Studio left alone: see History, Second look.`;
    say("Undid a batch of ", chip(name), element("span", { className: "caution" }, left.length ? stays : ""));
    await similar.reload();
  });
}

export function redo(batch) {
  return inTurn(async () => {
    const id = batch ?? undone.at(-1);
    if (!id) return say("Nothing to redo.");
    const { label: name } = await post(`batches/${encodeURIComponent(id)}/redo`);
    shift(id, undone, done);
    say("Redid a batch of ", chip(name));
    await similar.reload();
  });
}

addEventListener("beforeunload", (event) => busy() && event.preventDefault());
