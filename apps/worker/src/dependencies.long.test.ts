import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { byRole, plan, run, inOrder, submit, write } from '@capstan/demo';
import { gitIn, isInstalled, yarn4Files } from '@capstan/workspace/testing/project';
import { serve, serveRepository, startRegistry } from '@capstan/workspace/testing/registry';
import { expect, test } from 'vitest';
import { commitInstall } from './testing/install.ts';
import { makeRepository, startRig } from './testing/rig.ts';

const SETTINGS = { 'capstan.yml': 'checker: false\n' };
const manifest = (dependencies, rest) =>
  `${JSON.stringify({ name: 'shop', scripts: { test: 'node --test' }, dependencies, ...rest }, null, 2)}\n`;
const NODE_SHOP = {
  ...SETTINGS,
  '.gitignore': 'node_modules\n.pnp.*\n.yarn/install-state.gz\n',
  'package.json': manifest({ first: '^1' }),
  'name.js': "module.exports = require('first');\n",
  'name.test.js': "require('node:test')('has a name', () => require('node:assert').ok(require('./name.js').length));\n",
};
const USES_SECOND = write('name.js', "module.exports = require('second');\n");

const concerns = ({ state }) => state.escalation?.concerns?.map(({ kind }) => kind) ?? state.escalation;
const changedPaths = (repository, branch) => gitIn(repository, 'diff', '--name-only', 'trunk', branch).split('\n');
const lastOutput = (rig) => rig.model.calls.findLast(({ role }) => role === 'coder').results.at(-1);

/** A coder who makes these calls, the last of which it has to see the result of. */
const coding = (...tools) => inOrder({ tools }, submit({ summary: 'Use another package.' }));

test('a git dependency is fetched only after a person approves it, and they are asked once', async () => {
  const registry = await startRegistry();
  registry.npm('first');
  const source = await serveRepository({
    'package.json': '{ "name": "second", "version": "1.0.0" }',
    'index.js': "module.exports = 'from git';",
  });
  const repository = makeRepository(NODE_SHOP);
  await commitInstall(repository, 'npm', registry);
  const adds = write('package.json', manifest({ first: '^1', second: `git+${source.url}` }));
  const rig = await startRig({
    env: { npm_config_registry: registry.url },
    reply: byRole({
      planner: plan(['name.js']),
      coder: coding(adds, USES_SECOND, run('node -p "require(\'./name\')"')),
    }),
  });

  const asked = await rig.run(repository);
  expect(concerns(asked)).toEqual(['new_source', 'new_dependency']);
  const askedAgain = await rig.resolve(asked, 'reject');
  expect(rig.prompts('coder').at(-1).text).toContain('A person has refused these sources');
  expect([concerns(askedAgain)[0], source.requests]).toEqual(['new_source', []]);

  const { state, branch } = await rig.resolve(askedAgain, 'approve');
  expect([state.escalation, state.status]).toEqual([null, 'pr_open']);
  expect(lastOutput(rig)).toContain('from git');
  expect(gitIn(repository, 'show', `${branch}:package-lock.json`)).toContain(`git+${source.url}#`);
});

test('Yarn 4, kept in the repository, gains a package', async ({ skip }) => {
  skip(!isInstalled('yarn') || !isInstalled('yarn-berry'), 'Yarn 1 and Yarn 4 are not both installed');
  const registry = await startRegistry();
  ['first', 'second'].forEach((name) => registry.npm(name));
  const repository = makeRepository({ ...NODE_SHOP, ...yarn4Files(registry.url) });
  await commitInstall(repository, 'yarn', registry);
  const adds = write('package.json', manifest({ first: '^1', second: '^1' }));
  const rig = await startRig({
    reply: byRole({
      planner: plan(['name.js']),
      coder: coding(adds, USES_SECOND, run('yarn node -p "require(\'./name\')"')),
    }),
  });

  const asked = await rig.run(repository);
  expect(concerns(asked)).toEqual(['new_dependency']);
  expect(asked.state.attempt.gates.report.counts).toMatchObject({ passed: 1, failed: 0 });
  expect(lastOutput(rig)).toContain('second');
  const { branch } = await rig.resolve(asked, 'approve');
  expect(changedPaths(repository, branch)).toEqual(['name.js', 'package.json', 'yarn.lock']);
});

/** Where Debian's packages put their Maven artifacts. */
const ARTIFACTS = '/usr/share/maven-repo';
const PLUGINS = { resources: '3.3.0', compiler: '3.10.1', surefire: '2.22.3' };
const library = (group, name, version) =>
  `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version></dependency>`;
const pom = (name, rest) =>
  `<project xmlns="http://maven.apache.org/POM/4.0.0"><modelVersion>4.0.0</modelVersion><artifactId>${name}</artifactId>\n${rest}\n</project>\n`;
const modulePom = (name, ...libraries) =>
  pom(
    name,
    `<parent><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version></parent>
<dependencies>${libraries.join('\n')}</dependencies>`,
  );

test('a Maven build of two modules gains a library', { timeout: 600_000 }, async ({ skip }) => {
  const needed = [
    'commons-codec',
    'junit',
    ...Object.keys(PLUGINS).map((name) => `org/apache/maven/plugins/maven-${name}-plugin`),
  ];
  skip(!isInstalled('mvn') || !needed.every((path) => existsSync(join(ARTIFACTS, path))), 'Maven is not installed');
  const central = await serve(({ url }, response) =>
    readFile(join(ARTIFACTS, url)).then(
      (artifact) => response.end(artifact),
      () => response.writeHead(404).end(),
    ),
  );
  const plugins = Object.entries(PLUGINS).map(
    ([name, version]) => `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version>
<configuration><skipTests>false</skipTests></configuration></plugin>`,
  );
  const had = [library('shop', 'core', 1), library('junit', 'junit', '4.x')];
  const cart = (code) => `public class Cart { static String code() { return ${code}; } }\n`;
  const repository = makeRepository({
    ...SETTINGS,
    '.gitignore': 'target\n',
    '.mvn/maven.config': '--settings=.mvn/settings.xml\n',
    '.mvn/settings.xml': `<settings><mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>${central.url}</url></mirror></mirrors></settings>`,
    'pom.xml': pom(
      'shop',
      `<groupId>shop</groupId><version>1</version><packaging>pom</packaging>
<modules><module>core</module><module>cart</module></modules>
<properties><maven.compiler.release>11</maven.compiler.release></properties>
<build><plugins>${plugins.join('')}</plugins></build>`,
    ),
    'core/pom.xml': modulePom('core', library('junit', 'junit', '4.x')),
    'core/src/test/java/NetworkTest.java': `public class NetworkTest { @org.junit.Test public void calls() {
  try { new java.net.URL("${central.url}/online").openStream(); } catch (java.io.IOException offline) {}
  org.junit.Assert.fail("Inherited, and must not keep the next module's tests from running");
} }\n`,
    'core/src/main/java/Prefix.java': 'public class Prefix { public static String get() { return "c"; } }\n',
    'cart/pom.xml': modulePom('cart', ...had),
    'cart/src/main/java/Cart.java': cart('Prefix.get() + "01"'),
    'cart/src/test/java/CartTest.java':
      'public class CartTest { @org.junit.Test public void code() { org.junit.Assert.assertEquals("c01", Cart.code()); } }\n',
  });
  const adds = write('cart/pom.xml', modulePom('cart', ...had, library('commons-codec', 'commons-codec', 'debian')));
  const encodes = (byte) =>
    write(
      'cart/src/main/java/Cart.java',
      cart(`Prefix.get() + org.apache.commons.codec.binary.Hex.encodeHexString(new byte[] {${byte}})`),
    );
  const rig = await startRig({
    reply: byRole({
      planner: plan(['cart/src/main/java/Cart.java']),
      coder: ({ round }) => submit({ summary: 'Encode with a library.' }, adds, encodes(round === 1 ? 2 : 1)),
    }),
  });

  const asked = await rig.run(repository);
  expect(concerns(asked)).toEqual(['new_dependency']);
  expect(asked.state.base).toMatchObject({ trust: 'trusted', counts: { passed: 1, failed: 1 } });
  // The POM overrules skipTests, yet only the set-up's own run had the network.
  expect(central.requests.filter((path) => path === '/online')).toHaveLength(1);
  expect(rig.prompts('coder')[1].text).toMatch(/CartTest > code[^]*c0\[2\]/);
  const { branch } = await rig.resolve(asked, 'approve');
  expect(changedPaths(repository, branch)).toEqual(['cart/pom.xml', 'cart/src/main/java/Cart.java']);
});
