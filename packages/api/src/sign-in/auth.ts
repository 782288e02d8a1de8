import { createHmac } from 'node:crypto';
import type { Store } from '@capstan/store';
import { prismaAdapter } from 'better-auth/adapters/prisma';
import { APIError, createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { hashPassword, verifyPassword } from 'better-auth/crypto';
import { betterAuth } from 'better-auth/minimal';
import type { Context } from 'hono';
import { z } from 'zod';

const DAY_SECONDS = 86_400;

/** Starts a session for someone who has shown a one-time link or an invitation. */
const startSession = createAuthEndpoint.serverOnly(
  { method: 'POST', body: z.object({ personId: z.string() }) },
  async (call) => {
    const { internalAdapter } = call.context;
    const user = await internalAdapter.findUserById(call.body.personId);
    if (!user) throw new APIError('UNAUTHORIZED');
    await setSessionCookie(call, { user, session: await internalAdapter.createSession(user.id) });
  },
);

/** Sessions and passwords. better-auth's own routes are never mounted, so there is no way to sign up. */
export function createAuth(store: Store, key: string, url = 'http://localhost') {
  const derived = (purpose: string) => createHmac('sha256', key).update(purpose).digest('hex');
  const { api } = betterAuth({
    baseURL: url,
    secret: derived('sessions'),
    database: prismaAdapter(store.db, { provider: 'postgresql' }),
    user: { modelName: 'person' },
    session: { expiresIn: 30 * DAY_SECONDS, updateAge: DAY_SECONDS },
    emailAndPassword: { enabled: true, disableSignUp: true },
    // Browsers share cookies between the ports of one host, where another installation may be running.
    advanced: { cookiePrefix: `capstan-${derived('cookie').slice(0, 8)}`, database: { generateId: 'serial' } },
    telemetry: { enabled: false },
    logger: { disabled: true },
    plugins: [{ id: 'capstan', endpoints: { startSession } }],
  });

  const from = (http: Context) => ({ headers: http.req.raw.headers, returnHeaders: true as const });

  function passCookies<T>(http: Context, { headers, response }: { headers: Headers; response: T }): T {
    for (const cookie of headers.getSetCookie()) http.header('set-cookie', cookie, { append: true });
    return response;
  }

  return {
    hashPassword,
    verifyPassword,
    session: async (http: Context) => passCookies(http, await api.getSession(from(http)))?.session ?? null,
    startSession: async (http: Context, personId: string) =>
      passCookies(http, await api.startSession({ ...from(http), body: { personId } })),
    signOut: async (http: Context) => void passCookies(http, await api.signOut(from(http))),

    /** The person's id, or null when the address or the password is wrong. */
    async signIn(http: Context, body: { email: string; password: string }): Promise<string | null> {
      try {
        return passCookies(http, await api.signInEmail({ ...from(http), body })).user.id;
      } catch (error) {
        if (error instanceof APIError && error.statusCode < 500) return null;
        throw error;
      }
    },
  };
}

export type Auth = ReturnType<typeof createAuth>;
