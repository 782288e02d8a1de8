import { XMLBuilder, XMLParser } from 'fast-xml-parser';
import { tableAt, type Table } from '../tables.ts';

const VERSION = /^\d[\w.-]*$/;
const OPTIONS = { ignoreAttributes: false, parseTagValue: false, processEntities: false };

const projectIn = (text: string): Table => tableAt(new XMLParser(OPTIONS).parse(text, true), 'project');

/** What a POM says about libraries. Any other part can name a plugin to run or a host to ask. */
export function librariesIn(pom: string): Table {
  const { dependencies, dependencyManagement, properties } = pom ? projectIn(pom) : ({} as Table);
  const versions = Object.entries(tableAt(properties)).filter(([, value]) => VERSION.test(String(value)));
  return { dependencies, dependencyManagement, properties: Object.fromEntries(versions) };
}

/** The base's POM with the libraries of the changed one. */
export function withLibraries(before: string, after: string): string {
  const [project, libraries] = [projectIn(before), librariesIn(after)];
  const plugins = JSON.stringify([project.build, project.profiles]);
  const versions = Object.entries(tableAt(libraries.properties)).filter(([name]) => !plugins.includes(`\${${name}}`));
  const properties = { ...tableAt(project.properties), ...Object.fromEntries(versions) };
  return new XMLBuilder(OPTIONS).build({ project: { ...project, ...libraries, properties } });
}
