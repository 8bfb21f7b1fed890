// Shows markup from semtree.render. Trees pan and zoom, and what has a place reports clicks.
// A tree is one stop of the Tab key, and the arrow keys move among its nodes.

const PLACED = "[data-start]";
const NODE = "g.node, .box"; // of a drawing, and of an outline
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, Home: -Infinity, End: Infinity };
const placeOf = (element) => [Number(element.dataset.start), Number(element.dataset.end)];
const isShown = (element) => element.getBoundingClientRect().width > 0;

export default ({ data, parentElement, setTriggerValue }) => {
  const root = parentElement.querySelector(".semtree");
  if (root.shown !== data.markup) {
    root.innerHTML = root.shown = data.markup;
    root.querySelectorAll("figure.tree").forEach((figure) => enliven(figure, root));
  }
  const [start, end] = data.selected ?? [];
  for (const element of root.querySelectorAll(PLACED)) {
    const [from, to] = placeOf(element);
    const inside = element.matches(".word") ? from >= start && to <= end : from === start && to === end;
    element.classList.toggle("selected", inside);
    if (element.matches(NODE)) element.setAttribute("role", data.selectable ? "button" : "img");
    else if (data.selectable && !element.matches(".word, .sentence")) {
      Object.assign(element, { tabIndex: 0, role: "button" }); // words and sentences have a list instead
    }
  }
  root.classList.toggle("selectable", data.selectable);
  const select = (event) => {
    const element = event.target.closest(PLACED);
    if (!element || !data.selectable || element.closest(".dragged")) return;
    event.preventDefault();
    if (event.detail > 1 || event.repeat) return;
    setTriggerValue("clicked", placeOf(element));
    if (data.controls) document.querySelector(data.controls)?.scrollIntoView({ block: "nearest" });
  };
  root.onclick = select;
  root.onkeydown = (event) => {
    if (["Enter", " "].includes(event.key)) select(event);
  };
  if (data.focus && data.focus !== window.semtreeFocused) {
    window.semtreeFocused = data.focus;
    const nodes = inOrder(root.querySelectorAll(NODE)).filter(isShown);
    const around = nodes.findLast((node) => placeOf(node)[0] <= start && placeOf(node)[1] >= end);
    (around ?? nodes[0])?.focus();
  }
};

// A phrase comes before its parts, and words come as they were written.
function inOrder(nodes) {
  return [...nodes].sort((a, b) => placeOf(a)[0] - placeOf(b)[0] || placeOf(b)[1] - placeOf(a)[1]);
}

function enliven(figure, root) {
  const frame = Object.assign(document.createElement("div"), { className: "viewer" });
  frame.innerHTML = `<div class="zoom">
    <button aria-label="Zoom out">−</button><button aria-label="Zoom in">+</button>
    <button aria-label="Fit the tree">Fit</button></div><div class="tip" role="tooltip" hidden></div>`;
  figure.replaceWith(frame);
  frame.append(figure);
  zoomable(figure, frame.querySelectorAll("button"));
  draggable(figure);
  for (const node of figure.querySelectorAll("g.node")) hoverable(node, frame, root);
  figure.querySelectorAll("title").forEach((title) => title.remove());
  figure.tabIndex = -1;
  for (const form of figure.children) walkable(form, inOrder(form.querySelectorAll(NODE)));
}

function walkable(form, nodes) {
  const makeStop = (stop) => nodes.forEach((node) => (node.tabIndex = node === stop ? 0 : -1));
  makeStop(nodes[0]);
  for (const node of nodes) {
    const lines = node.matches(".box") ? [node] : [...node.querySelectorAll("text")];
    node.ariaLabel = lines.map((line) => line.textContent.trim()).join(" ");
    node.addEventListener("focus", () => makeStop(node));
  }
  form.onkeydown = (event) => {
    if (!(event.key in STEPS) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const at = nodes.indexOf(event.target) + STEPS[event.key];
    nodes[Math.max(0, Math.min(at, nodes.length - 1))].focus();
  };
}

function zoomable(figure, [out, closer, fit]) {
  const sheet = figure.firstElementChild;
  const box = sheet.querySelector("svg").viewBox.baseVal;
  const resize = (width) => Object.assign(sheet.style, { width: `${width}px`, minWidth: 0, maxWidth: "none" });
  const zoom = (factor, at) => {
    const view = figure.getBoundingClientRect();
    const before = sheet.getBoundingClientRect();
    const { clientX, clientY } = at ?? {
      clientX: view.left + view.width / 2,
      clientY: view.top + view.height / 2,
    };
    figure.style.height = `${view.height}px`; // so that the page does not move
    resize(Math.min(Math.max(before.width * factor, box.width / 8), box.width * 5));
    const after = sheet.getBoundingClientRect();
    const scale = after.width / before.width;
    figure.scrollLeft += after.left + (clientX - before.left) * scale - clientX;
    figure.scrollTop += after.top + (clientY - before.top) * scale - clientY;
  };
  out.onclick = () => zoom(1 / 1.3);
  closer.onclick = () => zoom(1.3);
  fit.onclick = () => {
    const high = figure.offsetHeight - 2;
    resize(Math.min(figure.offsetWidth - 2, (high * box.width) / box.height, box.width * 1.33));
  };
  figure.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // a plain wheel scrolls
    event.preventDefault();
    zoom(Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100), event);
  };
  figure.onkeydown = (event) => {
    if (!event.ctrlKey && !event.metaKey) ({ "+": closer, "=": closer, "-": out, 0: fit })[event.key]?.click();
  };
}

function draggable(figure) {
  let held;
  figure.onpointerdown = ({ clientX, clientY, pointerType }) => {
    figure.classList.remove("dragged");
    const { scrollLeft, scrollTop } = figure;
    held = pointerType === "mouse" && { clientX, clientY, scrollLeft, scrollTop }; // touch scrolls anyway
  };
  figure.onpointermove = (event) => {
    if (!held || event.buttons !== 1) return;
    const [x, y] = [event.clientX - held.clientX, event.clientY - held.clientY];
    if (Math.hypot(x, y) > 4) figure.classList.add("dragged");
    figure.scrollTo(held.scrollLeft - x, held.scrollTop - y);
  };
  figure.onpointerup = figure.onpointerleave = () => {
    held = null;
    setTimeout(() => figure.classList.remove("dragged")); // after the click that ends a drag
  };
}

function hoverable(node, frame, root) {
  const [start, end] = node.querySelector("title").textContent.slice(1).split("_").map(Number);
  Object.assign(node.dataset, { start, end });
  const link = node.querySelector("a");
  const text = link?.getAttribute("xlink:title")?.trim();
  link?.removeAttribute("xlink:title");
  const tip = frame.querySelector(".tip");
  const show = (on) => {
    for (const part of root.querySelectorAll(".word, g.leaf")) {
      const [from, to] = placeOf(part);
      part.classList.toggle("lit", on && from >= start && to <= end);
    }
    tip.hidden = !(on && text);
    tip.textContent = text;
    const [own, outer] = [node.getBoundingClientRect(), frame.getBoundingClientRect()];
    const left = own.left + own.width / 2 - outer.left - tip.offsetWidth / 2;
    tip.style.left = `${Math.max(0, Math.min(left, outer.width - tip.offsetWidth))}px`;
    tip.style.top = `${Math.max(0, own.top - outer.top - tip.offsetHeight - 4)}px`;
  };
  for (const name of ["pointerenter", "focus"]) node.addEventListener(name, () => show(true));
  for (const name of ["pointerleave", "blur"]) node.addEventListener(name, () => show(false));
}
