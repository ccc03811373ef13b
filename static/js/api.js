// Calls the HTTP API with the page's session, and shows what went wrong.

export class ApiError extends Error {
  constructor(status, detail) {
    super(Array.isArray(detail) ? detail.map((item) => item.msg).join(" ") : detail);
    this.status = status;
  }
}

export async function api(method, path, body, headers = {}) {
  const isJson = body !== undefined && !(body instanceof ArrayBuffer);
  const response = await fetch(`/api/v1${path}`, {
    method,
    body: isJson ? JSON.stringify(body) : body,
    headers: {
      "Content-Type": isJson ? "application/json" : "application/octet-stream",
      "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content,
      ...headers,
    },
  });
  const reply = await response.json().catch(() => null);
  if (response.ok) return reply;
  throw new ApiError(response.status, reply?.detail ?? `The server answered ${response.status}.`);
}

export function notify(text, level = "error") {
  const notice = Object.assign(document.createElement("p"), { className: `notice ${level}`, textContent: text });
  const dismiss = Object.assign(document.createElement("button"), { textContent: "Dismiss" });
  dismiss.addEventListener("click", () => notice.remove());
  notice.append(dismiss);
  document.getElementById("notices").append(notice);
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
