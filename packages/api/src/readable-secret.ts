import { getSecret, WrongKeyError, type SecretName, type Store } from '@capstan/store';

/** A secret stored under another key counts as absent, so that the pages where it is entered again still open. */
export async function readableSecret<T>(store: Store, name: SecretName<T>): Promise<T | null> {
  try {
    return await getSecret(store, name);
  } catch (error) {
    if (error instanceof WrongKeyError) return null;
    throw error;
  }
}
