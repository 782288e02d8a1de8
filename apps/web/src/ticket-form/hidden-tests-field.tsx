import { EyeOff, X } from 'lucide-react';
import { IconButton } from '@/ui/button';
import { Input } from '@/ui/field';
import { FileButton } from '@/ui/file-button';
import type { Attachments } from './attachments';

export function HiddenTestsField({ attachments }: { attachments: Attachments }) {
  const { hiddenTests, setHiddenTests } = attachments;
  return (
    <div className="flex flex-col gap-2">
      <div className="flex items-center justify-between gap-3">
        <div>
          <p className="font-medium">Hidden tests</p>
          <p className="text-xs text-muted">
            No model ever sees them. They run last, each at the path that you give it.
          </p>
        </div>
        <FileButton onFiles={attachments.addHiddenTests}>
          <EyeOff />
          Add test file
        </FileButton>
      </div>
      {attachments.kept('hidden_test').map(({ id, name }) => (
        <PathRow key={id} path={name} onRemove={() => attachments.remove(id)} />
      ))}
      {hiddenTests.map((test, i) => (
        <PathRow
          key={i}
          path={test.path}
          onChange={(path) => setHiddenTests(hiddenTests.with(i, { ...test, path }))}
          onRemove={() => setHiddenTests(hiddenTests.toSpliced(i, 1))}
        />
      ))}
    </div>
  );
}

function PathRow({
  path,
  onChange,
  onRemove,
}: {
  path: string;
  onChange?: (path: string) => void;
  onRemove: () => void;
}) {
  return (
    <div className="flex items-center gap-1">
      <Input
        aria-label="Path in the repository"
        className="flex-1 font-mono text-xs"
        required
        disabled={!onChange}
        value={path}
        onChange={({ target }) => onChange?.(target.value)}
      />
      <IconButton label={`Remove ${path}`} onClick={onRemove}>
        <X />
      </IconButton>
    </div>
  );
}
