// The left pane: the label tree with counts, and the documents.
import { element } from "../pages.js";
import { SEPARATOR, byId, complain, counted, get, labels, lastStep, latestOnly, linkTo } from "./desk.js";
import { wholeDocuments } from "./desk.js";
import { reader, seed } from "./reader.js";

const listing = latestOnly();
const closed = new Set();
let around = 0;

export function showOverview(overview) {
  const names = overview.labels.map((label) => label.name);
  const leaves = names.filter((name) => !names.some((other) => other.startsWith(name + SEPARATOR)));
  const keyed = [...new Set([...leaves, ...names])];
  const steps = names.map(lastStep);
  labels.clear();
  for (const { name, colour, count } of overview.labels) {
    const digit = "1234567890"[keyed.indexOf(name)];
    const short = steps.indexOf(lastStep(name)) === steps.lastIndexOf(lastStep(name)) ? lastStep(name) : name;
    labels.set(name, { colour: CSS.supports("color", colour) ? colour : "gray", count, digit, short });
  }
  const labelled = overview.labels.reduce((sum, label) => sum + label.count, 0);
  byId("coverage").textContent = `${labelled.toLocaleString("en")} of ${counted(overview.sentences, "sentence")}`;
  byId("document-count").textContent = overview.documents.toLocaleString("en");
  byId("shares").replaceChildren(
    ...[...labels.values()].map(({ colour, count }) =>
      element("i", { "--colour": colour, "--share": `${(100 * count) / (overview.sentences || 1)}%` }),
    ),
  );
  const unit = wholeDocuments ? "document" : "task";
  byId("indexing").textContent = overview.waiting
    ? `Indexing: ${counted(overview.waiting, unit)} not searched yet`
    : "";
  drawTree();
}

/** A parent counts its children's labels too. It need not be a label itself. */
function drawTree() {
  const root = { children: new Map() };
  for (const [name, { count }] of labels) {
    let node = root;
    for (const step of name.split(SEPARATOR)) {
      const path = node.path ? node.path + SEPARATOR + step : step;
      if (!node.children.has(step)) node.children.set(step, { path, count: 0, children: new Map() });
      node = node.children.get(step);
      node.count += count;
    }
  }
  const lines = (parent, depth) =>
    [...parent.children.values()].flatMap((node) => [
      line(node, depth),
      ...(closed.has(node.path) ? [] : lines(node, depth + 1)),
    ]);
  byId("labels").replaceChildren(...lines(root, 0));
}

function line({ path, count, children }, depth) {
  const label = labels.get(path);
  const fold = () => (closed.delete(path) || closed.add(path)) && drawTree();
  const folder = { className: "fold", onclick: fold, "aria-expanded": !closed.has(path), "aria-label": `Fold ${path}` };
  return element(
    "div",
    { className: "label", "--depth": depth, "--colour": label?.colour ?? "var(--line)" },
    element(
      "button",
      { title: `Label as ${path}`, disabled: !label, "data-name": path },
      element("i"),
      element("span", { className: "name" }, lastStep(path)),
      element("span", { className: "count" }, count.toLocaleString("en")),
      label?.digit ? element("kbd", {}, label.digit) : element("span", { className: "no-key" }),
    ),
    children.size > 0 && element("button", folder),
  );
}

/** The list holds a hundred at a time, so that it is as quick for 100,000 documents as for twelve. */
export async function listDocuments(reveal) {
  if (!wholeDocuments) return;
  const reply = await get("documents", { around, title: byId("title").value }, listing());
  const turn = (task, words) => {
    const onclick = () => listDocuments((around = task)).catch(complain);
    return task ? [element("button", { className: "quiet", onclick }, words)] : [];
  };
  const items = reply.documents.map(documentLine);
  if (!items.length) items.push(element("p", { className: "empty" }, "No document found."));
  byId("documents").replaceChildren(...turn(reply.previous, "Earlier…"), ...items, ...turn(reply.next, "Later…"));
  byId("documents").querySelector(`[data-task="${reveal}"]`)?.scrollIntoView({ block: "nearest" });
}

function documentLine({ task, title, sentences, labelled, done }) {
  const state = sentences ? `${done ? "✓ " : ""}${labelled}/${sentences}` : "waiting";
  const share = `${(100 * labelled) / (sentences || 1)}%`;
  return element(
    "a",
    { href: linkTo({ task }), title, "data-task": task, "aria-current": task === seed()?.task, "--share": share },
    element("span", { className: "name" }, title),
    element("span", { className: "count", title: done ? "Submitted in Label Studio" : "Sentences labelled" }, state),
  );
}

byId("title").oninput = () => listDocuments().catch(complain);
byId("document-box").onkeydown = (event) => {
  const links = [...byId("documents").querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) (links[links.indexOf(event.target) + step] ?? byId("title")).focus();
  else if (event.key === "Enter" && event.target === byId("title")) links[0]?.click();
  else return;
  event.preventDefault();
  event.stopPropagation();
};
reader.addEventListener("open", () => listDocuments((around = seed().task)).catch(complain));
