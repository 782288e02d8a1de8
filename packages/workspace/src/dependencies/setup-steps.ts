import { isManifest } from '../manifests/paths.ts';

/** One simple command of a shell line. Separators inside quotes belong to it. */
const STEP = /(?:'[^']*'|"(?:\\.|[^"\\])*"|[<>]&|[^'"&;|()\n])+/g;
const PREFIX = /^(\w+=\S* +)*(corepack +(?=pnpm|yarn))?(\S*\/)?/;
const PIP = /^(uv pip|pip[\d.]*|python[\d.]* -m pip) (install|sync)\b/;
const PYTHON_INSTALLER = new RegExp(`${PIP.source}|^(uv sync|poetry install)\\b`);
const NATIVE_SOURCE = /\.(c|cc|cpp|h|hpp|pyx|pxd|rs|f90)$/;

/** Steps that only steer the shell. */
const STEERING = /^((cd|export|set|source|\.|echo|true)( |$)|\w+=\S*$|$)/;
/** Steps whose result does not depend on the project's source. */
const FETCHING =
  /^(python[\d.]* -m venv|virtualenv|uv venv|cargo fetch|go (mod download|vet|build (std|testing))|corepack|(npx )?playwright install|rm (-f )?\S*lock\S*$)/;

/** The project's own scripts that `npm ci` runs. Running it again would take as long as the first time. */
const NPM_SCRIPTS = `(grep -q '"workspaces"' package.json && all='--workspaces --include-workspace-root'
for script in preinstall install postinstall prepare; do npm run $script --if-present $all || exit; done)`;

const bare = (step: string) => step.trim().replace(PREFIX, '');

/** `pip install .` copies the source, and tests would go on importing that copy after the source had changed. */
export const withEditableInstalls = (setup: string): string =>
  setup.replaceAll(STEP, (step) =>
    PIP.test(bare(step))
      ? step.replaceAll(
          /(?<! -[a-z]| --(?:editable|find-links|target|prefix)) (?=["']?\.\/?(\[[^\]]*\])?["']?(\s|$))/g,
          ' -e ',
        )
      : step,
  );

export interface Rebuild {
  command: string;
  /** Compiled Python extensions are made again too. */
  native: boolean;
}

/**
 * The set-up without its downloads, to be run again after a change to files that it read.
 * Null when it only installs packages, so that nothing it made can be out of date.
 */
export function rebuildFor(setup: string, noticed: string[]): Rebuild | null {
  const native = noticed.some((path) => NATIVE_SOURCE.test(path));
  const source = noticed.some((path) => !isManifest(path));
  let builds = false;
  const command = withEditableInstalls(setup).replaceAll(STEP, (step) => {
    const name = bare(step);
    if (STEERING.test(step.trim())) return step;
    if (FETCHING.test(name)) return ' true ';
    if (PYTHON_INSTALLER.test(name)) {
      builds ||= native;
      return native ? ` PIP_NO_BUILD_ISOLATION=0 ${step} ${name.startsWith('uv ') ? '--reinstall ' : ''}` : ' true ';
    }
    if (/^npm (ci|install|i)\b/.test(name)) {
      if (name.includes('--ignore-scripts')) return ' true ';
      builds ||= source;
      return ` ${NPM_SCRIPTS} `;
    }
    if (/^(pnpm (install|i)\b|yarn( install\b| -|$))/.test(name)) {
      builds ||= source;
      // Both copy `file:` packages, and skip that and the project's scripts when their records say all is done.
      return ` { rm -f node_modules/.yarn-integrity node_modules/.pnpm-workspace-state*; ${step}; } `;
    }
    builds = true;
    // Maven compiles again when it tests, so it is enough that its old classes are gone.
    return /^mvnw? /.test(name) && !/\b(package|verify|install)\b/.test(name) ? ' true ' : step;
  });
  return builds && noticed.length > 0 ? { command, native } : null;
}
