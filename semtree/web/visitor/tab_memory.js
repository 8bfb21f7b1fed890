// Keeps a value in this tab's storage, and gives it back once to each new session of the server.

const FORMAT = 1;

export default ({ data: { name, session, value }, setTriggerValue }) => {
  const key = `semtree.tab.${name}`;
  try {
    const kept = JSON.parse(sessionStorage.getItem(key));
    const lost = kept?.format === FORMAT && kept.session !== session && kept.value !== value;
    if (lost) setTriggerValue("found", kept.value);
    sessionStorage.setItem(key, JSON.stringify({ format: FORMAT, session, value: lost ? kept.value : value }));
  } catch {
    // The storage is full or switched off, so a reload starts afresh.
  }
};
