import { join } from 'node:path';
import type { providerKeys } from '@capstan/store';

export interface Demo {
  repository(): Promise<string>;
  keys(): ReturnType<typeof providerKeys>;
}

/** Each worker builds the sample repository and serves the scripted model for itself, on first need. */
export function lazyDemo(home: string): Demo {
  let model: Promise<{ url: string }> | undefined;
  let sample: Promise<unknown> | undefined;
  const folder = join(home, 'demo', 'sample-shop');
  return {
    async repository() {
      await (sample ??= import('@capstan/demo').then((demo) => demo.createSampleRepository(folder)));
      return folder;
    },
    async keys() {
      const { url } = await (model ??= import('@capstan/demo').then((demo) =>
        demo.startScriptedModel({ reply: demo.demoScript }),
      ));
      return {
        anthropic: { apiKey: 'scripted-demo-key', baseURL: url },
        openai: { apiKey: undefined, baseURL: `${url}/v1` },
      };
    },
  };
}
