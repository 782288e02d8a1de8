import { chmod, lutimes, mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { WorkTree } from '../checkout/work-tree.ts';
import {
  areRealFolders,
  copyAll,
  exists,
  filesHolding,
  foldersAbove,
  isInside,
  makeRoomFor,
  removeAll,
  statOf,
} from '../disk/files.ts';
import { randomName } from '../disk/names.ts';
import type { Overlay, Sandbox } from '../sandbox/sandbox.ts';
import type { Installation } from './installation.ts';
import { isLockFile } from '../manifests/paths.ts';

/** Large, and never removed by a build. A folder that is mounted cannot be removed, so other outputs are copied. */
const PACKAGE_FOLDERS = new Set(['node_modules', '.venv', 'venv']);
/** Written by installers, and not from the project's source. */
const INSTALLER_FILES = /(^|\/)(\.yarn|\.pnp\.[\w.]+|\.pnpm-store|[^/]+\.egg-info|_version\.py)(\/|$)/;

/** An installation as one work tree sees it. Whatever commands do to it stays in that tree's own folders. */
export class Attachment {
  readonly installation: Installation;
  readonly #tree: WorkTree;
  readonly #sandbox: Sandbox;
  readonly #layers: string;
  /** Null stands for the home folder. */
  readonly #mounted: (string | null)[] = [];
  readonly #built: string[] = [];

  private constructor(installation: Installation, tree: WorkTree, sandbox: Sandbox) {
    this.installation = installation;
    this.#tree = tree;
    this.#sandbox = sandbox;
    this.#layers = join(tree.slot.session, `layers-${randomName()}`);
  }

  static async make(
    installation: Installation,
    tree: WorkTree,
    sandbox: Sandbox,
    signal: AbortSignal,
  ): Promise<Attachment> {
    await tree.slot.pin(installation.folder);
    const attachment = new Attachment(installation, tree, sandbox);
    await attachment.#place(signal);
    return attachment;
  }

  /** Mount points are checked each time: bubblewrap would follow a link that a command had put in their way. */
  async overlays(): Promise<Overlay[]> {
    const inside = this.#sandbox.view(this.#tree.slot.folders);
    const overlays = this.#mounted.map(async (path, index) => {
      if (path !== null && !(await areRealFolders(this.#tree.root, [...foldersAbove(path), path]))) {
        if (!(await areRealFolders(this.#tree.root, foldersAbove(path)))) return [];
        await mkdir(await makeRoomFor(this.#tree.root, path));
      }
      const [upper, work] = [join(this.#layers, `${index}-upper`), join(this.#layers, `${index}-work`)];
      await Promise.all([upper, work].map((folder) => mkdir(folder, { recursive: true })));
      const lower = join(this.installation.folder, path === null ? 'home' : join('tree', path));
      return [{ lower, upper, work, at: path === null ? inside.home : join(inside.tree, path) }];
    });
    return (await Promise.all(overlays)).flat();
  }

  /** Removes what the set-up built from the base's source, so that it cannot stand in for changed source. */
  async dropBuilt({ native }: { native: boolean }): Promise<void> {
    for (const path of this.#built.filter((built) => native || !built.endsWith('.so'))) {
      if (await areRealFolders(this.#tree.root, foldersAbove(path))) await makeRoomFor(this.#tree.root, path);
    }
  }

  /** Cargo and make take a build that is newer than its source to be up to date. */
  async markNewer(paths: string[]): Promise<void> {
    const now = new Date();
    for (const path of paths) {
      if (!(await areRealFolders(this.#tree.root, foldersAbove(path)))) continue;
      if (await exists(join(this.#tree.root, path))) await lutimes(join(this.#tree.root, path), now, now);
    }
  }

  async #place(signal: AbortSignal): Promise<void> {
    const { folder, outputs } = this.installation;
    const { root, slot, local, commit } = this.#tree;
    const { canOverlay } = this.#sandbox;
    for (const path of outputs) {
      if (!(await areRealFolders(root, foldersAbove(path)))) continue;
      const isTracked = async () => [...(await local.trees.files(commit)).keys()].some((file) => isInside(file, path));
      if ((await exists(join(root, path))) && (await isTracked())) continue;

      const source = join(folder, 'tree', path);
      const isCargoTarget = basename(path) === 'target' && (await exists(join(source, 'CACHEDIR.TAG')));
      const holdsPackages = path.split('/').some((part) => PACKAGE_FOLDERS.has(part)) || isCargoTarget;
      const target = await makeRoomFor(root, path);
      if (canOverlay && holdsPackages && (await statOf(source))?.isDirectory()) this.#mounted.push(path);
      else await copyAll(source, target, signal);
      if (!holdsPackages && !isLockFile(path) && !INSTALLER_FILES.test(path)) this.#built.push(path);
    }
    if (canOverlay) this.#mounted.push(null);
    else {
      await removeAll(slot.folders.home);
      await copyAll(join(folder, 'home'), slot.folders.home, signal);
    }
    if (this.#sandbox.kind === 'none') await this.#relocate();
  }

  /** With no sandbox there is no fixed path, so those that an install recorded are changed. All have one length. */
  async #relocate(): Promise<void> {
    const { root, slot } = this.#tree;
    const { madeIn, outputs } = this.installation;
    const folders = [slot.folders.home];
    for (const path of outputs) {
      const stats = await statOf(join(root, path));
      if (stats && !stats.isSymbolicLink()) folders.push(join(root, path));
    }
    for (const file of await filesHolding([madeIn], folders)) {
      const content = await readFile(file);
      for (let at = content.indexOf(madeIn); at >= 0; at = content.indexOf(madeIn, at + 1))
        content.write(slot.folder, at);
      await chmod(file, ((await statOf(file))?.mode ?? 0) | 0o200);
      await writeFile(file, content);
    }
  }
}
