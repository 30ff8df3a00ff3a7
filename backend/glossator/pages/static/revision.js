// The clerk's form: an upload fills its text box, and the case opens as a task.
import { call } from "./pages.js";

const form = document.querySelector("#case");
const problem = document.querySelector("#problem");
const button = form.querySelector("button");

/** Runs one request at a time. After a failure the form still holds everything that was typed. */
async function attempt(work) {
  problem.hidden = true;
  button.disabled = true;
  try {
    await work();
  } catch (error) {
    problem.textContent = error.message;
    problem.hidden = false;
  }
  button.disabled = false;
}

for (const upload of form.querySelectorAll("[data-fills]")) {
  upload.addEventListener("change", () =>
    attempt(async () => {
      const [file] = upload.files;
      if (!file) return;
      const body = new FormData();
      body.append("file", file);
      upload.value = "";
      form.elements[upload.dataset.fills].value = (await call(form.dataset.read, { body })).text;
      form.elements.title.value ||= file.name.replace(/\.[^.]*$/, "");
    }),
  );
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(async () => {
    const { url } = await call(form.action, { body: Object.fromEntries(new FormData(form)) });
    form.reset();
    location.assign(url);
  });
});

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
