import { readFileSync } from 'node:fs';

/** Gives `import text from './file?raw'` the meaning that it has under Vitest. */
export const rawText = {
  name: 'raw-text',
  load: {
    filter: { id: /\?raw$/ },
    handler: (id) => ({ code: readFileSync(id.replace(/\?raw$/, ''), 'utf8'), moduleType: 'text' }),
  },
};
