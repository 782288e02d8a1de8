import { buildPrompt, providerFor, providerNameOf, runTurn, type Image } from '@capstan/agent';
import { lensOf, modelFor, phaseOf, roundOf, type Meter, type Role, type Step, type Submission } from '@capstan/core';
import { loadAttachments } from '@capstan/store';
import { workerMeter } from '../meter.ts';
import { restoreCommits } from './commits.ts';
import { baseOf, type Failed, type StepContext } from './context.ts';
import { transcriptOf } from './transcript.ts';
import { withWorkbench, type Workbench } from './workbench.ts';

/** A test run this long, between two turns, is likely to outlast the five-minute prompt cache. */
const SLOW_SUITE_MS = 180_000;

type Turn<R extends Role> = { submission: Submission<R>; unseen: string[] } | Failed;

/** A turn that leaves nothing behind but its submission. */
export async function takeTurn<R extends Role>(
  context: StepContext,
  step: Step,
  role: R,
  commit: string,
): Promise<Turn<R>> {
  await restoreCommits(context, commit);
  return withWorkbench(context, commit, (workbench) => runRole(context, step, role, workbench));
}

export async function runRole<R extends Role>(
  context: StepContext,
  step: Step,
  role: R,
  workbench: Workbench,
  vet?: (submission: Submission<R>) => Promise<string | null>,
): Promise<Turn<R>> {
  const { ticket, queue, log, keys, redact, signal } = context;
  const { settings } = context.state;
  const model = modelFor(settings, role);
  const provider = providerFor(model, keys);
  if ('missing' in provider) return missingKey(model, provider.missing);

  const transcript = transcriptOf(context);
  let woken: Promise<void> | undefined;
  const wakeFollowers = () =>
    (woken ??= queue.wakeFollowers(ticket.id).catch((err: unknown) => log.warn({ err }, 'followers not woken')));
  try {
    const outcome = await runTurn({
      ticket: String(ticket.id),
      role,
      round: roundOf(step),
      lens: lensOf(step),
      model,
      effort: settings.effort,
      caps: settings.caps,
      cacheLifetime: baseOf(context).durationMs > SLOW_SUITE_MS ? '1h' : '5m',
      prompt: await promptFor(context, step, workbench.commit),
      provider,
      meter: meterOf(context, step, role),
      workbench,
      record: transcript.record,
      onReplyBegun: () => void wakeFollowers(),
      redact,
      vet,
      signal,
    });
    return outcome.kind === 'submitted' ? outcome : { failure: outcome.failure };
  } finally {
    await Promise.all([wakeFollowers(), transcript.flush()]);
  }
}

export const missingKey = (model: string, detail: string): Failed => ({
  failure: { kind: 'provider', detail, shared: `${providerNameOf(model)}/key` },
});

async function promptFor(context: StepContext, step: Step, commit: string) {
  const { store, mirror, ticket, state } = context;
  const base = baseOf(context).commit;
  const [attached, diff] = await Promise.all([
    loadAttachments(store, ticket.id, 'image'),
    commit === base ? null : mirror.diff(base, commit),
  ]);
  const images = attached.map(({ mediaType, content }) => ({
    mediaType: mediaType as Image['mediaType'],
    base64: content.toString('base64'),
  }));
  const repository = {
    listFiles: () => mirror.listFiles(base),
    readFile: (path: string) => mirror.readFile(base, path),
  };
  return buildPrompt({ step, state, ticket: { title: ticket.title, body: ticket.body, images }, repository, diff });
}

function meterOf({ store, lease, ticket, account }: StepContext, step: Step, role: Role): Meter {
  const call = { role, phase: phaseOf(step), round: roundOf(step), lens: lensOf(step) };
  const owner = { ticketId: ticket.id };
  return workerMeter(store, { stepId: lease.stepId, lease: lease.lease, owner, ...call, ...account });
}
