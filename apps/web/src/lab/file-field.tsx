import { FILE_BYTES } from '@capstan/lab/files/limits';
import { base64Of } from '@/api/base64';
import { Button } from '@/ui/button';
import { FileButton } from '@/ui/file-button';
import { toast } from '@/ui/toast';

export interface Upload {
  name: string;
  base64: string;
}

interface Props {
  label: string;
  /** What is used when no file is chosen. */
  otherwise: string;
  file: Upload | undefined;
  onChange: (file: Upload | undefined) => void;
}

export function FileField({ label, otherwise, file, onChange }: Props) {
  function read([chosen]: File[]): void {
    if (!chosen) return;
    if (chosen.size > FILE_BYTES)
      return toast.error(`${chosen.name} is over ${FILE_BYTES / 2 ** 20} MiB. Gzip or split it.`);
    base64Of(chosen).then(
      (base64) => onChange({ name: chosen.name, base64 }),
      (error: Error) => toast.error(error.message),
    );
  }

  return (
    <div role="group" aria-label={label} className="flex items-center gap-2">
      <div className="min-w-0 flex-1">
        <p className="font-medium">{label}</p>
        <p className="text-muted wrap-anywhere">{file?.name ?? otherwise}</p>
      </div>
      {file && (
        <Button variant="ghost" onClick={() => onChange(undefined)}>
          Remove
        </Button>
      )}
      <FileButton onFiles={read}>Choose a file</FileButton>
    </div>
  );
}
