import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

const PHONE = { width: 375, height: 667 };

/** The page has loaded, has no serious axe violation in either theme, and fits a phone. */
export async function expectSound(page: Page, name: string) {
  await expect(page.locator('h1')).toBeVisible();
  await expect(page.locator('[aria-label=Loading]')).toHaveCount(0);

  // Legacy mode spares a second tab for each run. Every diff line is alike, so the first block stands for all.
  const axe = () =>
    new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ['violations'] })
      .exclude('details > div:nth-of-type(n+3)');
  const { violations } = await axe().analyze();
  await page.emulateMedia({ colorScheme: 'dark' });
  violations.push(...(await axe().withRules('color-contrast').analyze()).violations);
  await page.emulateMedia({ colorScheme: 'light' });
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
  expect.soft(serious, `axe on ${name}`).toEqual([]);

  const wide = page.viewportSize()!;
  await page.setViewportSize(PHONE);
  // Tables and tabs scroll within themselves. The page and its header must not.
  const overflow = () =>
    page
      .locator('html, main, main header, main header ~ [role=group]')
      .evaluateAll((all) => Math.max(...all.map((each) => each.scrollWidth - each.clientWidth)));
  await expect
    .configure({ soft: true })
    .poll(overflow, { message: `width of ${name} on a phone`, timeout: 15_000 })
    .toBe(0);
  await page.setViewportSize(wide);
}
