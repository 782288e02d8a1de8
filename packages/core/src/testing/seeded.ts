export function seeded(seed) {
  let state = seed;
  const next = () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return ((Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) + 0.5) / 2 ** 32;
  };
  const below = (n) => Math.floor(next() * n);
  return { below, chance: (p) => next() < p, pick: (items) => items[below(items.length)] };
}
