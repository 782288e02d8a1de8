import type { Subject } from './roles.ts';
import { SEVERITIES, type Severity, type SubmittedFinding } from './submissions.ts';

export const BLOCKERS_PER_TURN = 20;

export interface Finding {
  /** D1, D2… for a design and C1, C2… for code. A finding keeps its id from round to round. */
  id: string;
  severity: Severity;
  blocking: boolean;
  location: string;
  claim: string;
  lenses: string[];
}

export interface VerdictFinding extends Finding {
  /** `returned` was absent from the last verdict; `carried` was never shown to the author. */
  history: 'new' | 'repeated' | 'returned' | 'carried';
}

export interface Ruling {
  finding: Pick<Finding, 'id' | 'location' | 'claim'>;
  decision: 'waive' | 'uphold' | 'defer';
  note: string;
}

export interface Verdict {
  decision: 'ready' | 'ship' | 'revise';
  /** Blockers first, then by severity and id. */
  findings: VerdictFinding[];
  /** Blockers of the last verdict that nobody raised again. */
  resolved: string[];
}

/** What a review loop remembers between verdicts. */
export interface FindingMemory {
  blockers: Finding[];
  /** Every finding so far, as fingerprint → id. */
  known: Record<string, string>;
}

export type Reviews = Record<string, SubmittedFinding[]>;

/** Merges the reviews of one round. The result does not depend on the order of lenses or findings. */
export function mergeReviews(subject: Subject, reviews: Reviews, memory: FindingMemory, rulings: Ruling[]): Verdict {
  const ruled = new Map(rulings.map(({ finding, decision }) => [finding.id, decision]));
  const blocks = (id: string, claimed: boolean) => (ruled.has(id) ? ruled.get(id) === 'uphold' : claimed);
  const open = new Set(memory.blockers.map(({ id }) => id));
  const earlier = new Set(Object.values(memory.known));
  const merged = new Map<string, VerdictFinding>();

  for (const { id, lens, severity, blocking, location, claim } of identify(subject, reviews, memory)) {
    const history = open.has(id) ? 'repeated' : earlier.has(id) ? 'returned' : 'new';
    const finding = merged.get(id) ?? { id, severity, blocking: false, location, claim, lenses: [], history };
    finding.blocking ||= blocks(id, blocking || severity === 'critical');
    finding.lenses = [...new Set([...finding.lenses, lens])].sort();
    merged.set(id, finding);
  }
  for (const unseen of memory.blockers.slice(BLOCKERS_PER_TURN)) {
    const raised = merged.get(unseen.id);
    merged.set(unseen.id, raised ? { ...raised, blocking: true } : { ...unseen, history: 'carried' });
  }

  const findings = [...merged.values()].sort(byUrgency);
  const passed = subject === 'design' ? 'ready' : 'ship';
  return {
    decision: findings.some(({ blocking }) => blocking) ? 'revise' : passed,
    findings,
    resolved: [...open].filter((id) => !merged.get(id)?.blocking),
  };
}

/** Gives each submitted finding its lasting id. The most severe wording of each comes first. */
function identify(subject: Subject, reviews: Reviews, memory: FindingMemory) {
  const submitted = Object.entries(reviews)
    .flatMap(([lens, findings]) => findings.map((finding) => ({ ...finding, lens, print: fingerprint(finding) })))
    .sort((a, b) => rank(a) - rank(b) || compare(a.location, b.location) || compare(a.claim, b.claim));
  const earlier = new Set(Object.values(memory.known));
  const repeatOf = ({ repeats = '' }: SubmittedFinding) => (earlier.has(repeats) ? repeats : undefined);

  const ids = new Map(Object.entries(memory.known));
  for (const finding of submitted.toSorted((a, b) => compare(a.repeats ?? '', b.repeats ?? ''))) {
    const id = repeatOf(finding);
    if (id && !ids.has(finding.print)) ids.set(finding.print, id);
  }
  let lastNumber = earlier.size;
  return submitted.map((finding) => {
    const id = ids.get(finding.print) ?? `${subject === 'design' ? 'D' : 'C'}${++lastNumber}`;
    ids.set(finding.print, id);
    return { ...finding, id };
  });
}

export function remember(memory: FindingMemory, findings: Finding[]): FindingMemory {
  return {
    blockers: findings.filter(({ blocking }) => blocking),
    known: { ...memory.known, ...Object.fromEntries(findings.map((finding) => [fingerprint(finding), finding.id])) },
  };
}

/** The same claim about the same place is one finding, though its case or spacing differ. */
function fingerprint({ location, claim }: Pick<Finding, 'location' | 'claim'>): string {
  const words = `${location}\0${claim}`
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[.!]+$/, '');
  // 64-bit FNV-1a: the state keeps one of these for every finding, so they must be short.
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(words)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}

const rank = ({ severity }: { severity: Severity }) => SEVERITIES.indexOf(severity);
const compare = (a: string, b: string) => (a < b ? -1 : Number(a > b));
const byUrgency = (a: Finding, b: Finding) =>
  Number(b.blocking) - Number(a.blocking) || rank(a) - rank(b) || Number(a.id.slice(1)) - Number(b.id.slice(1));
