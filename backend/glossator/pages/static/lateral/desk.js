// What the parts of the lateral page share: the server, the labels, the status line and which pane has the keys.
import { call, element } from "../pages.js";

export const byId = (id) => document.getElementById(id);
export const desk = byId("desk");
export const wholeDocuments = desk.dataset.unit === "documents";
export const SEPARATOR = " > ";

/** Each label's colour, count, digit and short name, by name, in the config's order. */
export const labels = new Map();

export function get(path, parameters = {}, signal) {
  return call(`${location.pathname}/${path}?${new URLSearchParams(parameters)}`, { signal });
}

/** Every call that writes is safe to repeat, so a lost reply is asked for once more. */
export async function post(path, body = {}) {
  const send = () => call(`${location.pathname}/${path}`, { body });
  return send().catch((error) => (error.status ? Promise.reject(error) : send()));
}

/** Gives a signal for each request of a kind, and aborts the one before it. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

export function say(...parts) {
  byId("status").className = "";
  byId("message").replaceChildren(...parts);
}

export function complain(error) {
  if (error.name === "AbortError") return;
  say(error.message);
  byId("status").className = "bad";
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const lastStep = (name) => name.split(SEPARATOR).at(-1);
export const shortName = (name) => labels.get(name)?.short ?? lastStep(name);
export const colourOf = (name) => labels.get(name)?.colour ?? "gray";
export const linkTo = ({ task, start }) => `${location.pathname}?task=${task}&at=${start ?? 0}`;

export function chip(name, count) {
  const text = count ? `${shortName(name)} ${count}` : shortName(name);
  return element("span", { className: "chip", title: name, "--colour": colourOf(name) }, text);
}

/** A label on a sentence somewhere, with links to it here and in Label Studio. */
export function markLine(mark) {
  return element(
    "div",
    { className: "mark-line" },
    element("span", { className: "quote", dir: "auto" }, mark.text),
    element(
      "span",
      { className: "about" },
      mark.label && chip(mark.label),
      mark.author,
      mark.start === null && element("span", { className: "flag" }, "no longer in the text"),
      element("a", { href: linkTo(mark) }, mark.title),
      element("a", { href: desk.dataset.editor + mark.task, target: "_blank" }, "editor ↗"),
    ),
  );
}

export const inList = () => desk.dataset.pane === "similar";

export function focusPane(name) {
  desk.dataset.pane = name;
  byId(name === "similar" ? "rows" : "text").focus({ preventScroll: true });
}

/** Moves the cursor among a list's options. */
export function select(list, option, block = "nearest") {
  list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
  if (!option) return;
  option.id ||= `option-${Math.random()}`;
  option.setAttribute("aria-selected", "true");
  list.setAttribute("aria-activedescendant", option.id);
  if (block) option.scrollIntoView({ block });
}

export const clamp = (value, items) => Math.max(0, Math.min(items.length - 1, value));
