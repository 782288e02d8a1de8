import { openStore, type Store } from '@capstan/store';
import { migrate } from '@capstan/store/migrate';
import { withDatabase, type DatabaseAccess } from './database.ts';
import { openHome } from './home.ts';

/** For the few commands that must work when nobody can sign in: the store itself, with no API in between. */
export function withStore<T>(work: (store: Store, database: DatabaseAccess) => Promise<T>): Promise<T> {
  return withDatabase(openHome(), async (database) => {
    await migrate(database.url);
    const store = await openStore(database.url, { encryptionKey: database.key });
    return work(store, database).finally(() => store.close());
  });
}
