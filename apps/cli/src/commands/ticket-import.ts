import { plural } from '@capstan/core/plural';
import { IMPORT_BYTES, importTickets, type Import } from '@capstan/api/contract/imports';
import type { Command } from 'commander';
import { readBytes } from '../client/files.ts';
import { addressOf, repositoryAt } from '../client/repository.ts';
import { withApi } from '../client/with-api.ts';
import { paragraphs, table } from '../client/text.ts';
import { print } from '../output.ts';

export function register(ticket: Command): void {
  ticket
    .command('import')
    .description("add drafts from a tracker's export or a spreadsheet")
    .argument('<file>', 'CSV, xlsx or JSON, or - for standard input')
    .requiredOption('--repo <path-or-url>', 'the repository')
    .option('--dry-run', 'show what would be imported, and import nothing')
    .action(async (file: string, { repo, dryRun = false }: { repo: string; dryRun?: boolean }, command: Command) => {
      const address = addressOf(repo);
      const base64 = (await readBytes(file, IMPORT_BYTES)).toString('base64');
      const result = await withApi(async (api) => {
        const { id } = await repositoryAt(api, address);
        return api(importTickets, { body: { repositoryId: id, base64, dryRun } });
      });
      print(command, result, () => importText(result, dryRun));
    });
}

function importText({ tickets, skipped }: Import, dryRun: boolean): string {
  const drafts = plural(tickets.length, 'draft');
  const rows = tickets.map(({ id, row, key, title }) => [id ?? String(row), key, title]);
  return paragraphs(
    rows.length > 0 && table([[dryRun ? 'ROW' : 'ID', 'KEY', 'TITLE'], ...rows]),
    skipped.length > 0 &&
      table([['ROW', 'SKIPPED BECAUSE'], ...skipped.map(({ row, reason }) => [String(row), reason])]),
    dryRun ? `Would import ${drafts} and skip ${skipped.length}.` : `Imported ${drafts} and skipped ${skipped.length}.`,
    !dryRun && tickets.length > 0 && 'Start one with `capstan ticket queue ID`.',
  );
}
