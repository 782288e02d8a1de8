import { hkdfSync } from 'node:crypto';
import { PrismaPg } from '@prisma/adapter-pg';
import { PrismaClient, type Prisma } from './generated/client.ts';
import { listenForSignals, type Signals } from './signals.ts';

/** The client, or a transaction. */
export type Db = Prisma.TransactionClient;

export interface Store {
  db: PrismaClient;
  signals: Signals;
  databaseUrl: string;
  secretsKey: Buffer;
  close(): Promise<void>;
}

export async function openStore(databaseUrl: string, { encryptionKey }: { encryptionKey: string }): Promise<Store> {
  const adapter = new PrismaPg({
    connectionString: databaseUrl,
    max: 10,
    // The adapter reads times as UTC. A process frozen in a transaction must not keep its locks.
    options: '-c TimeZone=UTC -c idle_in_transaction_session_timeout=10000',
  });
  const db = new PrismaClient({ adapter, transactionOptions: { maxWait: 60_000, timeout: 120_000 } });
  const [listener] = await Promise.all([
    listenForSignals(databaseUrl),
    db.installation.createMany({
      data: [{ timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone }],
      skipDuplicates: true,
    }),
  ]);
  return {
    db,
    signals: listener.signals,
    databaseUrl,
    secretsKey: Buffer.from(hkdfSync('sha256', encryptionKey, '', 'capstan secrets', 32)),
    async close() {
      await Promise.all([listener.stop(), db.$disconnect()]);
    },
  };
}
