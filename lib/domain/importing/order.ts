/**
 * Puts each item after those that it needs, and otherwise keeps the order. Where needs go round in a circle, the
 * one that closes it is left pointing at a later item. It keeps its own stack, since a chain can be very long.
 */
export function prerequisitesFirst<T>(items: T[], needs: (item: T) => T[]): T[] {
  const ordered: T[] = [];
  const met = new Set<T>();
  const stack: { item: T; waiting: Iterator<T, undefined> }[] = [];
  const visit = (item: T) => {
    if (!met.has(item)) stack.push({ item, waiting: needs(item).values() });
    met.add(item);
  };
  for (const item of items) {
    visit(item);
    for (let top; (top = stack.at(-1));) {
      const next = top.waiting.next();
      if (next.done) {
        ordered.push(top.item);
        stack.pop();
      } else visit(next.value);
    }
  }
  return ordered;
}
