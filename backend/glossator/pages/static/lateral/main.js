// Starts the lateral page, follows its links without reloading, and keeps it current.
import { byId, complain, desk, focusPane, get, inList, say } from "./desk.js";
import { listen } from "./keys.js";
import * as reader from "./reader.js";
import * as similar from "./similar.js";
import { busy, refresh } from "./work.js";

const POLL_MILLISECONDS = 4000;

function placeOf(address) {
  const asked = new URL(address).searchParams;
  const whole = (name) => Number.parseInt(asked.get(name), 10) || 0;
  return { task: whole("task"), start: whole("at") };
}

async function openFirst() {
  const first = (await get("unfinished")).task ?? (await get("documents")).documents[0]?.task;
  if (first) await reader.open(first);
  else reader.showNothing("This project has no documents yet. They appear here as soon as they are imported.");
}

async function openAddress() {
  const { task, start } = placeOf(location.href);
  if (!task) return openFirst();
  await reader.open(task, start).catch((error) => {
    complain(error);
    if (error.status === 400) return openFirst();
  });
}

let unreachable = false;

/** The list is left alone while someone is working down it. */
async function poll() {
  try {
    if (document.hidden || busy()) return;
    const changed = await refresh();
    if (unreachable) say("Connected again.");
    if (!reader.seed()) await openAddress();
    else if ((changed || unreachable) && !inList() && !byId("similar").matches(":hover")) await similar.reload();
    unreachable = false;
  } catch (error) {
    unreachable = error.name !== "AbortError";
    complain(error);
  } finally {
    setTimeout(poll, POLL_MILLISECONDS);
  }
}

addEventListener("popstate", () => openAddress().catch(complain));
addEventListener("click", (event) => {
  if (event.target.matches("dialog")) event.target.close();
  const link = event.target.closest("a[href]");
  if (link?.pathname === location.pathname && link.search && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    byId("history").close();
    reader.visit(placeOf(link.href)).catch(complain);
  } else if (
    event.detail &&
    event.target.closest("button, input:not([type=search])") &&
    !document.querySelector("dialog[open]")
  ) {
    // After a click, Enter should label again, not press that button again.
    focusPane(desk.dataset.pane);
  }
});

listen();
focusPane("reader");
reader.showNothing("Opening…");
say("Label a sentence with a digit, press → for those like it, and ⇧↵ to label down to the last one that fits.");
await refresh().then(openAddress).catch(complain);
setTimeout(poll, POLL_MILLISECONDS);
