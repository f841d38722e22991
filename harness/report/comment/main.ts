// The entry point of the comment action. Its input is the environment that GitHub's runner sets.
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { DocprobeError, InputError, messageOf } from '../../base/errors.js';
import { GitHub } from './api.js';
import { updateComment } from './comment.js';
import { workflowRunSchema } from './pull-request.js';

function variable(name: string): string {
  const value = process.env[name];
  if (value) return value;
  throw new InputError('NOT_IN_ACTIONS', `${name} is not set. Run this through the comment action, in a workflow.`);
}

async function main(): Promise<string> {
  const payload: unknown = JSON.parse(await readFile(variable('GITHUB_EVENT_PATH'), 'utf8'));
  const event = z.object({ workflow_run: workflowRunSchema }).safeParse(payload);
  if (!event.success) {
    throw new InputError('WRONG_EVENT', 'The event names no workflow run. Trigger this workflow with `workflow_run`.');
  }
  const github = new GitHub({
    apiUrl: variable('GITHUB_API_URL'),
    repository: variable('GITHUB_REPOSITORY'),
    token: variable('GITHUB_TOKEN'),
  });
  return updateComment(github, event.data.workflow_run, variable('INPUT_ARTIFACT'));
}

try {
  console.log(await main());
} catch (error) {
  // Kept to one line, since a line of its own could be taken for a workflow command.
  console.log(`::error::${messageOf(error).replace(/[%\r\n]/g, encodeURIComponent)}`);
  process.exitCode = error instanceof DocprobeError ? error.exitCode : 3;
}
