import { join } from 'node:path';
import type { NextConfig } from 'next';

export default {
  output: 'standalone',
  outputFileTracingRoot: join(import.meta.dirname, '../..'),
  // No image is optimised, so the server need not carry a native image library.
  images: { unoptimized: true },
  outputFileTracingExcludes: { '**': ['../../node_modules/{sharp,@img}/**'] },
  // `npm test` checks the types.
  typescript: { ignoreBuildErrors: true },
  poweredByHeader: false,
  agentRules: false,
  // A page holds no data until it asks the API, so its shell never goes stale.
  experimental: { staleTimes: { dynamic: 3600, static: 3600 } },
  headers: () => [
    {
      source: '/:path*',
      headers: [
        { key: 'X-Content-Type-Options', value: 'nosniff' },
        { key: 'Referrer-Policy', value: 'same-origin' },
      ],
    },
  ],
} satisfies NextConfig;
