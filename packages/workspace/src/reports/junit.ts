import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { joinTitles, unreadable, type Report, type TestResult } from './report.ts';

interface Element {
  attributes?: Record<string, string | undefined>;
  text?: string;
}
type Suite = Element & { testsuites?: Suite[]; testsuite?: Suite[]; testcase?: Case[] } & Faults;
type Case = Element & { skipped?: Element[]; 'system-out'?: Element[]; 'system-err'?: Element[] } & Faults;
type Faults = { failure?: Element[]; error?: Element[] };

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  attributesGroupName: 'attributes',
  textNodeName: 'text',
  alwaysCreateTextNode: true,
  parseTagValue: false,
  htmlEntities: true,
  processEntities: { enabled: true, maxTotalExpansions: Infinity, maxExpandedLength: Infinity, maxEntityCount: 1 },
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

export function readJunit(xml: string): Report {
  const validity = XMLValidator.validate(xml);
  if (validity !== true)
    return unreadable(`The JUnit report is malformed at line ${validity.err.line}: ${validity.err.msg}`);
  let document: Suite;
  try {
    document = parser.parse(xml);
  } catch (error) {
    return unreadable(`The JUnit report is malformed: ${String(error)}`);
  }
  const [root] = document.testsuites ?? document.testsuite ?? [];
  if (!root) return unreadable('The XML report has no <testsuite>, so it is not JUnit.');

  const tests = casesOf(document, []);
  const declared = Number(root.attributes?.failures ?? 0) + Number(root.attributes?.errors ?? 0);
  const unlisted = declared > 0 && !tests.some(({ outcome }) => outcome === 'failed');
  return { tests, fault: unlisted ? 'The JUnit report counts failures that it does not list.' : null };
}

function casesOf(suite: Suite, path: string[]): TestResult[] {
  const own = (suite.testcase ?? []).map((test) => resultOf(test, path));
  const inner = (suite.testsuite ?? []).flatMap((child) => casesOf(child, [...path, nameOf(child)]));
  return [...own, ...inner, ...(suite.testsuites ?? []).flatMap((child) => casesOf(child, path))];
}

/** unittest-xml-reporting ends a suite's name with the time of the run. */
const nameOf = ({ attributes }: Suite) => (attributes?.name ?? '').replace(/-\d{14}$/, '');

function resultOf(test: Case, path: string[]): TestResult {
  const { name = '', classname = '', file, line } = test.attributes ?? {};
  const faults = [...(test.failure ?? []), ...(test.error ?? [])];
  const printed = faults.length > 0 ? [...(test['system-out'] ?? []), ...(test['system-err'] ?? [])] : [];
  const suites = path.filter((suite) => suite !== 'pytest' && !classname.includes(suite));
  return {
    name: joinTitles([...new Set([file, ...suites, classname, name])]),
    file: file ?? [classname, ...path].find((part) => /\.([cm]?[jt]sx?|py|rb|php)$/.test(part)) ?? null,
    title: name,
    outcome: faults.length > 0 ? 'failed' : test.skipped ? 'skipped' : 'passed',
    message: joinTitles([...faults, ...printed].map(textOf), '\n'),
    ...(Number(line) > 0 && { line: Number(line) }),
  };
}

function textOf({ attributes, text = '' }: Element): string {
  const message = attributes?.message ?? '';
  return joinTitles([text.includes(message) ? '' : message, text], '\n') || (attributes?.type ?? '');
}
