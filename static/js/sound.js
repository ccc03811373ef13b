// Sounds while any event on the page is unacknowledged, and says so if the browser forbids it.

const BEEP_EVERY_MS = 1500;
const blocked = document.getElementById("sound-blocked");
const title = document.title;
const audio = new AudioContext();
let beepedAt = -Infinity;

function beep() {
  const tone = new OscillatorNode(audio, { type: "square", frequency: 880 });
  tone.frequency.setValueAtTime(660, audio.currentTime + 0.25);
  tone.connect(new GainNode(audio, { gain: 0.15 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.5);
}

function check() {
  const isAlarming = Boolean(document.querySelector(".feed [data-unacknowledged]"));
  document.title = isAlarming ? `SMOKE · ${title}` : title;
  blocked.hidden = audio.state === "running";
  if (!isAlarming || !blocked.hidden || performance.now() - beepedAt < BEEP_EVERY_MS) return;
  beepedAt = performance.now();
  beep();
}

for (const gesture of ["click", "keydown"]) document.addEventListener(gesture, () => audio.resume());
document.addEventListener("live", check);
audio.addEventListener("statechange", check);
setInterval(check, 500);
