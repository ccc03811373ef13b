// Finds the videos in a dropped or chosen folder.

const suffixes = document.getElementById("drop")?.dataset.suffixes.split(" ");
const byName = (a, b) => a.name.localeCompare(b.name, undefined, { numeric: true });
const settled = (call) => new Promise(call);

/** A folder also holds notes and thumbnails, which nobody meant to send. */
export function videosAmong(files) {
  const isVideo = ({ name }) => !name.startsWith(".") && suffixes.some((suffix) => name.toLowerCase().endsWith(suffix));
  const videos = [...files].filter(isVideo).sort(byName);
  if (!videos.length) throw new Error("The folder holds no video.");
  return videos;
}

/** Call it during the drop event, after which the browser forgets the items. */
export async function dropped({ items }) {
  const found = [...items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const files = [];
  for (const [entry, file] of found) files.push(...(entry?.isDirectory ? videosAmong(await filesBelow(entry)) : [file]));
  return files;
}

async function filesBelow(entry) {
  if (entry.isFile) return [await settled(entry.file.bind(entry))];
  const [reader, files] = [entry.createReader(), []];
  for (let batch; (batch = await settled(reader.readEntries.bind(reader))).length; ) {
    for (const child of batch) files.push(...(await filesBelow(child)));
  }
  return files;
}
