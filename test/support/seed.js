import fc from 'fast-check';

fc.configureGlobal({
  seed: Number(process.env.PROPERTY_SEED ?? 20270102),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 200),
});
