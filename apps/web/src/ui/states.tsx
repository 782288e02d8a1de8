import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, CircleDashed, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';

export function Empty(props: { title: string; icon?: LucideIcon; action?: ReactNode; children?: ReactNode }) {
  const Icon = props.icon ?? CircleDashed;
  return (
    <div className="m-auto flex max-w-sm flex-col items-center gap-1 px-4 py-10 text-center">
      <span className="mb-2 rounded-lg border bg-subtle p-2.5 text-muted">
        <Icon className="size-4.5" />
      </span>
      <p className="font-medium">{props.title}</p>
      {props.children && <p className="text-muted wrap-anywhere">{props.children}</p>}
      {props.action && <div className="mt-3 flex gap-2">{props.action}</div>}
    </div>
  );
}

export function Loading() {
  return (
    <div role="status" aria-label="Loading" className="flex w-full animate-pulse flex-col gap-4 p-4">
      {['w-2/5', 'w-4/5', 'w-3/5'].map((width) => (
        <span key={width} className={`h-3 rounded-sm bg-selected ${width}`} />
      ))}
    </div>
  );
}

export function Failed({ error, retry }: { error: Error; retry: () => unknown }) {
  return (
    <div role="alert" className="m-auto">
      <Empty
        icon={CircleAlert}
        title="This could not be loaded"
        action={<Button onClick={() => retry()}>Try again</Button>}
      >
        {error.message}
      </Empty>
    </div>
  );
}

/** A query's loading and error states. Data already on screen stays there when a later fetch fails. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failed error={query.error} retry={query.refetch} /> : <Loading />;
}
