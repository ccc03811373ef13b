// Plays a run's footage, with its blocks and boxes in step and its scores on a timeline.
import { sleep } from "./api.js";
import { drawLook } from "./overlay.js";
import { SegmentFeed } from "./segments.js";
import { drawTimeline } from "./timeline.js";

const LOOKS_WINDOW_S = 30;
const REFRESH_MS = 700;
const KEY_STEP_S = 2;

const fetchJson = (url) => fetch(url).then((response) => (response.ok ? response.json() : null), () => null);

export class Player {
  #windows = new Map();
  #stale = false;
  #refreshing = false;

  constructor(root, runId) {
    const part = (selector) => root.querySelector(selector);
    Object.assign(this, { root, part, url: `/media/runs/${runId}`, seconds: 0 });
    this.video = part("video");
    this.slider = part("input[type=range]");
    const showProblem = (text) => Object.assign(part("[data-part=problem]"), { textContent: text, hidden: !text });
    this.feed = new SegmentFeed(this.video, this.url, Number(root.dataset.segmentS), showProblem);
    this.#listen();
    root.hidden = false;
  }

  extend(seconds, complete) {
    if (seconds === this.seconds && complete === this.complete) return;
    Object.assign(this, { seconds, complete });
    this.slider.max = seconds;
    this.feed.extend(seconds, complete);
    this.#refresh();
  }

  play(time) {
    this.video.currentTime = time;
    this.video.play().catch(() => {});
    this.root.scrollIntoView({ block: "nearest" });
  }

  #listen() {
    const { video, slider, part } = this;
    slider.addEventListener("input", () => (video.currentTime = slider.valueAsNumber));
    slider.addEventListener("keydown", (event) => {
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      video.currentTime += direction * KEY_STEP_S;
    });
    part("[data-part=overlay]").addEventListener("change", ({ target }) => (part("canvas").hidden = !target.checked));
    part("[data-part=fullscreen]").addEventListener("click", () => part(".stage").requestFullscreen?.());
    for (const type of ["seeking", "loadeddata", "timeupdate"]) video.addEventListener(type, () => this.#draw());
    const eachFrame = () => {
      this.#draw();
      video.requestVideoFrameCallback?.(eachFrame);
    };
    eachFrame();
  }

  /** However fast the analysis reports, this fetches at a calm pace and never misses the last change. */
  async #refresh() {
    this.#stale = true;
    if (this.#refreshing) return;
    this.#refreshing = true;
    while (this.#stale) {
      this.#stale = false;
      const timeline = await fetchJson(`${this.url}/timeline.json`);
      if (timeline) drawTimeline(this.part("svg"), timeline);
      for (const [number, window] of this.#windows) if (!window.whole) this.#windows.delete(number);
      this.#draw();
      await sleep(REFRESH_MS);
    }
    this.#refreshing = false;
  }

  #looksAt(time) {
    const number = Math.floor(Math.min(time, this.seconds) / LOOKS_WINDOW_S);
    if (!this.#windows.has(number)) {
      const window = { looks: [], whole: this.seconds >= (number + 1) * LOOKS_WINDOW_S };
      this.#windows.set(number, window);
      fetchJson(`${this.url}/looks/${number}.json`).then((reply) => {
        window.looks = reply?.looks ?? [];
        this.#draw();
      });
    }
    return this.#windows.get(number).looks;
  }

  #draw() {
    const { currentTime: time, videoWidth: width, videoHeight: height } = this.video;
    this.slider.value = time;
    this.part(".playhead").style.left = `${Math.min(100, (time / this.seconds) * 100 || 0)}%`;
    const canvas = this.part("canvas");
    const scale = Math.max(1, 960 / width);
    if (!width) return;
    if (canvas.width !== Math.round(width * scale) || canvas.height !== Math.round(height * scale)) {
      Object.assign(canvas, { width: Math.round(width * scale), height: Math.round(height * scale) });
    }
    const [, blocks, boxes] = this.#looksAt(time).findLast(([at]) => at <= time + 0.001) ?? [0, {}, []];
    drawLook(canvas, blocks, boxes);
  }
}
