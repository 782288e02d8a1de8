import { byRole, submit } from '../model/replies.ts';
import type { Script } from '../model/script.ts';
import { CURRENCY_TICKET, DISCOUNT_TICKET, SHIPPING_TICKET } from '../tickets.ts';
import { currencies } from './currencies.ts';
import { discounts } from './discounts.ts';
import { shipping } from './shipping.ts';
import { blockOf } from './story.ts';

/** Slow enough to follow on the ticket's page. */
const REPLY_MS = 1_200;

const STORIES = new Map([
  [DISCOUNT_TICKET.title, discounts],
  [CURRENCY_TICKET.title, currencies],
  [SHIPPING_TICKET.title, shipping],
]);

const SCRIPTED =
  "The demo's model is a script that knows only the three sample tickets, so it cannot work on this one. Set an API key and add your own repository to use a real model.";

const stranger = byRole({
  planner: submit({ document: SCRIPTED, readSet: [], noChange: SCRIPTED }),
  coder: submit({ summary: SCRIPTED, noChange: SCRIPTED }),
  checker: submit({ summary: SCRIPTED }),
});

/** It keeps no state: each reply follows from the request alone, so any worker can serve any turn. */
export const unpacedDemoScript: Script = (call) => {
  const title = /^# (.*)/.exec(blockOf(call, 'ticket'))?.[1] ?? '';
  return (STORIES.get(title) ?? stranger)(call);
};

export const demoScript: Script = async (call) => ({ ...(await unpacedDemoScript(call)), streamMs: REPLY_MS });
