import { z } from 'zod';
import type { GitHub } from './api.js';

/** The run that triggered this workflow, in GitHub's own words. Nothing from the artifact chooses where we write. */
export const workflowRunSchema = z.object({
  id: z.int(),
  event: z.string(),
  html_url: z.string(),
  head_sha: z.string(),
  head_branch: z.string().nullable(),
  head_repository: z.object({ id: z.int(), owner: z.object({ login: z.string() }) }).nullable(),
});
export type WorkflowRun = z.infer<typeof workflowRunSchema>;

const pullSchema = z.object({
  number: z.int(),
  head: z.object({ sha: z.string(), ref: z.string(), repo: z.object({ id: z.int() }).nullable() }),
});

/**
 * The numbers of the open pull requests whose head is the run's commit.
 * For a fork, GitHub leaves both the event's `pull_requests` and the commit's list of pulls empty.
 */
export async function findPullRequests(github: GitHub, run: WorkflowRun): Promise<number[]> {
  const { head_repository: repository, head_branch: branch, head_sha: sha } = run;
  if (!repository || branch === null) return [];
  const pulls = await github.list('pulls', { state: 'open', head: `${repository.owner.login}:${branch}` }, pullSchema);
  // Anyone can push another's commit to their own fork, so the commit alone does not name a pull request.
  return pulls
    .filter(({ head }) => head.sha === sha && head.ref === branch && head.repo?.id === repository.id)
    .map(({ number }) => number);
}
