import { basename } from 'node:path';
import { SetupError } from '../setup-error.ts';
import { SUBMODULE, type Trees } from './trees.ts';

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(.*\n)*oid sha256:/;
const POINTER_BYTES = { least: 100, most: 1024 };

/** Tests over empty submodules or LFS pointers would judge a tree that no developer has. */
export async function refuseUnsupported(trees: Trees, sha: string): Promise<void> {
  const files = [...(await trees.files(sha)).values()];
  const read = async (path: string) => (await trees.read(sha, path))?.toString() ?? '';

  const submodule = files.find(({ mode }) => mode === SUBMODULE);
  if (submodule) {
    throw new SetupError(
      `The repository has a submodule (${submodule.path}), which Capstan does not support: commit its files, or fetch them in \`setup\` instead.`,
    );
  }

  const attributes = files.filter(({ path }) => basename(path) === '.gitattributes');
  const rules = await Promise.all(attributes.map(({ path }) => read(path)));
  if (!rules.some((text) => /^[^#\n]*\sfilter=lfs\b/m.test(text))) return;
  const small = files.filter(({ size }) => size >= POINTER_BYTES.least && size <= POINTER_BYTES.most);
  const contents = await Promise.all(small.map(({ path }) => read(path)));
  const pointer = small[contents.findIndex((text) => LFS_POINTER.test(text))];
  if (pointer) {
    throw new SetupError(
      `The repository keeps files in Git LFS (${pointer.path}), which Capstan does not support: use a base branch that holds them as ordinary files.`,
    );
  }
}
