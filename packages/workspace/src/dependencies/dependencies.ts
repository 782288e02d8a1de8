import type { GateFailure } from '@capstan/core';
import type { ArtefactRules } from '../checkout/artefacts.ts';
import type { CheckoutRequest } from '../checkout/checkout.ts';
import { execute, settingsEnvironment } from '../checkout/execute.ts';
import type { WorkTree } from '../checkout/work-tree.ts';
import type { Overlay, Sandbox } from '../sandbox/sandbox.ts';
import { SetupError } from '../setup-error.ts';

/** Runs the set-up in the checkout itself, without secrets. */
export class Dependencies {
  readonly artefactRules: ArtefactRules;
  readonly #install: (signal: AbortSignal) => Promise<void>;
  #installed = false;

  constructor(tree: WorkTree, sandbox: Sandbox, { settings }: CheckoutRequest) {
    this.artefactRules = { report: settings.report, outputs: [] };
    this.#install = async (signal) => {
      if (!settings.setup) return;
      const env = settingsEnvironment(settings);
      const job = { command: settings.setup, env, network: { certificates: [] }, timeoutMs: 1_800_000, signal };
      const { exitCode, output } = await execute(sandbox, tree, job);
      if (exitCode !== 0) throw new SetupError('The set-up command failed: mend it, then retry.', output);
    };
  }

  async install(signal: AbortSignal): Promise<GateFailure | null> {
    if (!this.#installed) await this.#install(signal);
    this.#installed = true;
    return null;
  }

  sync(signal: AbortSignal): Promise<GateFailure | null> {
    return this.install(signal);
  }

  invalidate(): void {}

  async overlays(): Promise<Overlay[]> {
    return [];
  }
}
