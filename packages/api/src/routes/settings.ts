import { knownTimeZone, readInstallation, updateInstallation } from '@capstan/store/queries/installation';
import * as endpoints from '../contract/settings.ts';
import { ApiError } from '../errors.ts';
import { route } from '../route.ts';

export const settingsRoutes = [
  route(endpoints.getInstallation, ({ store }) => readInstallation(store)),

  route(endpoints.updateInstallation, async ({ store, body, audit }) => {
    const timeZone = body.timeZone && (await knownTimeZone(store, body.timeZone));
    if (timeZone === null || (timeZone && !isKnownToBrowsers(timeZone))) {
      throw new ApiError(400, `${body.timeZone} is not a time zone. Give a name such as Europe/Berlin or UTC.`);
    }
    await updateInstallation(store, { ...body, timeZone, publicUrl: body.publicUrl && new URL(body.publicUrl).origin });
    audit(describeChanges(body));
    return readInstallation(store);
  }),
];

/** For the audit log. The values of `env` stay out of it, since people put secrets there by mistake. */
export const describeChanges = (changes: object): string =>
  JSON.stringify(changes, (key, value: unknown) => (key === 'env' ? Object.keys(value ?? {}) : value));

function isKnownToBrowsers(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
