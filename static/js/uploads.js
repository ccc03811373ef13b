// The upload page.
import "./live.js";
import "./actions.js";
import { api, notify } from "./api.js";
import { dropped, videosAmong } from "./folders.js";
import { begin, send } from "./transfer.js";

const drop = document.getElementById("drop");
const files = new Map();
let queue = Promise.resolve();
let pending = 0;

function count(change) {
  pending += change;
  const text = `Sending ${pending} file${pending === 1 ? "" : "s"}. Keep this page open.`;
  document.getElementById("waiting").textContent = pending ? text : "";
}

/** One at a time, so that the first file is analysed while the rest are on their way. */
function enqueue(id, file) {
  files.set(id, file);
  count(1);
  queue = queue
    .then(() => send(id, file))
    .catch((error) => notify(`${file.name}: ${error.message}`))
    .finally(() => count(-1));
}

async function add(finding) {
  for (const file of (await finding.catch((error) => notify(error.message))) ?? []) {
    try {
      const [detector, sensitivity] = ["detector", "sensitivity"].map((id) => document.getElementById(id).value);
      enqueue((await begin(Number(drop.dataset.site), file, { detector, sensitivity })).id, file);
    } catch (error) {
      notify(`${file.name}: ${error.message}`);
    }
  }
}

async function trySample({ currentTarget: button }) {
  const label = button.textContent;
  Object.assign(button, { disabled: true, textContent: "Rendering the sample…" });
  try {
    const { id } = await api("POST", `/sites/${drop.dataset.site}/sample`);
    if (!pending) location.assign(`/uploads/${id}/`);
  } catch (error) {
    notify(error.message);
  }
  Object.assign(button, { disabled: false, textContent: label });
}

if (drop) {
  for (const [button, field, pick] of [["choose", "files", Array.from], ["choose-folder", "folder", videosAmong]]) {
    const input = document.getElementById(field);
    document.getElementById(button).addEventListener("click", () => input.click());
    input.addEventListener("change", () => {
      add(Promise.resolve([...input.files]).then(pick));
      input.value = "";
    });
  }
  document.getElementById("sample").addEventListener("click", trySample);
  for (const button of drop.querySelectorAll("button")) button.disabled = false;
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      drop.classList.toggle("over", type === "dragover");
      if (type === "drop") add(dropped(event.dataTransfer));
    });
  }
  document.addEventListener("retried", ({ detail: { id, name, state } }) => {
    if (state !== "receiving") return;
    if (files.has(id)) enqueue(id, files.get(id));
    else notify(`Add ${name} again, and its transfer goes on where it stopped.`);
  });
  window.addEventListener("beforeunload", (event) => pending && event.preventDefault());
}
