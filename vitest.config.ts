import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{apps,packages}/*/src/**/*.test.ts', 'scripts/*.test.ts'],
    globalSetup: ['packages/store/src/testing/global-setup.ts'],
    // Tests spend much of their time waiting on git, Postgres and the sandbox.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
