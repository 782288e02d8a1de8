import { urlOf } from '@capstan/api/client';
import { live, type LiveMessage } from '@capstan/api/contract/status';
import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { createRefresher } from './refresh';

const RETRY_MS = 1500;
/** Two of the server's pings and a margin. A link can die without closing. */
const SILENCE_MS = 35_000;

/** Keeps every query up to date, and says whether the stream that does so is lost. */
export function useLive(): { lost: boolean } {
  const client = useQueryClient();
  const [lost, setLost] = useState(false);

  useEffect(() => {
    const refresh = createRefresher(client);
    let source: EventSource | undefined;
    let timer: number | undefined;

    function reconnectIn(ms: number) {
      clearTimeout(timer);
      timer = window.setTimeout(connect, ms);
    }
    function disconnect() {
      clearTimeout(timer);
      source?.close();
    }
    function connect() {
      disconnect();
      // A browser has six connections to a host for all its tabs, so a hidden tab gives its own up.
      if (document.hidden) return;
      source = new EventSource(urlOf(live));
      reconnectIn(SILENCE_MS);
      source.addEventListener('ping', () => reconnectIn(SILENCE_MS));
      source.addEventListener('message', ({ data }: MessageEvent<string>) => {
        const message: LiveMessage = JSON.parse(data);
        setLost(false);
        reconnectIn(SILENCE_MS);
        refresh(message.kind === 'resync' ? 'everything' : message.changes);
      });
      // EventSource gives up for good after an error status, such as a proxy's 502 during a restart.
      source.addEventListener('error', () => {
        disconnect();
        setLost(true);
        reconnectIn(RETRY_MS);
      });
    }

    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      disconnect();
    };
  }, [client]);

  return { lost };
}
