// The Cancel, Retry and Delete buttons of an upload. The websocket brings the outcome.
import { api, notify } from "./api.js";

document.addEventListener("click", async ({ target }) => {
  const action = target.closest("[data-upload] [data-action]")?.dataset.action;
  if (!action) return;
  const { upload, name } = target.closest("[data-upload]").dataset;
  try {
    if (action !== "delete") {
      const detail = await api("POST", `/uploads/${upload}/${action}`);
      if (detail.state === "receiving") document.dispatchEvent(new CustomEvent("resume", { detail }));
    } else if (confirm(`Delete ${name} and its results?`)) {
      await api("DELETE", `/uploads/${upload}`);
    }
  } catch (error) {
    notify(`${name}: ${error.message}`);
  }
});
