import type { Route } from '../route.ts';
import { budgetRoutes } from './budgets.ts';
import { inboxRoutes } from './inbox.ts';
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
  ...spendRoutes,
  ...budgetRoutes,
  ...priceRoutes,
];
