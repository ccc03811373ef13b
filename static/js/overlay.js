// Draws block scores and event boxes on a canvas that lies over a picture.

export const COLUMNS = 15;
export const ROWS = 12;

export function drawLook(canvas, blocks, boxes, { ignored = [], figures = false } = {}) {
  const context = canvas.getContext("2d");
  const { width, height } = canvas;
  context.clearRect(0, 0, width, height);
  const [blockWidth, blockHeight] = [width / COLUMNS, height / ROWS];
  context.lineWidth = Math.max(1, width / 900);
  context.font = `600 ${Math.min(blockWidth, blockHeight) * 0.32}px system-ui`;
  const cellOf = (block) => [(block % COLUMNS) * blockWidth, Math.floor(block / COLUMNS) * blockHeight, blockWidth, blockHeight];
  for (const [x, y] of ignored.map(cellOf)) {
    context.fillStyle = "rgb(20 24 30 / .55)";
    context.strokeStyle = "rgb(255 255 255 / .55)";
    context.fillRect(x, y, blockWidth, blockHeight);
    context.stroke(new Path2D(`M${x} ${y + blockHeight}l${blockWidth} ${-blockHeight}`));
  }
  for (const [block, score] of Object.entries(blocks)) {
    const cell = cellOf(block);
    context.fillStyle = `rgb(255 170 40 / ${score * 0.22})`;
    context.strokeStyle = `rgb(255 190 60 / ${score * 0.8})`;
    context.fillRect(...cell);
    context.strokeRect(...cell);
    for (const [colour, shift] of figures ? [["#000", 1], ["#fff", 0]] : []) {
      context.fillStyle = colour;
      context.fillText(score.toFixed(2), cell[0] + 4 + shift, cell[1] + blockHeight - 5 + shift);
    }
  }
  context.lineWidth = Math.max(2, width / 280);
  context.strokeStyle = "#ff453a";
  for (const [x0, y0, x1, y1] of boxes) {
    context.strokeRect(x0 * width, y0 * height, (x1 - x0) * width, (y1 - y0) * height);
  }
}
