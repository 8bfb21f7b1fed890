// Mends five habits of Streamlit's pages. It runs once for each load of the app.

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

// Plotly would swallow a swipe, and give a tap to the point that was touched before. Without the
// touch, the browser scrolls, or reports the tap as a mouse's move and click.
function keepTouchFromCharts(event) {
  if (event.target.closest?.(".js-plotly-plot")) event.stopPropagation();
}

// On a phone the list of pages is a drawer, which would stay open and cover the chosen page.
function closeDrawer(event) {
  if (event.target.closest?.('[data-testid="stSidebarNavLink"]')) {
    document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
  }
}

// A dialog moves the focus itself, and would skip our quotes and trees, which lie in shadow roots.
function leaveTabToBrowser(event) {
  if (event.key === "Tab" && event.target.closest?.('[role="dialog"]')) event.stopPropagation();
}

export default () => {
  if (window.semtreePrepared) return;
  window.semtreePrepared = true;
  for (const type of ["click", "keydown"]) addEventListener(type, actOnce, true);
  addEventListener("click", closeDrawer);
  document.documentElement.addEventListener("keydown", leaveTabToBrowser);
  addEventListener("touchstart", keepTouchFromCharts, { capture: true, passive: true });
  history.pushState = pushOnce(history.pushState.bind(history));
};
