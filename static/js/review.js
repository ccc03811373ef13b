// The review queue. A verdict goes to the selected events, or else to the one on the bench.
import "./live.js";
import "./actions.js";
import { api, notify } from "./api.js";

const bench = document.getElementById("bench");
const rows = () => [...document.querySelectorAll("#queue > li")];
const boxOf = (row) => row.querySelector("input");
const selected = () => rows().filter((row) => boxOf(row).checked);
const say = (...parts) => document.getElementById("bench-status").replaceChildren(...parts);
const given = [];
let current = null;
let calls = Promise.resolve();

/** In the order of the keys, however fast they come. */
function inTurn(work) {
  calls = calls.then(work).catch((error) => notify(error.message));
}

function open(row) {
  if (!row || row === current) return;
  current = row;
  bench.querySelector("video").src = `${row.dataset.clip}#t=${row.dataset.fromS}`;
  // A clip is transcoded on its first request.
  if (row.nextElementSibling) fetch(row.nextElementSibling.dataset.clip, { method: "HEAD" }).catch(() => {});
  document.getElementById("bench-pictures").replaceChildren(row.querySelector(".pair").cloneNode(true));
  describe();
}

function describe() {
  if (!current.isConnected) return open(rows()[0]);
  for (const row of rows()) row.ariaCurrent = row === current ? "true" : null;
  const place = `${rows().indexOf(current) + 1} of ${rows().length}`;
  const texts = [".about", "[data-part=verdict]"].map((part) => current.querySelector(part).textContent);
  document.getElementById("bench-title").textContent = [place, ...texts].join(" · ");
}

function give({ verdict, cause }) {
  const chosen = selected().length ? selected() : [current];
  for (const row of chosen) boxOf(row).checked = false;
  const next = rows()[rows().indexOf(chosen.at(-1)) + 1];
  open(next);
  inTurn(async () => {
    const body = { verdict, cause, events: chosen.map((row) => row.dataset.event) };
    const events = await api("POST", `/sites/${bench.dataset.site}/labels`, body);
    given.push(chosen);
    const canIgnore = verdict === "expected" && events.some((event) => event.camera);
    say(
      `Labelled ${chosen.length} event${chosen.length === 1 ? "" : "s"}.`,
      canIgnore ? ' To hear no more of it for a day, press "Ignore this area" in its row below.' : "",
      next ? "" : " That was the last one here. Reload for more.",
    );
  });
}

const sayCount = () => say(`${selected().length} selected. The next verdict goes to all of them.`);

const commands = {
  open: (button) => {
    open(button.closest("li"));
    bench.scrollIntoView({ block: "nearest" });
  },
  next: () => open(current.nextElementSibling),
  previous: () => open(current.previousElementSibling),
  select: () => boxOf(current).click(),
  selectAll: () => {
    const checked = selected().length < rows().length;
    for (const row of rows()) boxOf(row).checked = checked;
    sayCount();
  },
  undo: () =>
    inTurn(async () => {
      const last = given.pop();
      for (const row of last ?? []) await api("DELETE", `/events/${row.dataset.event}/label`);
      open(last?.[0]);
      say(last ? "The last verdict is taken back." : "There is nothing to undo.");
    }),
};

if (bench) {
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-verdict], [data-do]");
    if (button) button.dataset.verdict ? give(button.dataset) : commands[button.dataset.do](button);
  });
  document.addEventListener("change", sayCount);
  document.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey, repeat }) => {
    const button = [...bench.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === key?.toLowerCase());
    // A key that is held down must not label a whole queue unseen.
    if (ctrlKey || metaKey || altKey || (repeat && button?.dataset.verdict)) return;
    if (button?.offsetParent) button.click();
  });
  document.addEventListener("live", describe);
  open(rows()[0]);
}
