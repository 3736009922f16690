import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    exclude: ['test/editor/**', 'test/package/**'],
    setupFiles: ['test/support/seed.js'],
    testTimeout: process.env.PROPERTY_RUNS ? 0 : 60_000,
    hookTimeout: 60_000,
  },
});
