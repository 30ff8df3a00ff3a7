// The map's page: colouring, the lists of labels and clusters, finding words, and the sentence under the pointer.
import { call, element } from "../pages.js";
import { Plane } from "./plane.js";

const EXAMPLES = 4;
const atlas = document.querySelector("#atlas");
const part = (id) => document.getElementById(id);
const total = (points) => points.reduce((sum, point) => sum + point.weight, 0);
const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];
const clusterColour = (number) => `oklch(${number % 2 ? 0.6 : 0.72} 0.15 ${(260 + number * 137.5) % 360})`;
const address = (point) => `${atlas.dataset.lateral}?task=${point.task}&at=${point.at}`;

function gather(points, names) {
  const clusters = Object.entries(names).map(([number, words]) => {
    const members = points.filter((point) => point.cluster === Number(number));
    const [x, y] = [median(members.map((point) => point.x)), median(members.map((point) => point.y))];
    return { number: Number(number), text: words.join(" · "), members, x, y };
  });
  return clusters.sort((one, other) => total(other.members) - total(one.members));
}

function examples(cluster) {
  const distance = (point) => Math.hypot(point.x - cluster.x, point.y - cluster.y);
  const central = cluster.members.toSorted((one, other) => distance(one) - distance(other));
  const step = Math.ceil(central.length / EXAMPLES);
  const chosen = central.filter((_, rank) => rank % step === 0);
  const links = chosen.map((point) => element("a", { href: address(point), target: "_blank" }, point.text));
  return element("div", { className: "examples" }, links);
}

function show({ points, clusters: names, labels, sentences }) {
  const clusters = gather(points, names);
  const view = { by: points.some((point) => point.label >= 0) ? "label" : "cluster", chosen: null, only: () => true };
  const plane = new Plane(atlas.querySelector("canvas"), points, clusters, {
    onClick: (point) => open(address(point), "_blank"),
    onPoint: showTip,
  });

  function showTip(point, place) {
    const [tip, label] = [part("tip"), labels[point?.label]];
    tip.hidden = !point;
    if (!point) return;
    const about = [label && element("i", { "--colour": label.colour }), `${label?.name ?? "No label"} · ${point.title}`];
    tip.replaceChildren(element("p", {}, point.text), element("small", {}, about));
    const fit = (at, size, room) => `${at + 14 + size < room ? at + 14 : Math.max(4, at - 14 - size)}px`;
    tip.style.left = fit(place[0], tip.offsetWidth, plane.canvas.clientWidth);
    tip.style.top = fit(place[1], tip.offsetHeight, plane.canvas.clientHeight);
  }

  function update() {
    const wanted = part("find").value.trim().toLowerCase();
    for (const point of points) {
      point.colour = view.by === "label" ? labels[point.label]?.colour : clusterColour(point.cluster);
      point.faint = !view.only(point) || !point.text.toLowerCase().includes(wanted);
    }
    const [count, lit] = [(number) => number.toLocaleString("en"), points.filter((point) => !point.faint).length];
    const some = lit < points.length ? `${count(lit)} of ` : "";
    part("shown").textContent = `${some}${count(points.length)} points for ${count(sentences)} sentences`;
    atlas.classList.toggle("by-label", view.by === "label");
    for (const button of atlas.querySelectorAll("[data-colour]")) button.ariaPressed = button.dataset.colour === view.by;
    for (const button of atlas.querySelectorAll(".entry")) button.ariaPressed = button === view.chosen;
    plane.draw();
  }

  function choose(button, only, cluster) {
    const again = !button || button === view.chosen;
    Object.assign(view, again ? { chosen: null, only: () => true } : { chosen: button, only });
    atlas.querySelector(".examples")?.remove();
    if (cluster && !again) button.after(examples(cluster));
    plane.frame(cluster && !again ? cluster.members : points);
    update();
  }

  function entry(colour, name, figures, only, cluster) {
    const onclick = ({ currentTarget }) => choose(currentTarget, only, cluster);
    const dot = element("i", { "--colour": colour });
    return element("button", { className: "entry", title: name, onclick }, dot, element("span", {}, name), figures);
  }

  const blank = { name: "No label", colour: "#8b909a66", count: labels.reduce((rest, label) => rest - label.count, sentences) };
  for (const [code, label] of [...labels.entries(), [-1, blank]]) {
    const count = element("small", {}, label.count.toLocaleString("en"));
    part("legend").append(entry(label.colour, label.name, [count], (point) => point.label === code));
  }
  for (const cluster of clusters) {
    const share = (code) => (100 * cluster.members.filter((point) => point.label === code).length) / cluster.members.length;
    const mix = labels.map((label, code) => element("i", { "--colour": label.colour, "--share": `${share(code)}%` }));
    const size = element("small", {}, `${((100 * total(cluster.members)) / (total(points) || 1)).toFixed(1)}%`);
    const figures = [element("span", { className: "mix" }, mix), size];
    const only = (point) => point.cluster === cluster.number;
    part("clusters").append(entry(clusterColour(cluster.number), cluster.text, figures, only, cluster));
  }
  for (const button of atlas.querySelectorAll("[data-colour]")) {
    button.onclick = () => {
      view.by = button.dataset.colour;
      update();
    };
  }
  part("find").oninput = update;
  part("whole").onclick = () => choose(null);
  choose(null);
}

if (atlas) call(atlas.dataset.points).then(show, (error) => (part("hint").textContent = error.message));
