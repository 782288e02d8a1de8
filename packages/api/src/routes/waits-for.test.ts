import { admitTickets, createTickets, registerRepository } from '@capstan/store';
import { expect, test } from 'vitest';
import { setWaitsFor } from '../contract/waits-for.ts';
import { createTestApi } from '../testing/api.ts';

async function queueOf(count) {
  const { store, as } = await createTestApi();
  const { id: repositoryId } = await registerRepository(store, '/srv/shop');
  await createTickets(
    store,
    Array.from({ length: count }, (_, i) => ({ repositoryId, title: `Part ${i + 1}` })),
    'lead',
  );
  const wait = (id, ...others) =>
    as('lead')(setWaitsFor, { params: { id: String(id) }, body: { ids: others.map(String) } });
  async function running() {
    await admitTickets(store);
    return (await store.db.ticket.findMany({ where: { status: 'running' }, orderBy: { id: 'asc' } })).map(
      ({ id }) => id,
    );
  }
  return { store, wait, running };
}

test('a ticket starts only once those that it waits for have merged', async () => {
  const { store, wait, running } = await queueOf(2);
  expect(await wait(1, 2)).toEqual({ tickets: [{ id: '2', title: 'Part 2', status: 'queued' }] });
  expect(await running()).toEqual([2]);
  await store.db.ticket.update({ where: { id: 2 }, data: { status: 'merged' } });
  expect(await running()).toEqual([1]);
  await expect(wait(1, 2)).rejects.toMatchObject({ status: 409 });
});

test('a cycle is refused and spelt out', async () => {
  const { wait } = await queueOf(3);
  await wait(1, 2);
  await wait(2, 3);
  await expect(wait(3, 1)).rejects.toThrow('3 waits for 1 waits for 2 waits for 3');
  await expect(wait(3, 3)).rejects.toThrow('3 waits for 3');
  await expect(wait(3, 9)).rejects.toThrow('There is no ticket 9.');
  await wait(1, 2, 3);
});

test('of two changes that would close a cycle together, one is refused', async () => {
  const { wait } = await queueOf(2);
  const outcomes = await Promise.allSettled([wait(1, 2), wait(2, 1)]);
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
});
