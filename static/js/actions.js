// A button with data-call="METHOD /path" calls the API, and the websocket brings the outcome.
// data-body is its JSON, data-confirm a question to ask first, data-done a message for afterwards,
// and data-raises an event that carries the reply.
import { api, notify } from "./api.js";

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-call]");
  if (!button) return;
  const { call, body, confirm: question, done, raises } = button.dataset;
  if (question && !confirm(question)) return;
  button.closest(".menu")?.removeAttribute("open");
  try {
    const detail = await api(...call.split(" "), body && JSON.parse(body));
    if (done) notify(done, "success");
    if (raises) document.dispatchEvent(new CustomEvent(raises, { detail }));
  } catch (error) {
    notify(error.message);
  }
});
