// Draws a run's scores, events and unjudged spans in an SVG of 1000 by 100.

function shape(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

export function drawTimeline(svg, { seconds, alarm_score, peaks, events, unjudged }) {
  const x = (time) => (Math.min(time, seconds) / (seconds || 1)) * 1000;
  const y = (score) => 96 - score * 92;
  const band = (kind, start, end) => shape("rect", { class: kind, x: x(start), width: x(end) - x(start), y: 0, height: 100 });
  svg.replaceChildren(
    ...unjudged.map((span) => band("unjudged", span.start_s, span.end_s)),
    ...events.map(([start, end]) => band("during", start, end)),
    shape("line", { class: "threshold", x1: 0, x2: 1000, y1: y(alarm_score), y2: y(alarm_score) }),
    shape("polyline", { class: "score", points: peaks.map(([time, score]) => `${x(time)},${y(score)}`).join(" ") }),
  );
}
