import { createHmac } from 'node:crypto';
import type { Destination } from '@capstan/store/notifications/channels';
import type { ClaimedDelivery } from '@capstan/store/notifications/deliveries';

/** `@name`, `<@U1>` and `<!channel>` ping someone in one chat program or another. An invisible space stops them. */
const muted = (text: string) => text.replace(/(?<=@)(?=\S)|(?<=<)(?=[!#@])/g, '\u200b');

const forSlack = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** What is posted to a channel. `dashboard` is the dashboard's address, when it is known. */
export function requestFor(destination: Destination, delivery: ClaimedDelivery, dashboard: string | null) {
  const { type, headline, text, path, data } = delivery.message;
  const url = dashboard && dashboard + path;
  const headers = { 'content-type': 'application/json', 'user-agent': 'capstan' };
  if (destination.kind === 'slack') {
    const message = `*${url ? `<${forSlack(url)}|${headline}>` : headline}*\n${forSlack(muted(text))}`;
    return { headers, body: JSON.stringify({ text: message, unfurl_links: false, unfurl_media: false }) };
  }

  const event = { type, timestamp: delivery.createdAt, headline, text, url, data };
  const body = JSON.stringify(event, (_, value: unknown) => (typeof value === 'string' ? muted(value) : value));
  return { headers: { ...headers, ...signature(destination.signingKey, `delivery_${delivery.id}`, body) }, body };
}

/** As the Standard Webhooks specification has it. The id stays the same when a delivery is tried again. */
function signature(signingKey: string, id: string, body: string) {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(signingKey.replace('whsec_', ''), 'base64');
  const digest = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${digest}` };
}
