import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/package/**/*.test.js'],
    testTimeout: 120_000,
    // An install from git fetches the development dependencies and builds.
    hookTimeout: 600_000,
  },
});
