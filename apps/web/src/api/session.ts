import { mayCall, type Endpoint } from '@capstan/api/contract/endpoint';
import type { Me } from '@capstan/api/contract/session';
import { getStatus } from '@capstan/api/contract/status';
import { createContext, use } from 'react';
import { useRead } from './client';

export const Session = createContext<Me | null>(null);

export function useMe(): Me {
  const me = use(Session);
  if (!me) throw new Error('Only the dashboard knows who is signed in');
  return me;
}

/** `can(endpoint)` says whether to offer a control. The server checks again. */
export function useCan() {
  const { roles } = useMe();
  return (endpoint: Endpoint) => mayCall(endpoint, roles);
}

/** Polled as well, since a worker that dies sends no signal. */
export const useStatus = () => useRead(['status'], getStatus, {}, { refetchInterval: 10_000 });
