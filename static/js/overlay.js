// Draws block scores and event boxes on a canvas that lies over a picture.

const COLUMNS = 15;
const ROWS = 12;

export function drawLook(canvas, blocks, boxes) {
  const context = canvas.getContext("2d");
  const { width, height } = canvas;
  context.clearRect(0, 0, width, height);
  const [blockWidth, blockHeight] = [width / COLUMNS, height / ROWS];
  context.lineWidth = Math.max(1, width / 900);
  for (const [block, score] of Object.entries(blocks)) {
    const cell = [(block % COLUMNS) * blockWidth, Math.floor(block / COLUMNS) * blockHeight, blockWidth, blockHeight];
    context.fillStyle = `rgb(255 170 40 / ${score * 0.22})`;
    context.strokeStyle = `rgb(255 190 60 / ${score * 0.8})`;
    context.fillRect(...cell);
    context.strokeRect(...cell);
  }
  context.lineWidth = Math.max(2, width / 280);
  context.strokeStyle = "#ff453a";
  for (const [x0, y0, x1, y1] of boxes) {
    context.strokeRect(x0 * width, y0 * height, (x1 - x0) * width, (y1 - y0) * height);
  }
}
