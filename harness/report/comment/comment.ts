import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Report } from '../../model/result/schema.js';
import { render } from '../render.js';
import type { GitHub } from './api.js';
import { fetchReport } from './artifact.js';
import { findPullRequests, type WorkflowRun } from './pull-request.js';

/** The author of whatever a workflow's own token writes. No person can have brackets in a login. */
const BOT = 'github-actions[bot]';

const commentSchema = z.object({
  id: z.int(),
  body: z.string().optional(),
  user: z.object({ login: z.string() }).nullable(),
});

/** Brings the pull request's one comment up to date with `run`, and returns a line for the log. */
export async function updateComment(github: GitHub, run: WorkflowRun, artifact: string): Promise<string> {
  if (run.event !== 'pull_request') return 'No comment: the run was not for a pull request.';
  const [pull, other] = await findPullRequests(github, run);
  if (pull === undefined) return `No comment: ${run.head_sha} is no longer the head of an open pull request.`;
  if (other !== undefined) return `No comment: the run could belong to #${pull} or #${other}, which share a branch.`;

  const report = await fetchReport(github, run.id, artifact);
  const marker = `<!-- docprobe ${createHash('sha256').update(artifact).digest('hex').slice(0, 12)} -->`;
  // The renderer leaves 500 characters of a comment's limit for these lines.
  const body = [
    marker,
    `From [the docprobe run](${run.html_url}) on ${run.head_sha}.`,
    report ? render(report, 'markdown') : 'It ended with no report. Its log says why.',
  ].join('\n\n');

  const comments = await github.list(`issues/${pull}/comments`, {}, commentSchema);
  const ours = comments.find((comment) => comment.user?.login === BOT && comment.body?.startsWith(marker));
  if (ours) {
    if (ours.body?.trim() === body.trim()) return `The comment on #${pull} is up to date.`;
    await github.send('PATCH', `issues/comments/${ours.id}`, { body });
    return `Updated the comment on #${pull}.`;
  }
  // Most pull requests touch no example, and should hear nothing from us.
  if (!report) return `No comment: the run saved no artifact named ${artifact}.`;
  if (isEmpty(report)) return `No comment: #${pull} changes no page that has examples.`;
  await github.send('POST', `issues/${pull}/comments`, { body });
  return `Commented on #${pull}.`;
}

function isEmpty(report: Report): boolean {
  return (report.kind === 'run' ? report.examples : report.rows).length === 0;
}
