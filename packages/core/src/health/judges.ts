import type { Moment } from './examine.ts';

/** A reviewer's lens, the checker or the gates, on one ticket. */
export interface Judge {
  name: string;
  /** Blockers raised, or for the checker and the gates, tests failed. */
  raised: number;
  waived: number;
  upheld: number;
  /** It passed a change that then met hidden tests, or a person's merge or close. */
  tested: boolean;
  falseAccept: boolean;
}

export function judgesOf(moments: Moment[]): Judge[] {
  const raisedBy = new Map<string, Set<string>>();
  const ruled = new Map<string, 'waived' | 'upheld'>();
  const tested = new Set<string>();
  const wrong = new Set<string>();
  const raise = (name: string, id: string) => raisedBy.set(name, (raisedBy.get(name) ?? new Set()).add(id));

  for (const { event, before } of moments) {
    if (event.type === 'verdict_reached') {
      for (const { id, blocking, lenses } of event.findings) if (blocking) lenses.forEach((lens) => raise(lens, id));
    }
    if (event.type === 'tests_run') {
      for (const { gate, name } of event.report.failures) raise(gate === 'checker' ? 'checker' : 'gates', name);
    }
    if (event.type === 'escalation_resolved') {
      for (const { finding, decision } of event.rulings)
        ruled.set(finding.id, decision === 'uphold' ? 'upheld' : 'waived');
      if (event.action === 'accept' || event.action === 'continue') {
        for (const { name } of before.escalation?.failures ?? [])
          ruled.set(name, event.action === 'accept' ? 'waived' : 'upheld');
      }
    }
    if (event.type === 'false_accept') event.by.forEach((name) => wrong.add(name));
    if (
      event.type === 'false_accept' ||
      event.type === 'ticket_merged' ||
      (event.type === 'verified' && event.hidden)
    ) {
      const checker = before.checker?.kind === 'usable' ? ['checker'] : [];
      for (const name of ['gates', ...checker, ...before.settings.reviewers]) tested.add(name);
    }
  }

  return [...new Set([...raisedBy.keys(), ...tested])].map((name) => {
    const raised = [...(raisedBy.get(name) ?? [])];
    const count = (ruling: string) => raised.filter((id) => ruled.get(id) === ruling).length;
    return {
      name,
      raised: raised.length,
      waived: count('waived'),
      upheld: count('upheld'),
      tested: tested.has(name),
      falseAccept: wrong.has(name),
    };
  });
}
