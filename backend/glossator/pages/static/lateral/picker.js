// Choosing a label by typing part of its name, for projects with more labels than digits.
import { element } from "../pages.js";
import { SEPARATOR, byId, clamp, labels, lastStep, select } from "./desk.js";

const dialog = byId("picker");
const input = byId("label-name");
let names = [];
let cursor = 0;
let chosen;

export function pickLabel(then) {
  chosen = then;
  input.value = "";
  dialog.showModal();
  draw();
}

function draw() {
  const typed = input.value.toLowerCase().trim();
  const rank = (name) =>
    lastStep(name).toLowerCase() === typed ? 0 : lastStep(name).toLowerCase().startsWith(typed) ? 1 : 2;
  names = [...labels.keys()].filter((name) => typed.split(/\s+/).every((word) => name.toLowerCase().includes(word)));
  names.sort((one, other) => rank(one) - rank(other));
  const option = (name) => {
    const parents = name
      .split(SEPARATOR)
      .slice(0, -1)
      .map((step) => `${step} › `);
    const properties = { role: "option", onclick: () => choose(name), "--colour": labels.get(name).colour };
    return element("div", properties, element("i"), element("span", { className: "muted" }, parents), lastStep(name));
  };
  byId("choices").replaceChildren(...names.map(option));
  move(-Infinity);
}

function move(steps) {
  cursor = clamp(cursor + steps, names);
  select(byId("choices"), byId("choices").children[cursor]);
}

function choose(name) {
  if (!name) return;
  dialog.close();
  chosen(name);
}

input.oninput = draw;
input.onkeydown = (event) => {
  const action = { ArrowDown: () => move(1), ArrowUp: () => move(-1), Enter: () => choose(names[cursor]) }[event.key];
  if (!action || event.isComposing) return;
  event.preventDefault();
  event.stopPropagation();
  action();
};
