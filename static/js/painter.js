// Paints the blocks to ignore on a camera's picture, by pointer or keyboard.
import { api, notify } from "./api.js";
import { COLUMNS, ROWS } from "./overlay.js";

const grid = document.getElementById("painter");
const cells = Array.from({ length: COLUMNS * ROWS }, (_, block) => {
  const cell = Object.assign(document.createElement("button"), { tabIndex: block ? -1 : 0 });
  cell.ariaLabel = `Row ${Math.floor(block / COLUMNS) + 1}, column ${(block % COLUMNS) + 1}`;
  return cell;
});
const isPainted = (cell) => cell.ariaPressed === "true";
let brush = null;

function setPainting(isOn) {
  document.body.classList.toggle("painting", isOn);
  const painted = JSON.parse(document.querySelector("[data-painted]")?.dataset.painted ?? "[]");
  cells.forEach((cell, block) => (cell.ariaPressed = painted.includes(block)));
  if (isOn) cells[0].focus();
}

grid.append(...cells);
grid.addEventListener("pointerdown", ({ target, pointerId }) => {
  target.releasePointerCapture(pointerId);
  target.ariaPressed = brush = !isPainted(target);
});
grid.addEventListener("pointerover", ({ target, buttons }) => buttons && brush !== null && (target.ariaPressed = brush));
document.addEventListener("pointerup", () => (brush = null));
grid.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS }[event.key];
  if (step) cells[cells.indexOf(event.target) + step]?.focus();
  else if ([" ", "Enter"].includes(event.key)) event.target.ariaPressed = !isPainted(event.target);
  else return;
  event.preventDefault();
});

document.addEventListener("click", async ({ target }) => {
  const action = target.dataset.paint;
  if (!action) return;
  try {
    const blocks = cells.flatMap((cell, block) => (isPainted(cell) ? [block] : []));
    if (action === "save") await api("PUT", `/cameras/${grid.dataset.camera}/painted-area`, { blocks });
    setPainting(action === "start");
  } catch (error) {
    notify(error.message);
  }
});
