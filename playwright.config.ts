import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

const chromium = ['chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);
if (!chromium) throw new Error('The browser tests need Chromium on PATH. Install the chromium package.');

export default defineConfig({
  testDir: 'e2e',
  // The journeys share one stack.
  workers: 1,
  // Generous, since every wait is for a condition and a loaded machine must not fail a test.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  reporter: 'list',
  forbidOnly: !!process.env.CI,
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 60_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: chromium,
      args: [
        '--disable-gpu',
        '--disable-quic',
        '--no-first-run',
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
      ],
    },
  },
});
