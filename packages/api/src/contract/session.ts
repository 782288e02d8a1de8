import { z } from 'zod';
import { endpoint, EVERYONE } from './endpoint.ts';
import { done } from './fields.ts';
import { email, personSchema } from './people.ts';

const name = z.string().trim().min(1, 'Give a name').max(100);
const newPassword = z.string().min(10, 'A password needs at least 10 characters').max(128);
const byToken = z.object({ token: z.string().max(200) });

const meSchema = personSchema.extend({ hasPassword: z.boolean() });
export type Me = z.infer<typeof meSchema>;

export const signIn = endpoint({
  method: 'post',
  path: '/auth/sign-in',
  summary: 'Sign in with a password',
  roles: 'public',
  body: z.strictObject({ email, password: z.string().max(128) }),
  response: done,
});

export const followSignInLink = endpoint({
  method: 'get',
  path: '/auth/link',
  summary: 'Sign in with a one-time link; leads to / or, if it is spent, to /sign-in?link=expired',
  roles: 'public',
  query: byToken,
  response: { mediaType: 'text/plain' },
});

export const signOut = endpoint({
  method: 'post',
  path: '/auth/sign-out',
  summary: 'Sign out',
  roles: 'public',
  response: done,
});

export const readInvitation = endpoint({
  method: 'get',
  path: '/auth/invitations/{token}',
  summary: 'Read an invitation',
  roles: 'public',
  params: byToken,
  response: personSchema.pick({ email: true, roles: true }).extend({ invitedBy: z.string() }),
});

export const acceptInvitation = endpoint({
  method: 'post',
  path: '/auth/invitations/{token}',
  summary: 'Accept an invitation and sign in',
  roles: 'public',
  params: byToken,
  body: z.strictObject({ name, password: newPassword }),
  response: done,
});

export const getMe = endpoint({
  method: 'get',
  path: '/me',
  summary: 'Read your own profile',
  roles: EVERYONE,
  response: meSchema,
});

export const updateMe = endpoint({
  method: 'patch',
  path: '/me',
  summary: 'Change your own name or email address',
  roles: EVERYONE,
  body: z.strictObject({ name, email }).partial(),
  response: meSchema,
});

export const setPassword = endpoint({
  method: 'put',
  path: '/me/password',
  summary: 'Set your own password',
  roles: EVERYONE,
  body: z.strictObject({
    password: newPassword,
    current: z.string().max(128).optional().describe('Not needed for a first password, or just after signing in'),
  }),
  response: done,
});
