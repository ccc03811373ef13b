// Marks smoke that raised no event: a box dragged over the player, and a span of time.
import { api, notify } from "./api.js";

const USUAL_SPAN_S = 10;
const form = document.getElementById("missed");
const video = document.querySelector("#player video");
const sheet = document.querySelector("#player .sheet");
const edges = [...form.elements.edge];
const tenths = (value) => Math.round(value * 10) / 10;
let anchor = null;

function showBox() {
  const [left, top, right, bottom] = edges.map((edge) => edge.valueAsNumber || 0);
  sheet.firstElementChild.hidden = right <= left || bottom <= top;
  sheet.firstElementChild.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
}

/** The sheet covers the picture alone, and not the bars beside it. */
function fitSheet() {
  const scale = Math.min(video.clientWidth / video.videoWidth, video.clientHeight / video.videoHeight);
  Object.assign(sheet.style, { width: `${video.videoWidth * scale}px`, height: `${video.videoHeight * scale}px` });
}

function percentAt({ clientX, clientY }) {
  const { left, top, width, height } = sheet.getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height].map((share) => tenths(100 * Math.min(1, Math.max(0, share))));
}

document.querySelector("[data-part=mark]").addEventListener("click", () => {
  video.pause();
  form.hidden = sheet.hidden = false;
  form.elements.start_s.value = tenths(video.currentTime);
  form.elements.end_s.value = tenths(video.currentTime + USUAL_SPAN_S);
  showBox();
});
new ResizeObserver(fitSheet).observe(video);
video.addEventListener("resize", fitSheet);
sheet.addEventListener("pointerdown", (event) => {
  anchor = percentAt(event);
  sheet.setPointerCapture(event.pointerId);
});
sheet.addEventListener("pointermove", (event) => {
  if (!sheet.hasPointerCapture(event.pointerId)) return;
  const [[x0, y0], [x1, y1]] = [anchor, percentAt(event)];
  [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)].forEach((value, index) => (edges[index].value = value));
  showBox();
});
form.addEventListener("input", showBox);
form.addEventListener("click", ({ target }) => {
  if (target.dataset.takes) form.elements[target.dataset.takes].value = tenths(video.currentTime);
});
form.addEventListener("reset", () => (form.hidden = sheet.hidden = true));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { start_s, end_s } = form.elements;
  const body = { start_s: start_s.valueAsNumber, end_s: end_s.valueAsNumber, box: edges.map((edge) => edge.valueAsNumber / 100) };
  try {
    await api("POST", `/recordings/${document.querySelector(".summary").dataset.recording}/labels`, body);
    form.reset();
  } catch (error) {
    notify(error.message);
  }
});
