// Keeps the visitor's lexicon in their own browser, and tells the page when another tab changes it.

const KEY = "semtree.lexicon";
const CONNECTION = "data-test-connection-state";

export default ({ data, setTriggerValue }) => {
  const report = () => setTriggerValue("found", { content: localStorage.getItem(KEY) });
  if (data.ask) {
    report();
  } else if (data.revision && sessionStorage.getItem(KEY) !== data.revision) {
    sessionStorage.setItem(KEY, data.revision);
    try {
      localStorage.setItem(KEY, data.content);
    } catch {
      setTriggerValue("refused", true);
    }
  }
  const listen = (event) => event.key === KEY && report();
  addEventListener("storage", listen);
  // After a lost connection the server may have a new session, which knows none of the page's
  // callbacks and would drop the first action. Any report runs the page, and so prepares it.
  const app = document.querySelector(`[${CONNECTION}]`);
  const watch = new MutationObserver(() => app.getAttribute(CONNECTION) === "CONNECTED" && report());
  if (app) watch.observe(app, { attributeFilter: [CONNECTION] });
  return () => {
    removeEventListener("storage", listen);
    watch.disconnect();
  };
};
