import { shellWord } from '../shell-word.ts';
import nodeGuard from './no-builds/node.cjs?raw';
import pipGuard from './no-builds/pip.py?raw';

/** A package from a registry can depend on a source package, whose build would have the network and the secrets. */
export const nodeWithoutBuilds = (command: string): string =>
  `printf %s ${shellWord(nodeGuard)} > "$TMPDIR/no-builds.cjs" || exit
NODE_OPTIONS="--require \\"$TMPDIR/no-builds.cjs\\" $NODE_OPTIONS" ${command}`;

export const PIP_WITHOUT_BUILDS = `.venv/bin/python -c ${shellWord(pipGuard)}`;

/** The package that one of these stopped at, from the output of an install that failed. */
export function unbuiltIn(output: string): string | undefined {
  const [, node, python] = /^Not built: (.+)|^Collecting (\S+ ?@ ?\S+)/m.exec(output) ?? [];
  return node ?? python;
}
