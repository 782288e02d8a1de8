import { DEFAULT_SETTINGS, modelFor, resolveSettings } from '@capstan/core';
import { entriesOf } from '@capstan/lab/experiments/entries';
import type { Spec, TaskSpec } from '@capstan/lab/experiments/spec';
import { LabInputError } from '@capstan/lab/files/json-lines';
import { MBPP_PLUS } from '@capstan/lab/files/official';
import { dashboardSettings, type Store } from '@capstan/store';
import { pastGateFailures } from '@capstan/store/lab/past-failures';
import { unpricedModels } from '@capstan/store/ledger/prices';
import { readRepository } from '@capstan/store/queries/repositories';
import type { ParsedExperimentRequest as Request } from './contract/experiments.ts';
import { ApiError, found } from './errors.ts';

interface Planned {
  spec: Spec;
  scripted: boolean;
  dataset?: Uint8Array | undefined;
  samples?: Uint8Array | undefined;
}

/** Fills in a request's defaults, and refuses whatever can be seen to be wrong before a worker starts. */
export async function planExperiment(store: Store, request: Request): Promise<Planned> {
  const planned = await (request.kind === 'replay' ? planReplay(store, request) : planOnTasks(store, request));
  const { spec } = planned;
  const models = [spec.model, 'checkerModel' in spec ? spec.checkerModel : null].filter((name) => name !== null);
  const [unpriced] = await unpricedModels(store, models);
  if (!unpriced) return planned;
  throw new ApiError(
    400,
    `${unpriced} has no price. Check the name, or run \`capstan price set ${unpriced} --input USD --output USD\`.`,
  );
}

async function planReplay(store: Store, request: Extract<Request, { kind: 'replay' }>): Promise<Planned> {
  const { kind, repositoryId, limit = null, model = null } = request;
  const { name, demo } = found(await readRepository(store, repositoryId), `repository ${repositoryId}`);
  if ((await pastGateFailures(store, repositoryId, 1)).length === 0) {
    throw new ApiError(409, `No ticket on ${name} has failed its gates yet, so there is nothing to replay.`);
  }
  return { spec: { kind, repositoryId: String(repositoryId), repository: name, limit, model }, scripted: demo };
}

async function planOnTasks(store: Store, request: Exclude<Request, { kind: 'replay' }>): Promise<Planned> {
  const { scripted, split, seed, limit = null } = request;
  const chosenChecker = request.kind === 'loop' ? undefined : request.checkerModel;
  if (scripted && (request.model || chosenChecker)) {
    throw new ApiError(400, 'A scripted run uses no model. Leave out the model, or do not make it scripted.');
  }
  const settings = scripted
    ? DEFAULT_SETTINGS
    : resolveSettings(await dashboardSettings(store.db, { settings: {} })).settings;
  const [dataset, samples] = [request.dataset, request.kind === 'checker' ? request.samples : undefined].map(
    (file) => file && { name: file.name, bytes: Buffer.from(file.base64, 'base64') },
  );

  const model = request.model ?? modelFor(settings, 'coder');
  const checkerModel = chosenChecker ?? modelFor(settings, 'checker');
  const common = { dataset: dataset?.name ?? MBPP_PLUS.name, split, seed, limit, model, effort: settings.effort };
  const spec: TaskSpec =
    request.kind === 'loop'
      ? { kind: 'loop', ...common, stripValues: request.stripValues }
      : request.kind === 'checker'
        ? { kind: 'checker', ...common, checkerModel, samples: samples?.name ?? null }
        : { kind: 'composition', ...common, checkerModel };
  try {
    if (dataset) entriesOf(spec, dataset, samples ?? null);
  } catch (error) {
    throw error instanceof LabInputError ? new ApiError(400, error.message) : error;
  }
  return { spec, scripted, dataset: dataset?.bytes, samples: samples?.bytes };
}
