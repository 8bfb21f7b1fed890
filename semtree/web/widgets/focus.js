// Keeps the keyboard's place when the focused control is removed or disabled. The browser would
// drop the focus to the body, and a screen reader would start again at the top.

const REGION = '.stMain, [role="dialog"]';
const CHECK_EVERY = 200; // milliseconds; no event reports the loss, least of all in a shadow root

let trails = []; // where the focus last was in each region, the latest first

function note(event) {
  const region = event.target.closest?.(REGION);
  const steps = [];
  let child = event.target.closest?.(".stElementContainer") ?? event.target;
  for (; region?.contains(child.parentElement); child = child.parentElement) {
    steps.push({ parent: child.parentElement, at: [...child.parentElement.children].indexOf(child) });
  }
  const others = trails.filter((trail) => trail.region !== region && trail.region.isConnected);
  trails = region ? [{ region, control: event.composedPath()[0], steps }, ...others] : [];
}

// The focus goes to the box that now stands in the control's place, and Tab goes on from there.
// Another button would act on a second press of Enter.
function* successors() {
  for (const { control, steps } of trails) {
    yield control;
    for (const { parent, at } of steps) {
      for (const box of [parent.children[at] ?? parent.lastElementChild, parent]) {
        if (!box?.isConnected || !box.matches("div")) continue;
        if (!box.hasAttribute("tabindex")) box.tabIndex = -1;
        yield box;
      }
    }
  }
}

function recover() {
  const control = trails[0]?.control;
  const isLost = () => document.activeElement === document.body || document.activeElement.disabled;
  if (!control || (control.isConnected && !control.disabled) || !isLost()) return;
  for (const successor of successors()) {
    successor.focus({ preventScroll: true });
    if (!isLost()) return;
  }
}

export default () => {
  if (window.semtreeKeepsFocus) return;
  window.semtreeKeepsFocus = setInterval(recover, CHECK_EVERY);
  addEventListener("focusin", note);
  // A download's button is disabled for less time than the checks are apart.
  new MutationObserver(recover).observe(document.body, { subtree: true, attributeFilter: ["disabled"] });
};
