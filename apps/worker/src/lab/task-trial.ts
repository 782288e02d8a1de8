import { askOnce, providerFor, type Endpoints } from '@capstan/agent';
import type { Role } from '@capstan/core';
import { apparatusFor, type Apparatus, type Ask } from '@capstan/lab/experiments/apparatus';
import { checkerTrial } from '@capstan/lab/experiments/checker';
import { compositionTrial } from '@capstan/lab/experiments/composition';
import type { Entry } from '@capstan/lab/experiments/entries';
import { loopTrial } from '@capstan/lab/experiments/loop';
import { SYSTEM } from '@capstan/lab/experiments/questions';
import type { Result } from '@capstan/lab/experiments/results';
import { scriptFor } from '@capstan/lab/experiments/scripted';
import type { Stage, TaskSpec } from '@capstan/lab/experiments/spec';
import { providerKeys } from '@capstan/store';
import { loadTrialInput } from '@capstan/store/lab/work';
import { SetupError } from '@capstan/workspace';
import { redactor } from '@capstan/workspace/gates/index';
import { workerMeter } from '../meter.ts';
import { Halted, paidOnce, type TrialContext } from './context.ts';
import { graderOf } from './grader.ts';

const CHECKING_ROLES: Partial<Record<Stage, Role>> = { review: 'code-reviewer', checker_tests: 'checker' };

export async function taskTrial(context: TrialContext, spec: TaskSpec): Promise<Result> {
  const { task, code } = (await loadTrialInput(context.store, context.trial)) as Entry;
  const apparatus = await apparatusFor(await graderOf(context), task);
  return withEndpoints(context, apparatus, (endpoints): Promise<Result> => {
    const ask = askerFor(context, spec, endpoints);
    if (spec.kind === 'loop') return loopTrial(apparatus, ask, spec.stripValues);
    return spec.kind === 'checker' ? checkerTrial(apparatus, ask, code) : compositionTrial(apparatus, ask);
  });
}

/** A scripted run never sees a real key. Its script is served on loopback, behind the real SDK and ledger. */
async function withEndpoints<T>(context: TrialContext, apparatus: Apparatus, use: (keys: Endpoints) => Promise<T>) {
  const { store, config, experiment, trial } = context;
  if (!experiment.scripted) return use(await providerKeys(store, config.env));
  const script = scriptFor(apparatus, trial.trialNumber - 1);
  const { startScriptedModel } = await import('@capstan/demo');
  const model = await startScriptedModel({ reply: (call) => ({ text: script(call) }) });
  try {
    return await use({ anthropic: { apiKey: 'scripted-lab-key', baseURL: model.url } });
  } finally {
    await model.close();
  }
}

function askerFor(context: TrialContext, spec: TaskSpec, endpoints: Endpoints): Ask {
  const { store, lease, trial, signal } = context;
  const { experimentId } = trial;
  const redact = redactor(Object.values(endpoints).flatMap(({ apiKey }) => apiKey ?? []));
  return (question) =>
    paidOnce(context, question, async () => {
      const { stage, round, text } = question;
      const role = CHECKING_ROLES[stage] ?? 'coder';
      const model = role !== 'coder' && spec.kind !== 'loop' ? spec.checkerModel : spec.model;
      const provider = providerFor(model, endpoints);
      if ('missing' in provider) throw new SetupError(provider.missing);

      const call = { role, round, lens: stage };
      const caller = { stepId: lease.stepId, lease: lease.lease, owner: { experimentId }, phase: stage, ...call };
      const answer = await askOnce({
        ...call,
        ticket: `experiment-${experimentId}`,
        model,
        effort: spec.effort,
        provider,
        meter: workerMeter(store, caller),
        redact,
        signal,
        system: SYSTEM,
        text,
      });
      if (answer.kind === 'failed') throw new Halted(answer.failure);
      return answer.text;
    });
}
