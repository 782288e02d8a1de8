import NextLink from 'next/link';
import type { ComponentProps } from 'react';

/** Not prefetched: a page's shell is small, and a dozen requests for others would hold up this page's data. */
export function Link(props: ComponentProps<typeof NextLink>) {
  return <NextLink prefetch={false} {...props} />;
}
