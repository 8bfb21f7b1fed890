// Shows markup from semtree.render. Trees pan and zoom, and what has a place reports clicks.

const PLACED = "[data-start]";
const placeOf = (element) => [Number(element.dataset.start), Number(element.dataset.end)];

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
    if (data.selectable && !element.matches(".word")) {
      element.setAttribute("tabindex", "0");
      element.setAttribute("role", "button");
    }
  }
  root.classList.toggle("selectable", data.selectable);
  const select = (event) => {
    const element = event.target.closest(PLACED);
    if (!element || !data.selectable || element.closest(".dragged")) return;
    event.preventDefault();
    setTriggerValue("clicked", placeOf(element));
  };
  root.onclick = select;
  root.onkeydown = (event) => ["Enter", " "].includes(event.key) && select(event);
};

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
}

function zoomable(figure, [out, closer, fit]) {
  const sheet = figure.firstElementChild;
  const box = sheet.querySelector("svg").viewBox.baseVal;
  const resize = (width) => (sheet.style.cssText = `width:${width}px`);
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
