// Keeps the page current. The server pushes HTML fragments, each of which replaces the element with
// its id, or joins the list whose data-holds matches its data-into. After any break in the
// connection, every [data-live] region is fetched again. Each change raises "live" on the document.
import { morph } from "./morph.js";

const SILENCE_MS = 12000;
const RETRY_MS = 1000;
const RENEW_MS = 30 * 60 * 1000;
const banner = document.getElementById("disconnected");

let current = null;

/** Says something to the server, if it is listening. "connected" is raised each time that it is again. */
export function tell(wish) {
  if (current?.readyState === WebSocket.OPEN) current.send(JSON.stringify(wish));
}

function apply({ html, removed, previews }) {
  if (previews) document.dispatchEvent(new CustomEvent("previews", { detail: previews }));
  if (removed) {
    const elsewhere = document.getElementById(`summary-${removed}`)?.dataset.whenRemoved;
    if (elsewhere) location.assign(elsewhere);
    document.getElementById(removed)?.remove();
  }
  const template = Object.assign(document.createElement("template"), { innerHTML: html ?? "" });
  for (const fragment of [...template.content.children]) {
    const shown = document.getElementById(fragment.id);
    const lists = (fragment.dataset.into ?? "").split(" ");
    const list = document.querySelector(lists.map((name) => `[data-holds~="${name}"]`).join());
    if (shown) morph(shown, fragment);
    else list?.["oldestFirst" in list.dataset ? "append" : "prepend"](fragment);
  }
  if (html || removed) document.dispatchEvent(new Event("live"));
}

async function catchUp() {
  const response = await fetch(location.href, { cache: "no-store", signal: AbortSignal.timeout(SILENCE_MS) });
  // The login has ended, or this is no longer ours to see. The page itself will say which.
  if (response.redirected || [403, 404].includes(response.status)) location.reload();
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const region of document.querySelectorAll("[data-live]")) {
    const wanted = fresh.getElementById(region.id);
    if (wanted) morph(region, wanted);
  }
  document.dispatchEvent(new Event("live"));
}

function connect() {
  const path = document.querySelector("meta[name=socket]").content;
  const socket = new WebSocket(location.origin.replace(/^http/, "ws") + path);
  current = socket;
  let backlog = [];
  let watchdog;
  const expectNews = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(giveUp, SILENCE_MS);
  };
  const giveUp = () => {
    if (!socket.onclose) return;
    clearTimeout(watchdog);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    banner.hidden = false;
    delete document.body.dataset.connected;
    document.dispatchEvent(new Event("live"));
    catchUp().catch(() => {});
    setTimeout(connect, RETRY_MS * (1 + Math.random()));
  };
  socket.onopen = () =>
    catchUp().then(() => {
      if (!socket.onclose) return;
      backlog.forEach(apply);
      backlog = null;
      banner.hidden = true;
      document.body.dataset.connected = "";
      document.dispatchEvent(new Event("connected"));
    }, giveUp);
  socket.onmessage = ({ data }) => {
    expectNews();
    if (data === "{}") tell({ want: "heartbeats" });
    else if (backlog) backlog.push(JSON.parse(data));
    else apply(JSON.parse(data));
  };
  socket.onclose = giveUp;
  expectNews();
}

connect();
// A page that stays open for weeks keeps its login by asking for something now and then.
setInterval(() => fetch(location.href, { method: "HEAD" }).catch(() => {}), RENEW_MS);
