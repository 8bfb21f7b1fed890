// Keeps the random key of the visitor's runs in their own browser, and tells the page of it.

const KEY = "semtree.reviews";

export default ({ data, setTriggerValue }) => {
  if (!data.ask) return;
  let key = data.offered;
  try {
    key = localStorage.getItem(KEY) ?? key;
    localStorage.setItem(KEY, key);
  } catch {
    // Without storage, the runs are the visitor's only until they reload.
  }
  setTriggerValue("found", key);
};
