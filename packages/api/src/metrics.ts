type Labels = Record<string, string | number>;

export interface Metric {
  name: string;
  type: 'counter' | 'gauge';
  help: string;
  samples: [Labels, number][];
}

/** Prometheus's text format. No label holds anything that a user wrote. */
export function exposition(metrics: Metric[]): string {
  const lines = metrics.flatMap(({ name, type, help, samples }) => [
    `# HELP ${name} ${help}`,
    `# TYPE ${name} ${type}`,
    ...samples.map(([labels, value]) => {
      const pairs = Object.entries(labels).map(([label, text]) => `${label}="${text}"`);
      return `${name}${pairs.length > 0 ? `{${pairs.join(',')}}` : ''} ${value}`;
    }),
  ]);
  return `${lines.join('\n')}\n`;
}

export function createRequestMetrics() {
  const series = new Map<string, { labels: Labels; requests: number; seconds: number }>();
  return {
    count(labels: Labels, ms: number): void {
      const key = Object.values(labels).join(' ');
      const { requests = 0, seconds = 0 } = series.get(key) ?? {};
      series.set(key, { labels, requests: requests + 1, seconds: seconds + ms / 1000 });
    },
    read: (): Metric[] => [
      {
        name: 'capstan_http_requests_total',
        type: 'counter',
        help: 'Requests that this server has answered.',
        samples: [...series.values()].map(({ labels, requests }) => [labels, requests]),
      },
      {
        name: 'capstan_http_request_seconds_total',
        type: 'counter',
        help: 'Time spent answering them.',
        samples: [...series.values()].map(({ labels, seconds }) => [labels, seconds]),
      },
    ],
  };
}

export type RequestMetrics = ReturnType<typeof createRequestMetrics>;
