import pg from 'pg';

/**
 * A lost connection fails the query in flight, which reports it. It also emits an error, which would end the process
 * if it came between a pool's lending the client and the borrower's listening to it.
 */
export class QuietClient extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config);
    this.on('error', () => {});
  }
}

/** One plain connection, for work on a database whose tables may not be there yet. */
export async function openConnection(databaseUrl: string): Promise<pg.Client> {
  const client = new QuietClient({ connectionString: databaseUrl, connectionTimeoutMillis: 30_000 });
  await client.connect().catch((cause: NodeJS.ErrnoException) => {
    throw new Error(
      `Cannot open the database ${client.database} at ${client.host}:${client.port} (${cause.message || cause.code}). ` +
        'Check DATABASE_URL, and that PostgreSQL is running there.',
      { cause },
    );
  });
  return client;
}
