import { registerRepository } from './repositories.ts';
import type { Store } from './store.ts';
import { createTickets, type NewTicket } from './tickets/create.ts';

/** Not a real place: each worker builds the sample repository for itself. */
const DEMO_ADDRESS = 'demo:sample-shop';

/** Adds the sample repository and its tickets, once. */
export async function seedDemo(store: Store, tickets: readonly Omit<NewTicket, 'repositoryId'>[]): Promise<void> {
  const { id } = await registerRepository(store, DEMO_ADDRESS, { demo: true });
  await createTickets(
    store,
    tickets.map((ticket, i) => ({ ...ticket, repositoryId: id, sourceKey: `demo/${i}` })),
    'demo',
  );
}
