/** A source that holds this text or these bytes. */
export function sourceOf(content, name = 'memory') {
  const store = Buffer.from(content);
  return { name, store, offset: 0, size: store.length, stamp: 'stamp' };
}
