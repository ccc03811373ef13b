// Shows the cameras' live pictures and their age. The server sends more only once these are shown.
import { tell } from "./live.js";
import { drawLook } from "./overlay.js";

const latest = new Map();
const drawn = new WeakMap();
const closeUp = document.querySelector("[data-close-up]")?.dataset.closeUp;
const views = (camera = null) => document.querySelectorAll(camera ? `[data-view="${camera}"]` : "[data-view]");

function ask() {
  if (document.hidden) tell({ want: "nothing" });
  else tell(closeUp ? { want: "close-up", camera: Number(closeUp) } : { want: "tiles" });
}

async function show(preview) {
  latest.set(String(preview.camera), { ...preview, takenAt: performance.now() - preview.age_s * 1000 });
  for (const view of views(preview.camera)) {
    const image = Object.assign(view.querySelector("img"), { src: preview.picture, hidden: false });
    await image.decode().catch(() => {});
    draw(view);
  }
}

function draw(view) {
  const [image, canvas] = [view.querySelector("img"), view.querySelector("canvas")];
  const { blocks, boxes } = latest.get(view.dataset.view) ?? {};
  if (!blocks || !image.naturalWidth) return;
  const ignored = JSON.parse(view.closest("[data-ignored]").dataset.ignored);
  const size = { width: image.naturalWidth, height: image.naturalHeight };
  const contents = JSON.stringify([size, blocks, boxes, ignored]);
  if (drawn.get(canvas) === contents) return;
  drawn.set(canvas, contents);
  drawLook(Object.assign(canvas, size), blocks, boxes, { ignored, figures: Boolean(closeUp) });
}

function spell(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

/** Runs on the page's own clock, so that a picture turns stale even if nothing more arrives. */
function showAges() {
  for (const view of views()) {
    const { ageS, staleS } = view.closest("[data-stale-s]").dataset;
    const takenAt = latest.get(view.dataset.view)?.takenAt ?? (ageS ? -ageS * 1000 : null);
    const age = takenAt === null ? null : Math.max(0, performance.now() - takenAt) / 1000;
    const isShown = latest.has(view.dataset.view);
    const isCutOff = !document.getElementById("disconnected").hidden;
    view.classList.toggle("stale", isCutOff || (isShown ? age > staleS : performance.now() > 10000));
    view.querySelector(".age").textContent = isShown ? `${spell(age)} ago` : age > staleS ? `Last picture ${spell(age)} ago` : "No picture yet";
  }
}

document.addEventListener("previews", async ({ detail }) => {
  await Promise.all(detail.map(show));
  showAges();
  tell({ want: "more" });
});
document.addEventListener("live", () => {
  views().forEach(draw);
  showAges();
});
document.addEventListener("connected", ask);
document.addEventListener("visibilitychange", ask);
setInterval(showAges, 1000);
