import { Activity, CircleDollarSign, FlaskConical, Inbox, ListChecks, Settings } from 'lucide-react';

/** `g`, then `key`, goes there. */
export const PLACES = [
  { title: 'Queue', href: '/', icon: ListChecks, key: 'q' },
  { title: 'Inbox', href: '/inbox', icon: Inbox, key: 'i' },
  { title: 'Spend', href: '/spend', icon: CircleDollarSign, key: 's' },
  { title: 'Health', href: '/health', icon: Activity, key: 'h' },
  { title: 'Lab', href: '/lab', icon: FlaskConical, key: 'l' },
  { title: 'Settings', href: '/settings', icon: Settings, key: ',' },
];
