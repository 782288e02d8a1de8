import clsx from 'clsx';
import type { ReactNode } from 'react';
import { buttonClass } from './button';

export function FileButton(props: { accept?: string; onFiles: (files: File[]) => void; children: ReactNode }) {
  return (
    <label
      className={clsx(buttonClass('secondary'), 'relative cursor-pointer outline-accent has-focus-visible:outline-2')}
    >
      {props.children}
      <input
        type="file"
        multiple
        accept={props.accept}
        className="sr-only"
        onChange={({ target }) => {
          props.onFiles([...(target.files ?? [])]);
          // Otherwise choosing the same file again would be no change.
          target.value = '';
        }}
      />
    </label>
  );
}
