import { urlOf } from '@capstan/api/client';
import { IMAGE_TYPES } from '@capstan/api/contract/ticket-input';
import { getImage } from '@capstan/api/contract/tickets';
import { ImagePlus, X } from 'lucide-react';
import { useState, type SyntheticEvent } from 'react';
import { IconButton } from '@/ui/button';
import { Field, Textarea } from '@/ui/field';
import { FileButton } from '@/ui/file-button';
import { Markdown } from '@/ui/markdown';
import { Segmented } from '@/ui/tabs';
import type { Attachments } from './attachments';

const MODES = [
  { value: 'write', label: 'Write' },
  { value: 'preview', label: 'Preview' },
];

export function BodyField({ initial, attachments }: { initial: string; attachments: Attachments }) {
  const [body, setBody] = useState(initial);
  const [mode, setMode] = useState('write');
  const { images, setImages, addImages } = attachments;

  function takeFiles(event: SyntheticEvent, { files, types }: DataTransfer) {
    // Text copied from an office program comes with a picture of itself. The text is what was meant.
    if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return;
    event.preventDefault();
    addImages([...files]);
  }

  return (
    <div
      className="flex flex-col gap-2"
      onPaste={(event) => takeFiles(event, event.clipboardData)}
      onDrop={(event) => takeFiles(event, event.dataTransfer)}
    >
      <Field label="Description" aside={<Segmented label="View" value={mode} options={MODES} onChange={setMode} />}>
        <Textarea
          name="body"
          hidden={mode === 'preview'}
          className="h-56"
          placeholder="What happens now, what should happen, and an example of each."
          value={body}
          onChange={({ target }) => setBody(target.value)}
        />
        {mode === 'preview' && (
          <div className="min-h-56 rounded-md border p-3">
            <Markdown>{body || '*Nothing to preview.*'}</Markdown>
          </div>
        )}
      </Field>
      <div className="flex flex-wrap gap-2 empty:hidden">
        {attachments.kept('image').map(({ id, name }) => (
          <Thumbnail
            key={id}
            name={name}
            src={urlOf(getImage, { params: { id } })}
            onRemove={() => attachments.remove(id)}
          />
        ))}
        {images.map(({ name, mediaType, base64 }, i) => (
          <Thumbnail
            key={i}
            name={name}
            src={`data:${mediaType};base64,${base64}`}
            onRemove={() => setImages(images.toSpliced(i, 1))}
          />
        ))}
      </div>
      <div className="flex items-center justify-between gap-3">
        <p className="text-xs text-muted">Markdown. Paste or drop screenshots: the models see them.</p>
        <FileButton accept={IMAGE_TYPES.join()} onFiles={addImages}>
          <ImagePlus />
          Add screenshot
        </FileButton>
      </div>
    </div>
  );
}

function Thumbnail({ name, src, onRemove }: { name: string; src: string; onRemove: () => void }) {
  return (
    <div className="flex items-start rounded-md border p-1">
      <img src={src} alt={name} className="h-16 w-24 rounded-sm object-cover" />
      <IconButton label={`Remove ${name}`} onClick={onRemove}>
        <X />
      </IconButton>
    </div>
  );
}
