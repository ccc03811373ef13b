// One camera's page: what the detector sees.
import "./actions.js";
import "./painter.js";
import "./previews.js";
import "./sound.js";

document.addEventListener("previews", ({ detail }) => {
  const { vci, lag_s, looks_per_s, description } = detail.at(-1);
  const perMinute = looks_per_s * 60;
  const rate = perMinute < 30 ? `${perMinute.toFixed(1)} a minute` : `${looks_per_s.toFixed(1)} a second`;
  for (const [id, text] of Object.entries({ rate, lag: `${lag_s.toFixed(1)} s`, format: description })) {
    document.getElementById(id).textContent = text;
  }
  if (vci) Object.assign(document.getElementById("live-vci"), { src: vci, hidden: false });
});
