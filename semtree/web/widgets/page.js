// Mends three habits of Streamlit's pages. It runs once for each load of the app.

const BUTTON = ".stButton button, .stFormSubmitButton button";

// The second click of a double click would land on whatever the first has put in its place, and
// a key that is held down would press again and again.
function actOnce(event) {
  const repeats = event.type === "click" ? event.detail > 1 : event.repeat && event.key === "Enter";
  if (repeats && event.target.closest?.(BUTTON)) {
    event.preventDefault();
    event.stopPropagation();
  }
}

// A page that opens bare and then writes its query is one step of the history, not two.
function pushOnce(push) {
  return (state, title, address) => {
    const fillsIn = !location.search && new URL(address, location).pathname === location.pathname;
    fillsIn ? history.replaceState(state, title, address) : push(state, title, address);
  };
}

// Plotly gives a click to the point that was last hovered over, and a finger does not hover.
function hoverFirst({ pointerType, target, clientX, clientY }) {
  if (pointerType === "mouse" || !target.closest?.(".js-plotly-plot")) return;
  target.dispatchEvent(new MouseEvent("mousemove", { bubbles: true, clientX, clientY }));
}

export default () => {
  if (window.semtreePrepared) return;
  window.semtreePrepared = true;
  for (const type of ["click", "keydown"]) addEventListener(type, actOnce, true);
  addEventListener("pointerdown", hoverFirst, true);
  history.pushState = pushOnce(history.pushState.bind(history));
};
