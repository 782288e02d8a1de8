import type { Route } from '../route.ts';
import { budgetRoutes } from './budgets.ts';
import { experimentRoutes } from './experiments.ts';
import { forgeRoutes } from './forge.ts';
import { importRoutes } from './imports.ts';
import { inboxRoutes } from './inbox.ts';
import { loopHealthRoutes } from './loop-health.ts';
import { notificationRoutes } from './notifications.ts';
import { peopleRoutes } from './people.ts';
import { priceRoutes } from './prices.ts';
import { providerRoutes } from './providers.ts';
import { repositoryRoutes } from './repositories.ts';
import { sessionRoutes } from './session.ts';
import { settingsRoutes } from './settings.ts';
import { spendRoutes } from './spend.ts';
import { statusRoutes } from './status.ts';
import { ticketRoutes } from './tickets.ts';
import { timelineRoutes } from './timeline.ts';
import { waitsForRoutes } from './waits-for.ts';

export const ROUTES: Route[] = [
  ...statusRoutes,
  ...sessionRoutes,
  ...peopleRoutes,
  ...settingsRoutes,
  ...providerRoutes,
  ...repositoryRoutes,
  ...ticketRoutes,
  ...timelineRoutes,
  ...inboxRoutes,
  ...waitsForRoutes,
  ...importRoutes,
  ...forgeRoutes,
  ...notificationRoutes,
  ...spendRoutes,
  ...budgetRoutes,
  ...priceRoutes,
  ...experimentRoutes,
  ...loopHealthRoutes,
];
