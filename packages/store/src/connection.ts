import pg from 'pg';

/** One plain connection, for work on a database whose tables may not be there yet. */
export async function openConnection(databaseUrl: string): Promise<pg.Client> {
  const client = new pg.Client({ connectionString: databaseUrl, connectionTimeoutMillis: 30_000 });
  // A lost connection also fails the query in flight, which reports it.
  client.on('error', () => {});
  await client.connect().catch((cause: NodeJS.ErrnoException) => {
    throw new Error(
      `Cannot open the database ${client.database} at ${client.host}:${client.port} (${cause.message || cause.code}). ` +
        'Check DATABASE_URL, and that PostgreSQL is running there.',
      { cause },
    );
  });
  return client;
}
