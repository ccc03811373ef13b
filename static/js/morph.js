// Makes a node match a new rendering in place, so that focus, a click under way and loaded pictures survive.
// An element marked data-scripted belongs to a script, and is left as it is.

export function morph(node, wanted) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== wanted.nodeValue) node.nodeValue = wanted.nodeValue;
    return;
  }
  if ("scripted" in node.dataset || Number(node.dataset.stamp) > Number(wanted.dataset.stamp)) return;
  if (node.matches("details[open]")) wanted.setAttribute("open", "");
  for (const { name } of [...node.attributes]) if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  morphChildren(node, wanted);
}

function morphChildren(parent, wanted) {
  let next = parent.firstChild;
  for (const child of [...wanted.childNodes]) {
    const twin = findTwin(next, child);
    if (twin) morph(twin, child);
    if (twin && twin === next) next = next.nextSibling;
    else parent.insertBefore(twin ?? child, next);
  }
  while (next) {
    const stale = next;
    next = next.nextSibling;
    stale.remove();
  }
}

function findTwin(first, wanted) {
  if (wanted.nodeType !== Node.ELEMENT_NODE) return first?.nodeType === wanted.nodeType ? first : null;
  for (let node = first; node; node = node.nextSibling) {
    if (node.nodeName === wanted.nodeName && node.id === wanted.id) return node;
  }
  return null;
}
