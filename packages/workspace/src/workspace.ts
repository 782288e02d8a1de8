import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Site } from './checkout/site.ts';
import { Layout } from './disk/layout.ts';
import { digest } from './disk/owner.ts';
import { reclaim, type Reclaimed } from './disk/reclaim.ts';
import { BareRepository } from './git/bare-repository.ts';
import { rememberCommitFacts } from './git/commit-facts.ts';
import { Mirror, type MirrorSource } from './git/mirror.ts';
import { Trees } from './git/trees.ts';
import { openBubblewrap } from './sandbox/bubblewrap.ts';
import type { Sandbox, SandboxKind } from './sandbox/sandbox.ts';
import { openUnconfined } from './sandbox/unconfined.ts';
import { SetupError } from './setup-error.ts';

export interface WorkspaceOptions {
  /** Capstan's home. Several workers may share one. */
  home: string;
  sandbox: SandboxKind;
  diskLimitBytes?: number;
  /** How many test runs may go on at once. */
  testSlots?: number;
}

export interface Workspace {
  /** Cheap: nothing is read or fetched until it is asked for. */
  mirror(source: MirrorSource): Mirror;
  testSlot<T>(run: () => Promise<T>): Promise<T>;
  reclaim(): Promise<Reclaimed>;
}

const REMEMBERED_REPOSITORIES = 16;

export function openWorkspace(options: WorkspaceOptions): Workspace {
  const { home, diskLimitBytes = 20 * 2 ** 30, testSlots = availableParallelism() } = options;
  const layout = new Layout(home);
  const recent = new Map<string, Pick<Site, 'repository' | 'trees' | 'facts'>>();
  const testSlot = pLimit(testSlots);
  let unconfined: Sandbox | undefined;
  let confined: Promise<Sandbox> | undefined;

  async function sandboxFor({ demo }: MirrorSource): Promise<Sandbox> {
    if (options.sandbox === 'none') return (unconfined ??= openUnconfined());
    try {
      return await (confined ??= layout.withTemporary((folder) => openBubblewrap([home], folder)));
    } catch (error) {
      // Forgotten, so that a retry works once bubblewrap has been installed.
      confined = undefined;
      if (demo && error instanceof SetupError) return (unconfined ??= openUnconfined());
      throw error;
    }
  }

  function objectsOf(name: string) {
    const repository = new BareRepository(layout, name);
    const objects = recent.get(name) ?? {
      repository,
      trees: new Trees(repository.git),
      facts: rememberCommitFacts(repository),
    };
    recent.delete(name);
    recent.set(name, objects);
    for (const oldest of [...recent.keys()].slice(0, -REMEMBERED_REPOSITORIES)) recent.delete(oldest);
    return objects;
  }

  return {
    mirror(source) {
      // Ids start again in a new database, so the address is part of the name.
      const name = digest([String(source.id), source.address]).slice(0, 12);
      return new Mirror(source, { name, layout, ...objectsOf(name), sandbox: () => sandboxFor(source) });
    },
    testSlot: (run) => testSlot(run),
    async reclaim() {
      for (const { repository } of recent.values()) await repository.compact();
      return reclaim(layout, diskLimitBytes);
    },
  };
}
