export function percentile(values, percent) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.ceil((sorted.length * percent) / 100) - 1];
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/**
 * Runs the contenders in turn, so that a change in the machine's speed falls on all of them, and reverses the order
 * each round. Each returns an object of figures. The result holds their medians, under the same names.
 */
export async function interleave(rounds, contenders) {
  const entries = Object.entries(contenders).map(([name, measure]) => ({ name, measure, samples: [] }));
  for (let round = 0; round < rounds; round++) {
    for (const { measure, samples } of round % 2 ? entries.toReversed() : entries) samples.push(await measure());
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, mediansOf(samples)]));
}

export async function repeat(rounds, measure) {
  return (await interleave(rounds, { measure })).measure;
}

function mediansOf(samples) {
  return Object.fromEntries(Object.keys(samples[0]).map((name) => [name, median(samples.map((each) => each[name]))]));
}

export async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, result };
}
