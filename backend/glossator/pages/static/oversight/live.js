// Keeps the parts of a page that are marked `data-live` current, by reading the page again while one is `data-busy`.
// `data-hurry` means that each reading also moves the server's work on. `data-made` names the report on show: once that
// changes, a part marked `data-reload` reloads the page, and any other offers to.

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
const relative = new Intl.RelativeTimeFormat("en");
const report = document.querySelector("[data-reload]") ?? document.querySelector("[data-made]");
const { made, reload } = report?.dataset ?? {};

function showTimes(root) {
  for (const time of root.querySelectorAll("time[data-at]")) {
    const date = new Date(time.dataset.at * 1000);
    const seconds = (Date.now() - date) / 1000;
    const [unit, length] = UNITS.find(([, length]) => seconds >= length) ?? [];
    time.title = date.toLocaleString();
    time.textContent = unit ? relative.format(-Math.floor(seconds / length), unit) : "just now";
  }
}

async function refresh() {
  const url = new URL(location);
  url.searchParams.set("watching", "");
  const response = await fetch(url);
  if (!response.ok || response.redirected) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  showTimes(fresh);
  if (report && fresh.getElementById(report.id)?.dataset.made !== made) {
    if (reload !== undefined) return location.reload();
    document.querySelector("#newer").hidden = false;
  }
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (next && !next.isEqualNode(part)) part.replaceWith(next);
  }
}

async function watch() {
  let took = 0;
  while (document.querySelector("[data-busy], [data-hurry]")) {
    const pause = document.querySelector("[data-hurry]") ? 50 : Math.max(2000, 40 * took);
    await new Promise((resolve) => setTimeout(resolve, Math.min(pause, 30000) + 1000 * document.hidden));
    const began = performance.now();
    // A server that is restarting is simply asked again.
    if (!document.hidden) await refresh().catch(() => new Promise((resolve) => setTimeout(resolve, 2000)));
    took = document.querySelector("[data-hurry]") ? 0 : performance.now() - began;
  }
}

showTimes(document);
watch();
