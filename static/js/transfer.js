// Sends a file in pieces. It outlasts a broken network, and resumes when the same file is added again.
import { api, ApiError, sleep } from "./api.js";

const PIECE_BYTES = 8 * 1024 * 1024;
const LONGEST_PAUSE_MS = 8000;

const keyOf = (site, file) => `upload:${site}:${file.size}:${file.lastModified}:${file.name}`;
const isPassing = (error) => error instanceof TypeError || [409, 500, 502, 503, 504].includes(error.status);

/** The unfinished upload of this very file, or a new one. */
export async function begin(site, file, settings) {
  const earlier = localStorage.getItem(keyOf(site, file));
  const upload = earlier && (await api("GET", `/uploads/${earlier}`).catch(() => null));
  if (upload?.name === file.name.trim() && upload.size === file.size && upload.received < upload.size) {
    return upload.state === "receiving" ? upload : api("POST", `/uploads/${upload.id}/retry`);
  }
  const created = await api("POST", "/uploads", { site, name: file.name, size: file.size, ...settings });
  localStorage.setItem(keyOf(site, file), created.id);
  return created;
}

/** Resolves once the file is whole, or its upload is cancelled or deleted. */
export async function send(id, file) {
  let upload = null;
  let pause = 250;
  while (!upload || upload.state === "receiving") {
    try {
      upload = await (upload ? sendPiece(upload, file) : api("GET", `/uploads/${id}`));
      if (upload.received === upload.size) localStorage.removeItem(keyOf(upload.site, file));
    } catch (error) {
      if (error instanceof ApiError && error.status === 404) return;
      if (!isPassing(error)) throw error;
      upload = null;
      await sleep((pause = Math.min(pause * 2, LONGEST_PAUSE_MS)));
    }
  }
}

async function sendPiece({ id, received }, file) {
  const piece = await file.slice(received, received + PIECE_BYTES).arrayBuffer();
  const range = `bytes ${received}-${received + piece.byteLength - 1}/${file.size}`;
  return api("PUT", `/uploads/${id}/content`, piece, { "Content-Range": range });
}
