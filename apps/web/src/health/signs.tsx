import type { Health } from '@capstan/core/health/report';
import { SIGNS } from '@capstan/core/health/words';
import { Section } from '@/ui/page';
import { Stat, Stats } from '@/ui/stat';
import { share, TicketLinks } from './measure';

export function Signs({ health }: { health: Health }) {
  const sign = (name: keyof typeof SIGNS) => (
    <Stat label={SIGNS[name]} value={share(health[name])}>
      <TicketLinks measure={health[name]} />
    </Stat>
  );
  return (
    <>
      <Section
        title="Rot"
        description="Authors going round in circles. Each count is out of the tickets that looped long enough to show it."
      >
        <Stats>
          {sign('sameFailures')}
          {sign('failuresReturned')}
          {sign('findingsReturned')}
          {sign('treesReturned')}
        </Stats>
      </Section>
      <div className="grid gap-x-6 gap-y-8 md:grid-cols-2">
        <Section title="Reviewer churn" description="Fresh reviewers finding something else each time.">
          <Stats>{sign('churn')}</Stats>
        </Section>
        <Section title="Feedback" description="Whether a failure gives a coder enough to act on.">
          <Stats>
            <Stat label="Failing tests that the next turn cleared" value={share(health.failuresCleared)} />
          </Stats>
        </Section>
      </div>
    </>
  );
}
