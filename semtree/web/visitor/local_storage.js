// Writes the visitor's items to local storage, and reports them when asked or when another tab
// changes one.

const CONNECTION = "data-test-connection-state";
const AGAIN = 4000; // milliseconds

function read(name) {
  try {
    return localStorage.getItem(name);
  } catch {
    return null; // the storage is switched off
  }
}

export default ({ data: { names, ask, changed }, setTriggerValue }) => {
  const report = (own) => setTriggerValue("found", Object.fromEntries(own.map((name) => [name, read(name)])));
  // A busy server can drop an event, so the answer is repeated until it has stopped asking.
  clearInterval(window.semtreeAnswering);
  const answering = (window.semtreeAnswering = ask ? setInterval(() => report(names), AGAIN) : 0);
  if (ask) report(names);
  for (const [name, { revision, content }] of Object.entries(ask ? {} : changed)) {
    try {
      if (sessionStorage.getItem(name) === revision) continue;
      sessionStorage.setItem(name, revision);
      localStorage.setItem(name, content);
    } catch {
      setTriggerValue("refused", name);
    }
  }
  const listen = (event) => names.includes(event.key) && report(ask ? names : [event.key]);
  addEventListener("storage", listen);
  // After a lost connection the server may have a new session, which knows none of the page's
  // callbacks and would drop the first action. Any report runs the page, and so prepares it.
  const app = document.querySelector(`[${CONNECTION}]`);
  const watch = new MutationObserver(() => app.getAttribute(CONNECTION) === "CONNECTED" && report(names));
  if (app) watch.observe(app, { attributeFilter: [CONNECTION] });
  return () => {
    removeEventListener("storage", listen);
    watch.disconnect();
    clearInterval(answering);
  };
};
