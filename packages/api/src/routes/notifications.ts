import * as channels from '@capstan/store/notifications/channels';
import { deliverAgain, listDeliveries } from '@capstan/store/notifications/deliveries';
import * as endpoints from '../contract/notifications.ts';
import { ApiError, found } from '../errors.ts';
import { DONE } from '../outcome.ts';
import { route } from '../route.ts';

export const notificationRoutes = [
  route(endpoints.listChannels, ({ store, query }) => channels.listChannels(store, query)),

  route(endpoints.addChannel, async ({ store, body, audit }) => {
    const channel = await channels.addChannel(store, body);
    audit(`${channel.name} at ${channel.host}`);
    return channel;
  }),

  route(endpoints.updateChannel, async ({ store, params: { id }, body }) =>
    found(await channels.setTopics(store, id, body.topics), `channel ${id}`),
  ),

  route(endpoints.removeChannel, async ({ store, params: { id } }) =>
    found((await channels.removeChannel(store, id)) ? DONE : null, `channel ${id}`),
  ),

  route(endpoints.testChannel, async ({ store, params: { id } }) =>
    found((await channels.enqueueTest(store, id)) ? DONE : null, `channel ${id}`),
  ),

  route(endpoints.listDeliveries, ({ store, query }) => listDeliveries(store, query)),

  route(endpoints.retryDelivery, async ({ store, params: { id } }) => {
    if (await deliverAgain(store, id)) return DONE;
    throw new ApiError(409, 'Only a delivery that has failed can be tried again.');
  }),
];
