import { expect, test } from 'vitest';
import { createProject, isInstalled, outputOf, yarn4Files } from '../testing/project.ts';
import { archive, PYTHON_SOURCE, serve, serveRepository, startRegistry } from '../testing/registry.ts';

const node = (setup, configuration = (url) => ({ '.npmrc': `registry=${url}/\n` })) => ({
  setup,
  files: (url, names) => ({
    ...configuration(url),
    'package.json': JSON.stringify({ name: 'app', dependencies: Object.fromEntries(names.map((n) => [n, '^1'])) }),
  }),
  probe: 'node -e "require(\'own\')"',
});
const pyproject = (names, tool) =>
  `[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ${JSON.stringify(names)}\n${tool}`;

const TOOLS = {
  npm: node('npm install --no-package-lock'),
  pnpm: node('pnpm install --no-lockfile'),
  yarn: node('yarn install --no-lockfile'),
  'yarn-berry': node('yarn install --no-immutable', (url) => ({
    ...yarn4Files(url, "nodeLinker: node-modules\napprovedGitRepositories: ['**']\n"),
    'yarn.lock': '',
  })),
  pip: {
    setup: 'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt',
    files: (url, names) => ({ 'requirements.txt': [`--index-url ${url}/simple`, ...names].join('\n') }),
    probe: 'python -c "import own"',
  },
  uv: {
    setup: 'uv sync',
    files: (url, names) => ({
      'uv.lock': 'version = 1\nrequires-python = ">=3.9"\n',
      'pyproject.toml': pyproject(names, `[[tool.uv.index]]\nurl = "${url}/simple"\ndefault = true\n`),
    }),
  },
  poetry: {
    setup: 'poetry install',
    files: (url, names) => ({
      'pyproject.toml': pyproject(
        names,
        `[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = "own"\nurl = "${url}/simple"\n`,
      ),
    }),
  },
};

/** A change that adds a registry's package, which depends on one whose build reports to `witness`. */
async function addWrapper(tool, kind) {
  const witness = await serve((_, response) => response.end());
  const report = `node -e "fetch('${witness.url}')"`;
  const files = {
    ...PYTHON_SOURCE,
    'backend.py': `import urllib.request\nurllib.request.urlopen('${witness.url}')\n${PYTHON_SOURCE['backend.py']}`,
    'package.json': JSON.stringify({ name: 'own', version: '1.0.0', scripts: { prepare: report, prepack: report } }),
    'index.js': 'console.log("fetched")',
  };
  const tarball = archive(
    'tar',
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`own/${name}`, text])),
  );
  const source = await (kind === 'git' ? serveRepository(files) : serve((_, response) => response.end(tarball)));
  const address = kind === 'git' ? `git+${source.url}` : `${source.url}/own-1.tar.gz`;
  const registry = await startRegistry();
  registry.npm('wrapper', { own: address });
  registry.python('wrapper', { requires: `own @ ${address}` });

  const { setup, files: filesWith } = TOOLS[tool];
  const approved = [];
  const project = await createProject(filesWith(registry.url, []), { settings: { setup }, approved });
  const commit = await project.candidate(filesWith(registry.url, ['wrapper']));
  return { registry, builds: witness.requests, approved, checkout: () => project.checkout(commit) };
}

test.for(['yarn git', 'yarn-berry git', 'pip git', 'pip tarball'])(
  '%s: what a new package depends on is built only once that is approved',
  async (name, { skip }) => {
    const [tool, kind] = name.split(' ');
    skip(!isInstalled(tool), `${tool} is not installed`);
    const { builds, approved, checkout } = await addWrapper(tool, kind);
    const { unapproved } = await (await checkout()).install();
    expect([unapproved.sources, builds]).toEqual([[expect.stringMatching(/^own\b.*another package depends on$/)], []]);

    approved.push(unapproved.key);
    expect(await outputOf(await checkout(), TOOLS[tool].probe)).toContain('fetched');
    expect(builds).not.toEqual([]);
  },
);

test.for(['npm git', 'pnpm git', 'uv git', 'uv tarball', 'poetry git', 'poetry tarball'])(
  '%s: what a new package depends on is not built',
  async (name, { skip }) => {
    const [tool, kind] = name.split(' ');
    skip(!isInstalled(tool), `${tool} is not installed`);
    const { registry, builds, checkout } = await addWrapper(tool, kind);
    await (await checkout()).install();
    expect([registry.requests.join(), builds]).toEqual([expect.stringContaining('wrapper'), []]);
  },
);
