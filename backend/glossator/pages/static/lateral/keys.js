// Every key of the lateral page. The help overlay is drawn from the same table.
import { element } from "../pages.js";
import { byId, complain, focusPane, inList, labels, wholeDocuments } from "./desk.js";
import { showHistory } from "./history.js";
import { pickLabel } from "./picker.js";
import * as reader from "./reader.js";
import * as similar from "./similar.js";
import { label, redo, undo } from "./work.js";

const pane = () => (inList() ? similar : reader);
const pick = (many) => pickLabel((name) => label(name, many));
const type = (id) => () => byId(id).select();

function byDigit(event) {
  const name = [...labels.keys()].find((one) => labels.get(one).digit === event.code.at(-1));
  if (name) label(name, event.shiftKey);
}

function likeSeed(many) {
  focusPane("similar");
  if (reader.seed()?.label) label(reader.seed().label, many);
  else if (similar.currentRow()) pick(many);
}

function switchScope() {
  if (wholeDocuments) similar.setFilters({ scope: similar.filters.scope === "corpus" ? "document" : "corpus" });
}

// Each line has the keys as shown, what they do, and the action of each key as the browser names it.
const GROUPS = {
  Label: [
    ["1 … 0", "Give the sentence or row this label", { Digit: byDigit }],
    ["⇧1 … ⇧0", "In the list, label down to here. In the document, label all copies too", {}],
    ["L ⇧L", "The same two, choosing the label by name", { l: () => pick(false), L: () => pick(true) }],
    ["↵", "Give the row the seed’s label", { Enter: () => (inList() ? likeSeed(false) : focusPane("similar")) }],
    [
      "⇧↵",
      "Give the seed’s label down to here",
      { "Shift+Enter": () => (inList() ? likeSeed(true) : focusPane("similar")) },
    ],
    ["X", "Skip this row when labelling down", { x: similar.skip }],
    ["U ⇧U", "Undo, redo", { u: () => undo(), U: () => redo(), "Control+z": () => undo(), "Control+Z": () => redo() }],
    ["H", "History: undo any batch", { h: showHistory }],
  ],
  Move: [
    [
      "J K ↓ ↑",
      "Down, up",
      {
        j: () => pane().move(1),
        k: () => pane().move(-1),
        ArrowDown: () => pane().move(1),
        ArrowUp: () => pane().move(-1),
      },
    ],
    ["PgDn PgUp", "Ten down, ten up", { PageDown: () => pane().move(10), PageUp: () => pane().move(-10) }],
    ["Home End", "First, last", { Home: () => pane().move(-Infinity), End: () => pane().move(Infinity) }],
    ["N ⇧N", "Next or previous unlabelled", { n: () => pane().nextUnlabelled(1), N: () => pane().nextUnlabelled(-1) }],
    [
      "→ ←",
      "To the list, back to the document",
      {
        ArrowRight: () => focusPane("similar"),
        ArrowLeft: () => focusPane("reader"),
        Escape: () => focusPane("reader"),
      },
    ],
    ["] [", "Next or previous document", { "]": () => reader.turn("next"), "[": () => reader.turn("previous") }],
    ["D", "Find a document by its title", { d: type("title") }],
    [
      "O B",
      "Open the row in its document, and go back",
      { o: () => similar.currentRow() && reader.visit(similar.currentRow()), b: () => history.back() },
    ],
    ["E", "Open this task in Label Studio", { e: () => byId("edit").click() }],
  ],
  "Narrow the list": [
    ["/", "Only sentences containing some text", { "/": type("containing") }],
    ["F", "Unlabelled only", { f: () => byId("unlabelled").click() }],
    ["S", "The corpus, or this document", { s: switchScope }],
    [
      "+ −",
      "Raise or lower the similarity cut-off",
      { "+": () => similar.stepCutoff(5), "=": () => similar.stepCutoff(5), "-": () => similar.stepCutoff(-5) },
    ],
    ["C", "Show the row’s context", { c: similar.toggleContext }],
    ["?", "These keys", { "?": () => byId("help").showModal() }],
  ],
};
const ACTIONS = Object.assign(
  {},
  ...Object.values(GROUPS)
    .flat()
    .map((line) => line[2]),
);
const REPEATING = /^([jknN+=-]|Arrow|Page)/;

/** Digits go by their place on the keyboard, since Shift turns them into other signs. Caps Lock is ignored. */
function keyName(event) {
  const key = /^[a-z]$/i.test(event.key) ? event.key[event.shiftKey ? "toUpperCase" : "toLowerCase"]() : event.key;
  if (event.getModifierState("AltGraph")) return key;
  if (event.altKey) return "";
  if (event.ctrlKey || event.metaKey) return `Control+${key}`;
  if (event.code.startsWith("Digit") || (event.code.startsWith("Numpad") && /^\d$/.test(key))) return "Digit";
  return key === "Enter" && event.shiftKey ? "Shift+Enter" : key;
}

function onKey(event) {
  if (document.querySelector("dialog[open]") || event.isComposing) return;
  const name = keyName(event);
  let action = ACTIONS[name];
  if (event.target.matches("input[type=search]")) {
    const leave = () => focusPane(event.target.id === "containing" ? "similar" : "reader");
    action = ["Enter", "Escape", "ArrowDown"].includes(name) ? leave : null;
  } else if (
    name === "Enter"
      ? event.target.closest("a, button, summary")
      : name.startsWith("Arrow") && event.target.type === "range"
  ) {
    return;
  }
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.test(name)) Promise.resolve(action(event)).catch(complain);
}

function drawHelp() {
  const line = ([keys, meaning]) => [
    element(
      "dt",
      {},
      keys.split(" ").map((key) => element(key === "…" ? "span" : "kbd", {}, key)),
    ),
    element("dd", {}, meaning),
  ];
  const group = ([title, lines]) =>
    element("section", {}, element("h3", {}, title), element("dl", {}, lines.flatMap(line)));
  byId("keys").replaceChildren(...Object.entries(GROUPS).map(group));
}

export function listen() {
  const buttons = {
    undo: "u",
    "show-history": "h",
    "show-help": "?",
    skip: "x",
    context: "c",
    next: "]",
    previous: "[",
  };
  for (const [id, key] of Object.entries(buttons))
    byId(id).onclick = () => Promise.resolve(ACTIONS[key]()).catch(complain);
  byId("label-one").onclick = () => likeSeed(false);
  byId("label-down").onclick = () => likeSeed(true);
  byId("labels").onclick = ({ target, shiftKey }) => {
    const name = target.closest("[data-name]")?.dataset.name;
    if (name) label(name, shiftKey);
  };
  addEventListener("keydown", onKey);
  drawHelp();
}
