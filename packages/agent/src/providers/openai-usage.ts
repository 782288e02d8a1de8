import type { Usage } from '@capstan/core';

interface CacheDetails {
  cached_tokens?: number;
  cache_write_tokens?: number;
}

/** OpenAI counts cached tokens inside the input, and reasoning inside the output. */
export function usageOf(input: number, output: number, cache: CacheDetails | undefined): Usage | null {
  if (!Number.isInteger(input) || !Number.isInteger(output)) return null;
  const cacheRead = cache?.cached_tokens ?? 0;
  const cacheWrite5m = cache?.cache_write_tokens ?? 0;
  return { input: Math.max(0, input - cacheRead - cacheWrite5m), cacheRead, cacheWrite5m, cacheWrite1h: 0, output };
}
