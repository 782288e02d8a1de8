import { availableParallelism } from 'node:os';
import { z } from 'zod';

const count = z.coerce.number().int().positive();

const environment = z.object({
  DATABASE_URL: z.string(),
  CAPSTAN_HOME: z.string(),
  CAPSTAN_KEY: z.string(),
  CAPSTAN_SANDBOX: z.enum(['bubblewrap', 'none']).default('bubblewrap'),
  CAPSTAN_STEP_SLOTS: count.default(200),
  CAPSTAN_TEST_SLOTS: count.default(Math.max(2, Math.floor(availableParallelism() / 2))),
  CAPSTAN_DISK_LIMIT_GB: z.coerce.number().positive().default(20),
});

export type Config = ReturnType<typeof readConfig>;

export function readConfig(env: NodeJS.ProcessEnv) {
  const parsed = environment.safeParse(env);
  if (!parsed.success) throw new Error(`The worker's environment is wrong:\n${z.prettifyError(parsed.error)}`);
  const { data } = parsed;
  return {
    env,
    databaseUrl: data.DATABASE_URL,
    encryptionKey: data.CAPSTAN_KEY,
    stepSlots: data.CAPSTAN_STEP_SLOTS,
    workspace: {
      home: data.CAPSTAN_HOME,
      sandbox: data.CAPSTAN_SANDBOX,
      testSlots: data.CAPSTAN_TEST_SLOTS,
      diskLimitBytes: data.CAPSTAN_DISK_LIMIT_GB * 2 ** 30,
    },
  };
}
