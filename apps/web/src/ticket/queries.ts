import { getRound, listSteps, listTranscript, type Round, type TranscriptLine } from '@capstan/api/contract/timeline';
import { useQuery } from '@tanstack/react-query';
import { api, useRead } from '@/api/client';
import { useEvery } from '@/api/pages';

export const useSteps = (id: string) =>
  useEvery(['ticket', id], 'steps', (query) => api(listSteps, { params: { id }, query }));

export const useRound = (id: string, round: Round | undefined) =>
  useRead(
    ['ticket', id],
    getRound,
    { params: { id, subject: round?.subject ?? 'plan', number: round?.number ?? 0 } },
    { enabled: !!round },
  );

interface Transcript {
  lines: TranscriptLine[];
  more: boolean;
}

/** A transcript only grows, so each fetch asks for what follows the last line that it has. */
export const useTranscript = (id: string) =>
  useQuery({
    queryKey: ['step', id, 'transcript'],
    staleTime: 0,
    structuralSharing: false,
    queryFn: async ({ client, queryKey }): Promise<Transcript> => {
      const known = client.getQueryData<Transcript>(queryKey)?.lines ?? [];
      const { items, next } = await api(listTranscript, {
        params: { id },
        query: { cursor: known.at(-1)?.id, limit: 100 },
      });
      return { lines: [...known, ...items], more: next !== null };
    },
  });
