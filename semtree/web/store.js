// Keeps the visitor's lexicon in their own browser, and tells the page when another tab changes it.

const KEY = "semtree.lexicon";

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
  return () => removeEventListener("storage", listen);
};
