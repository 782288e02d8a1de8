/**
 * Every viewer asks the same thing when a ticket changes. Those who ask while that read is under way share the next
 * one, and not the one under way, which may have begun before the change.
 */
export function sharedReads() {
  const underWay = new Map<string, { ended: Promise<unknown>; next?: Promise<unknown> }>();

  return function share<T>(key: string, read: () => Promise<T>): Promise<T> {
    const current = underWay.get(key);
    if (current) return (current.next ??= current.ended.then(() => share(key, read))) as Promise<T>;
    const result = read().finally(() => underWay.delete(key));
    underWay.set(key, { ended: Promise.allSettled([result]) });
    return result;
  };
}
