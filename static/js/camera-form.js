// The camera form. It posts by script, so that a test or a mistake leaves the typed password in place.
import { notify } from "./api.js";

const form = document.getElementById("camera-form");
const trial = document.getElementById("trial");
const { kind, url, username, password, interval_s, certificate } = form.elements;
const [preset, host] = ["preset", "host"].map((id) => document.getElementById(id));

function showFields() {
  const isDemo = kind.value === "demo";
  for (const field of [preset, url, username, password]) field.closest("div").hidden = isDemo;
  host.closest("div").hidden = isDemo || !preset.value;
  interval_s.closest("div").hidden = kind.value !== "snapshot";
  certificate.closest("div").hidden = !certificate.value;
}

function applyPreset() {
  if (preset.value) {
    url.value = preset.value.replace("{host}", host.value.trim() || "HOST");
    kind.value = preset.value.startsWith("http") ? "snapshot" : "stream";
  }
  showFields();
}

function showErrors(errors) {
  for (const old of form.querySelectorAll(".errorlist")) old.remove();
  for (const field of form.elements) field.ariaInvalid = field.name in errors || null;
  for (const [name, messages] of Object.entries(errors)) {
    const text = Object.assign(document.createElement("p"), { className: "errorlist", role: "alert", textContent: messages.join(" ") });
    (form.elements[name] ?? trial).before(text);
    form.elements[name]?.closest("details")?.setAttribute("open", "");
  }
  form.querySelector("[aria-invalid]")?.focus();
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  const buttons = form.querySelectorAll(".actions button");
  trial.textContent = body.has("test") ? "Connecting…" : "";
  for (const button of buttons) button.disabled = true;
  try {
    const response = await fetch(location.href, { method: "POST", body });
    if (!response.ok || response.redirected) throw new Error("The server refused. Reload the page and try again.");
    const reply = await response.json();
    showErrors(reply.errors ?? {});
    trial.innerHTML = reply.html ?? "";
    if (reply.location) location.assign(reply.location);
  } catch (error) {
    notify(error.message);
  }
  for (const button of buttons) button.disabled = false;
});
trial.addEventListener("click", ({ target }) => {
  if (!target.dataset.certificate) return;
  certificate.value = target.dataset.certificate;
  showFields();
  form.requestSubmit(form.elements.test);
});
kind.addEventListener("change", showFields);
preset.addEventListener("change", applyPreset);
host.addEventListener("input", applyPreset);
showFields();
for (const button of form.querySelectorAll("button")) button.disabled = false;
