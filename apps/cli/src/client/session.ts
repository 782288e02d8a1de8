import { createClient, type Client } from '@capstan/api/client';
import { connect } from '../stack/connect.ts';

export const NO_WORKER = { needsWorker: false };

/** Runs a command against the stack, which is started for it if none is running. */
export async function withApi<T>(needs: { needsWorker: boolean }, work: (api: Client) => Promise<T>): Promise<T> {
  const connection = await connect(needs);
  try {
    return await work(createClient({ url: connection.url, token: connection.token }));
  } finally {
    await connection.release();
  }
}
