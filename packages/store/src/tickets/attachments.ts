import type { Db, Store } from '../store.ts';

export interface NewAttachment {
  kind: 'image' | 'hidden_test';
  name: string;
  mediaType: string;
  content: Uint8Array;
}

export async function addAttachments(tx: Db, ticketId: number, files: NewAttachment[] = []): Promise<void> {
  if (files.length === 0) return;
  const data = files.map((file) => ({ ...file, ticketId, content: new Uint8Array(file.content) }));
  await tx.attachment.createMany({ data });
}

export async function loadAttachments(store: Store, ticketId: number, kind: NewAttachment['kind']) {
  const rows = await store.db.attachment.findMany({ where: { ticketId, kind }, orderBy: { id: 'asc' } });
  return rows.map(({ name, mediaType, content }) => ({ name, mediaType, content: Buffer.from(content) }));
}
