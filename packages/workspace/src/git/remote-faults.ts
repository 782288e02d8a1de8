import type { ProgramResult } from '../program.ts';
import { redactForms } from '../secret-forms.ts';
import { SetupError } from '../setup-error.ts';
import type { Address } from './address.ts';
import type { Credentials } from './credentials.ts';
import { DISK_FULL } from './git.ts';

/** The remote gave no answer, or a broken one. Trying again later may work, with nothing changed. */
export class UnreachableError extends SetupError {}

const OUTAGE =
  /error: (429|5\d\d)|HTTP (429|5\d\d)|Could not resolve host|Failed to connect|Couldn't connect|Connection (refused|reset|closed)|timed out|too slow|unreachable|Empty reply|early EOF|unexpected disconnect|non-properly terminated/i;

const CAUSES: [RegExp, (location: string) => string][] = [
  [DISK_FULL.sign, () => DISK_FULL.sentence],
  [
    /dubious ownership/,
    (at) => `${at} belongs to another user: run Capstan as its owner, or add it to git's safe.directory.`,
  ],
  [
    /Host key verification failed/,
    (at) => `The SSH host key of ${at} is unknown or has changed: check it and add it to known_hosts.`,
  ],
  [
    /Authentication failed|could not read (Username|Password)|Permission denied \(|Permission to .* denied|error: 40[13]/,
    (at) =>
      `${at} refused the credentials: store a token or SSH key that has access, or mend the worker's git credentials.`,
  ],
  [
    /not appear to be a git repository|not a git repository|repository .*not found/i,
    (at) => `There is no git repository at ${at}: check the address and, if it is private, the credentials.`,
  ],
  [
    /branch is currently checked out/,
    (at) => `The ticket's branch is checked out in ${at}: switch to another branch there, then retry.`,
  ],
  [
    /refusing to allow .* to create or update workflow/,
    (at) => `${at} rejected a change to a workflow: grant Workflows: write, or the workflow scope, then retry.`,
  ],
  [
    /'refs\/heads\/capstan' exists/,
    (at) => `${at} has a branch called capstan, so git allows no capstan/* branch: rename it, then retry.`,
  ],
  [/remote rejected/, (at) => `${at} rejected the push: allow Capstan to push capstan/* branches, then retry.`],
];

/** Names the cause and the remedy, above what git printed less any secret. */
export function explainFault(result: ProgramResult, address: Address, credentials?: Credentials): SetupError {
  const secrets = Object.values(credentials ?? {});
  if (address.kind === 'http') secrets.push(address.password, address.username.length > 16 ? address.username : '');
  const forms = secrets.map((secret) => secret.trim()).filter(Boolean);
  const printed = redactForms(result.stderr + result.stdout.toString(), forms).replaceAll(/\/\/[^/\s@]+@/g, '//');
  const details = printed.slice(0, 2000);
  const cause = CAUSES.find(([pattern]) => pattern.test(printed))?.[1](address.location);
  if (cause) return new SetupError(cause, details);

  const sentence = `Git could not reach ${address.location}: check the address and the worker's network, then retry.`;
  const passing = result.exitCode === null || OUTAGE.test(printed);
  return passing ? new UnreachableError(sentence, details) : new SetupError(sentence, details);
}
