import { createApi } from '@capstan/api';
import { openStore } from '@capstan/store';
import { followProxyVariables } from '@capstan/workspace/proxy';

function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Start the dashboard with \`capstan web\` or \`capstan up\`.`);
  return value;
}

async function start() {
  await followProxyVariables();
  const key = required('CAPSTAN_KEY');
  const store = await openStore(required('DATABASE_URL'), { encryptionKey: key });
  return createApi({ store, key, url: process.env.CAPSTAN_URL, env: process.env });
}

let started: ReturnType<typeof start> | undefined;

async function handle(request: Request): Promise<Response> {
  // A database that was not up yet is tried again by the next request.
  started ??= start().catch((error: unknown) => {
    started = undefined;
    throw error;
  });
  return (await started).fetch(request);
}

export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };
