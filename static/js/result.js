// The page of one recording. Its summary says which run to play, and how far that has come.
import "./live.js";
import "./actions.js";
import "./missed.js";
import { Player } from "./player.js";

let player = null;

function follow() {
  const { run, seconds, complete } = document.querySelector(".summary").dataset;
  if (!Number(seconds)) return;
  if (player && !player.url.endsWith(run)) location.reload();
  player ??= new Player(document.getElementById("player"), run);
  player.extend(Number(seconds), Boolean(complete));
}

document.addEventListener("live", follow);
document.addEventListener("click", ({ target }) => {
  if (target.dataset.seek) player?.play(Number(target.dataset.seek));
});
follow();
