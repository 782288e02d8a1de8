import { link, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { makeRoomFor, removeAll, statOf } from '../disk/files.ts';
import type { Git } from '../git/git.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { writeVisibleGit } from './history.ts';
import type { Site } from './site.ts';
import { Slot } from './slot.ts';
import { sweep } from './sweep.ts';

export interface Position {
  commit: string;
  baseCommit: string;
  signal: AbortSignal;
}

export interface NewFile {
  path: string;
  content: string | Buffer;
}

/** A commit's files in a slot. Git works on them from the mirror, so nothing in the tree can configure it. */
export class WorkTree {
  readonly site: Site;
  readonly slot: Slot;
  readonly commit: string;
  readonly root: string;
  readonly git: Git;

  private constructor(site: Site, slot: Slot, commit: string) {
    this.site = site;
    this.slot = slot;
    this.commit = commit;
    this.root = slot.folders.tree;
    this.git = site.repository.git.with({ GIT_WORK_TREE: this.root, GIT_INDEX_FILE: slot.index });
  }

  /** Takes over an idle one when it can, which rewrites only the files that differ. */
  static async reuse(site: Site, sandbox: Sandbox, position: Position): Promise<WorkTree> {
    const slot = await Slot.claimIdle(join(site.layout.checkouts, site.name));
    const reused = slot && (await new WorkTree(site, slot, position.commit).#fill(sandbox, position).catch(() => null));
    return reused ?? WorkTree.create(site, sandbox, position);
  }

  static async create(site: Site, sandbox: Sandbox, position: Position): Promise<WorkTree> {
    position.signal.throwIfAborted();
    const slot = await Slot.create(site.layout, join(site.layout.checkouts, site.name));
    return new WorkTree(site, slot, position.commit).#fill(sandbox, position);
  }

  /** A file that is replaced keeps its mode. */
  async write(files: NewFile[]): Promise<void> {
    for (const { path, content } of files) {
      const before = await statOf(join(this.root, path));
      const mode = before?.isFile() && before.mode & 0o100 ? 0o755 : 0o644;
      await writeFile(await makeRoomFor(this.root, path), content, { flag: 'wx', mode });
    }
  }

  /** The outermost paths that git does not track, ignored or not. */
  async untracked(): Promise<string[]> {
    return (await this.git.fields(['ls-files', '-z', '--others', '--directory'])).map((path) =>
      path.replace(/\/$/, ''),
    );
  }

  /** Leaves it ready for the next user or, if it cannot be cleaned, removes it. */
  async release(): Promise<void> {
    try {
      await sweep(this.root, await this.git.fields(['ls-files', '-z'], 'latin1'), this.slot.session);
      await removeAll(this.slot.session);
      // Fails if anything of this use is left.
      await mkdir(this.slot.session);
      await this.slot.markIdle();
    } catch {
      await this.discard();
    }
  }

  discard(): Promise<void> {
    return this.site.layout.discard(this.slot.folder);
  }

  async #fill(sandbox: Sandbox, position: Position): Promise<this> {
    const { slot } = this;
    const steps = [
      slot.beginSession(),
      this.git.bytes(['read-tree', '--reset', '-u', this.commit], { signal: position.signal }),
      writeVisibleGit(this.site.repository, slot, position),
    ];
    try {
      await Promise.all(steps);
      await link(slot.index, join(slot.gitFolder, 'index'));
      const dotGit = join(this.root, '.git');
      await (sandbox.kind === 'none' ? writeFile(dotGit, `gitdir: ${slot.gitFolder}\n`) : mkdir(dotGit));
      return this;
    } catch (error) {
      await Promise.allSettled(steps);
      await this.discard();
      throw error;
    }
  }
}
