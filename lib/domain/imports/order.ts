/**
 * Sorts items so that each comes after its dependencies, and otherwise keeps their order. In a cycle, the item that
 * closes the cycle comes before its dependency. It avoids recursion, because a chain can be very long.
 */
export function sortByDependencies<T>(items: T[], needs: (item: T) => T[]): T[] {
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
