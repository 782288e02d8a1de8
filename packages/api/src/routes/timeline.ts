import type { Store } from '@capstan/store';
import { eventBatches, listEvents, type StoredEvent } from '@capstan/store/queries/events';
import { readCodeDiff, readDesign, readRound } from '@capstan/store/queries/rounds';
import { listSteps, listTranscript, readStep } from '@capstan/store/queries/steps';
import { ticketExists } from '@capstan/store/queries/ticket';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import * as endpoints from '../contract/timeline.ts';
import { describeEvent, LOGGED_EVENTS } from '../decision-log.ts';
import { ApiError, found } from '../errors.ts';
import { route } from '../route.ts';

export const timelineRoutes = [
  route(endpoints.getRound, async ({ store, params: { id, subject, number } }) =>
    found(await readRound(store, id, subject, number), `${subject} round ${number} of ticket ${id}`),
  ),

  route(endpoints.getDesignDiff, async ({ store, params: { id }, query: { from, to } }) => {
    const design = async (round: number) =>
      `${found(await readDesign(store, id, round), `design of round ${round} for ticket ${id}`)}\n`;
    const [before, after] = await Promise.all([design(from), design(to)]);
    if (before === after) return { patch: '' };
    const options = { headerOptions: FILE_HEADERS_ONLY };
    const patch = createTwoFilesPatch('a/design.md', 'b/design.md', before, after, undefined, undefined, options);
    return { patch: `diff --git a/design.md b/design.md\n${patch}` };
  }),

  route(endpoints.getCodeDiff, async ({ store, params: { id }, query: { round } }) =>
    found(await readCodeDiff(store, id, round), `${round === undefined ? '' : `code round ${round} of `}ticket ${id}`),
  ),

  route(endpoints.listSteps, async ({ store, params: { id }, query }) => {
    await requireTicket(store, id);
    return listSteps(store, id, query);
  }),

  route(endpoints.getStep, async ({ store, params: { id } }) => found(await readStep(store, id), `step ${id}`)),

  route(endpoints.listTranscript, async ({ store, params: { id }, query }) =>
    found(await listTranscript(store, id, query), `step ${id}`),
  ),

  route(endpoints.listDecisions, async ({ store, params: { id }, query }) => {
    await requireTicket(store, id);
    const { items, next } = await listEvents(store, id, LOGGED_EVENTS, query);
    const decisions = items.flatMap(({ seq, at, actor, event }) => {
      const words = describeEvent(event);
      return words ? [{ seq, at: at.toISOString(), actor, event: event.type, ...words }] : [];
    });
    return { items: decisions, next };
  }),

  route(endpoints.streamEvents, async ({ store, query: { ticketId }, http }) => {
    if (ticketId !== undefined) await requireTicket(store, ticketId);
    const batches = eventBatches(store, ticketId);
    // The next batch is read only when the client has taken the last.
    const lines = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const batch = await batches.next();
        if (batch.done) controller.close();
        else controller.enqueue(Buffer.from(batch.value.map(eventLine).join('')));
      },
    });
    return http.body(lines, 200, { 'content-type': 'application/jsonl; charset=utf-8' });
  }),
];

async function requireTicket(store: Store, id: number): Promise<void> {
  if (!(await ticketExists(store, id))) throw new ApiError(404, `There is no ticket ${id}.`);
}

function eventLine({ event: { type, ...data }, ticketId, turn, at, seq, version, actor, stepId }: StoredEvent): string {
  const head = { event: type, run: String(ticketId), turn, at, seq, version, actor, stepId: stepId?.toString() };
  return `${JSON.stringify({ ...head, ...data })}\n`;
}
