import { IMAGE_TYPES, TICKET_LIMITS } from '@capstan/api/contract/ticket-input';
import type { Ticket } from '@capstan/api/contract/tickets';
import { useState } from 'react';
import { base64Of } from '@/api/base64';
import { toast } from '@/ui/toast';

interface Image {
  name: string;
  mediaType: (typeof IMAGE_TYPES)[number];
  base64: string;
}

interface HiddenTest {
  path: string;
  content: string;
}

async function readImage(file: File): Promise<Image> {
  const mediaType = IMAGE_TYPES.find((type) => type === file.type);
  if (!mediaType) throw new Error(`${file.name} is not a PNG, JPEG, GIF or WebP image.`);
  if (file.size > TICKET_LIMITS.imageBytes)
    throw new Error(`${file.name} is over ${TICKET_LIMITS.imageBytes / 1e6} MB. Crop it or scale it down.`);
  return { name: file.name, mediaType, base64: await base64Of(file) };
}

async function readHiddenTest(file: File): Promise<HiddenTest> {
  if (file.size > TICKET_LIMITS.hiddenTestCharacters)
    throw new Error(`${file.name} is over ${TICKET_LIMITS.hiddenTestCharacters / 1000} KB. Split it.`);
  const content = await file.text();
  if (/[\0\uFFFD]/.test(content))
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8 and attach it again.`);
  return { path: `test/${file.name}`, content };
}

/** One file that cannot be read does not cost the others. */
async function readEach<Read>(files: File[], read: (file: File) => Promise<Read>): Promise<Read[]> {
  const results = await Promise.all(
    files.map((file) => read(file).catch((error: Error) => toast.error(error.message))),
  );
  return results.filter((result) => result !== undefined);
}

/** A ticket's screenshots and hidden tests: those that a draft has already, and those being added. */
export function useAttachments(saved: Ticket['attachments']) {
  const [images, setImages] = useState<Image[]>([]);
  const [hiddenTests, setHiddenTests] = useState<HiddenTest[]>([]);
  const [removed, setRemoved] = useState<string[]>([]);
  return {
    images,
    setImages,
    hiddenTests,
    setHiddenTests,
    removed,
    kept: (kind: 'image' | 'hidden_test') => saved.filter((file) => file.kind === kind && !removed.includes(file.id)),
    remove: (id: string) => setRemoved([...removed, id]),
    addImages: (files: File[]) =>
      void readEach(files, readImage).then((added) => setImages((old) => [...old, ...added])),
    addHiddenTests: (files: File[]) =>
      void readEach(files, readHiddenTest).then((added) => setHiddenTests((old) => [...old, ...added])),
  };
}

export type Attachments = ReturnType<typeof useAttachments>;
