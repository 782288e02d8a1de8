import { expect, test } from 'vitest';
import * as endpoints from '../contract/notifications.ts';
import { createTestApi } from '../testing/api.ts';

test("a channel's address and key are never shown again, and leave with it", async () => {
  const { store, as } = await createTestApi();
  const api = as('admin');
  const add = (url) => api(endpoints.addChannel, { body: { kind: 'webhook', name: 'Ops', url } });
  for (const url of ['ftp://example.com', 'example.com', 'https://me:secret@example.com/']) {
    await expect(add(url)).rejects.toMatchObject({ status: 400 });
  }
  const { id, signingKey } = await add('https://example.com/secret-path');
  expect(signingKey).toMatch(/^whsec_/);
  const params = { id };
  await api(endpoints.updateChannel, { params, body: { topics: ['escalation'] } });
  await api(endpoints.testChannel, { params });
  expect((await api(endpoints.listChannels)).items).toEqual([
    { id, kind: 'webhook', name: 'Ops', host: 'example.com', topics: ['escalation'] },
  ]);
  expect((await api(endpoints.listDeliveries)).items).toMatchObject([{ channel: 'Ops', status: 'pending' }]);

  await api(endpoints.removeChannel, { params });
  expect([await store.db.secret.count(), await store.db.delivery.count()]).toEqual([0, 0]);
});
