import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@capstan/api/client';
import { getStatus, live } from '@capstan/api/contract/status';
import { countTickets, editTicket, listTickets } from '@capstan/api/contract/tickets';
import { median, ms, repeated, table, timeOf, verdict } from '../rig/report.ts';
import { open, type WithPage } from './pages.ts';
import type { Stack } from './stack.ts';

const VIEWERS = 100;
const EVENTS = 7;
const TARGET_MS = 250;
/** The dashboard fetches at most once a beat, so events closer together would time that instead. */
const REST_MS = 500;
/** As in the dashboard. */
const TOTALS_DELAY_MS = 500;

type Reaction = (api: Client) => Promise<unknown>;

/** What the other viewers fetch when a ticket changes. */
const CROWDS: Record<string, Reaction> = {
  'have other tickets open': (api) => sleep(TOTALS_DELAY_MS).then(() => api(getStatus)),
  'all have the queue open': (api) =>
    Promise.all([
      api(listTickets),
      sleep(TOTALS_DELAY_MS).then(() => Promise.all([api(getStatus), api(countTickets)])),
    ]),
};

/** One viewer is Chromium, with the queue open. The clock runs from the request that labels a ticket. */
export async function timeEvents({ api }: Stack, withPage: WithPage): Promise<void> {
  const id = (await api(listTickets)).items[0]?.id ?? '';
  const rows = await withPage(async (page) => {
    await open(page, '/');
    const timed = [];
    for (const [crowd, react] of Object.entries(CROWDS)) {
      const viewers = await connectViewers(api, react);
      const times = await repeated(EVENTS, async () => {
        await viewers.settled();
        await sleep(REST_MS);
        const label = `seen-${Date.now()}`;
        const shown = page.waitForFunction(`document.body.textContent.includes('${label}')`);
        return timeOf(() => Promise.all([api(editTicket, { params: { id }, body: { labels: [label] } }), shown]));
      });
      await viewers.leave();
      timed.push([crowd, ms(median(times)), verdict(median(times) <= TARGET_MS)]);
    }
    return timed;
  });
  table(`An event on screen, with ${VIEWERS} viewers`, ['The others', 'Median', `Target: ${TARGET_MS} ms`], rows);
}

async function connectViewers(api: Client, react: Reaction) {
  const leaving = new AbortController();
  setMaxListeners(VIEWERS, leaving.signal);
  const fetches: Promise<unknown>[] = [];
  const streams = await repeated(VIEWERS - 1, () => api(live));
  const following = streams.map(async ({ body }) => {
    function write(text: string): void {
      if (text.includes('"ticket"')) fetches.push(react(api));
    }
    await body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }), leaving);
  });
  const settled = () => Promise.all(fetches);
  return {
    settled,
    async leave() {
      leaving.abort();
      await Promise.allSettled(following);
      await settled();
    },
  };
}
