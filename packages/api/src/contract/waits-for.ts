import { STATUSES } from '@capstan/core';
import { z } from 'zod';
import { endpoint, EVERYONE } from './endpoint.ts';
import { byId, id } from './fields.ts';

const awaitedSchema = z.object({
  tickets: z.array(z.object({ id: z.string(), title: z.string(), status: z.enum(STATUSES) })),
});

export const getWaitsFor = endpoint({
  method: 'get',
  path: '/tickets/{id}/waits-for',
  summary: 'List the tickets that must merge before a ticket starts',
  roles: EVERYONE,
  params: byId,
  response: awaitedSchema,
});

export const setWaitsFor = endpoint({
  method: 'put',
  path: '/tickets/{id}/waits-for',
  summary: 'Set the tickets that must merge before a ticket starts',
  roles: ['lead'],
  params: byId,
  body: z.strictObject({ ids: z.array(id).max(50, 'A ticket can wait for at most 50 others') }),
  response: awaitedSchema,
});
