// Feeds a <video> with short segments, which the server transcodes as they are asked for.

const TYPE = 'video/mp4; codecs="avc1.640028"';
const AHEAD = 2;
const KEPT_S = 60;
const SLIVER_S = 0.11; // A shorter tail may not hold a single frame.

const once = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

export class SegmentFeed {
  #buffer = null;
  #busy = false;
  #failed = new Set();
  #seconds = 0;
  #complete = false;
  #outdated = null;

  constructor(video, baseUrl, segmentS, onProblem) {
    Object.assign(this, { video, baseUrl, segmentS, onProblem });
    const Source = window.MediaSource ?? window.ManagedMediaSource;
    if (!Source?.isTypeSupported(TYPE)) {
      onProblem("This browser cannot play H.264 video.");
      return;
    }
    this.source = new Source();
    video.src = URL.createObjectURL(this.source);
    once(this.source, "sourceopen").then(() => {
      this.#buffer = this.source.addSourceBuffer(TYPE);
      this.#fill();
    });
    for (const type of ["play", "timeupdate", "waiting"]) video.addEventListener(type, () => this.#fill());
    video.addEventListener("seeking", () => {
      this.#failed.clear();
      this.#fill();
    });
  }

  /** An upload grows while its analysis runs, and a camera's clip once, after its alarm. */
  extend(seconds, complete) {
    if (this.#complete && seconds > this.#seconds) this.#outdated = this.#last;
    this.#seconds = seconds;
    this.#complete = complete;
    this.#fill();
  }

  get #last() {
    return Math.max(0, Math.floor((this.#seconds - SLIVER_S) / this.segmentS));
  }

  #has(number) {
    const { buffered } = this.#buffer;
    const time = number * this.segmentS + 0.02;
    return [...Array(buffered.length).keys()].some((i) => buffered.start(i) <= time && time < buffered.end(i));
  }

  #wanted() {
    const first = Math.min(Math.floor(this.video.currentTime / this.segmentS), this.#last);
    const last = Math.min(first + (this.video.paused ? 1 : AHEAD), this.#last);
    for (let number = first; number <= last; number++) {
      if ((!this.#has(number) || number === this.#outdated) && !this.#failed.has(number)) return number;
    }
    return null;
  }

  async #fill() {
    if (this.#busy || !this.#buffer || !this.#seconds) return;
    this.#busy = true;
    try {
      this.#stateLength();
      for (let number; (number = this.#wanted()) !== null; ) await this.#load(number);
      this.#stateLength();
    } finally {
      this.#busy = false;
    }
  }

  #stateLength() {
    const isWhole = this.#complete && this.#has(this.#last) && this.#outdated !== this.#last;
    if (!isWhole) this.#buffer.timestampOffset += 0; // Reopens a source that had ended.
    if (this.source.readyState !== "open") return;
    if (isWhole) this.source.endOfStream();
    else if (!(this.source.duration >= this.#seconds)) this.source.duration = this.#seconds;
  }

  async #load(number) {
    if (number === this.#outdated) this.#outdated = null;
    try {
      const response = await fetch(`${this.baseUrl}/segments/${number}.mp4`);
      if (!response.ok) throw new Error(response.status === 422 ? await response.text() : response.statusText);
      const data = await response.arrayBuffer();
      await this.#forgetDistant();
      this.#buffer.timestampOffset = number * this.segmentS;
      this.#buffer.appendBuffer(data);
      await once(this.#buffer, "updateend");
      if (!this.#has(number)) throw new Error("It holds no picture.");
      this.onProblem(null);
    } catch (error) {
      this.#failed.add(number);
      this.onProblem(`A part of the video cannot be played. ${error.message}`);
    }
  }

  async #forgetDistant() {
    const now = Math.floor(this.video.currentTime / this.segmentS) * this.segmentS;
    for (const [start, end] of [[0, now - KEPT_S], [now + KEPT_S, this.source.duration]]) {
      if (!(start < end)) continue;
      this.#buffer.remove(start, end);
      await once(this.#buffer, "updateend");
    }
  }
}
