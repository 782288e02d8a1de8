import type { Ticket } from '@capstan/api/contract/tickets';
import { GitPullRequest } from 'lucide-react';
import { Code } from '@/ui/code';
import { Markdown, OutsideLink } from '@/ui/markdown';
import { Card } from '@/ui/page';
import { Facts } from '@/ui/stat';
import { Empty } from '@/ui/states';
import { Panel } from './panel';

export function PullRequestPanel({ ticket }: { ticket: Ticket }) {
  const { pullRequest, branch, description } = ticket;
  if (!pullRequest) {
    return (
      <Empty icon={GitPullRequest} title="No pull request yet">
        It opens once the gates and the reviewers have passed the change.
      </Empty>
    );
  }
  const { url, commit } = pullRequest;
  return (
    <Panel>
      <Facts
        facts={{
          'Pull request': url ? (
            <OutsideLink href={url}>{url}</OutsideLink>
          ) : (
            'In a plain git repository, the branch is the pull request.'
          ),
          Branch: branch && <Code>{branch}</Code>,
          Commit: <Code>{commit.slice(0, 7)}</Code>,
        }}
      />
      {description && (
        <Card className="p-4">
          <Markdown>{description}</Markdown>
        </Card>
      )}
    </Panel>
  );
}
