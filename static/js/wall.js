// The dashboard of one site, or of all.
import "./actions.js";
import "./previews.js";
import "./sound.js";

const feed = document.getElementById("feed");
const tiles = document.getElementById("tiles");
const toggle = document.getElementById("wall-toggle");
const STATES = { smoke: "with smoke", fault: "in fault", watching: "watching", starting: "starting", paused: "paused" };

function setWall(isOn) {
  document.body.classList.toggle("wall-mode", isOn);
  toggle.textContent = isOn ? "Leave wall mode" : "Wall mode";
  history.replaceState(null, "", isOn ? "#wall" : location.pathname);
  arrange();
}

/** Puts alarming cameras first. On the wall, it picks the grid that shows all of them largest. */
function arrange() {
  for (const old of [...feed.querySelectorAll(".alarm:not([data-unacknowledged])")].slice(feed.dataset.length)) old.remove();
  const shown = [...tiles.querySelectorAll(".tile")];
  const sorted = shown.toSorted((a, b) => a.dataset.rank - b.dataset.rank || a.dataset.name.localeCompare(b.dataset.name, undefined, { numeric: true }));
  sorted.forEach((tile, index) => tiles.children[index] === tile || tiles.insertBefore(tile, tiles.children[index]));
  const { width, height } = tiles.getBoundingClientRect();
  const pictureWidth = (columns) => Math.min(width / columns, ((height / Math.ceil(shown.length / columns) - 40) * 16) / 9);
  const best = shown.map((_, index) => index + 1).reduce((a, b) => (pictureWidth(b) > pictureWidth(a) ? b : a), 1);
  document.body.style.setProperty("--wall-columns", best);
  document.getElementById("tally").textContent = shown.length > 1 ? tally(shown) : "";
}

/** A fault must not go unseen for lying below the fold. */
function tally(shown) {
  const counts = Object.entries(STATES).map(([state, words]) => [shown.filter(({ dataset }) => dataset.state === state).length, words]);
  return counts.filter(([count]) => count).map((pair) => pair.join(" ")).join(" · ");
}

toggle.addEventListener("click", () => {
  const isOn = !document.body.classList.contains("wall-mode");
  setWall(isOn);
  if (isOn) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
});
document.addEventListener("fullscreenchange", () => document.fullscreenElement || setWall(false));
document.addEventListener("live", arrange);
window.addEventListener("resize", arrange);
if (location.hash === "#wall") setWall(true);
arrange();

// On the overview, a fragment cannot know the user's role at its site.
for (const site of document.querySelector("meta[name=viewed-sites]")?.content.match(/\d+/g) ?? []) {
  document.styleSheets[0].insertRule(`[data-site="${site}"] .for-operators { display: none !important; }`);
}
