import { placeOf } from '@capstan/forge/hosted/connection';
import { ForgeError } from '@capstan/forge/hosted/errors';
import { tokenOf } from '@capstan/forge/hosted/tokens';
import { getSecret, secretNames, type Store } from '@capstan/store';
import { loadConnection, type StoredConnection } from '@capstan/store/forge/connections';

/** A repository's forge, if one is connected, and what git signs in with: its own secret, or else the forge's token. */
export async function accessTo(store: Store, { id, address }: { id: number; address: string }) {
  const [connection, own] = await Promise.all([loadConnection(store, id), getSecret(store, secretNames.git(id))]);
  return { connection, credentials: own ?? (connection && (await tokenForGit(connection, address))) };
}

async function tokenForGit(connection: StoredConnection, address: string): Promise<{ token: string } | null> {
  if (!/^https?:/i.test(address) || placeOf(address)?.url !== connection.url) return null;
  try {
    const { token } = await tokenOf(connection);
    return { token };
  } catch (error) {
    // Most steps never reach the remote. One that does reports that it was refused.
    if (error instanceof ForgeError) return null;
    throw error;
  }
}
