import type { Rule } from './rule.js';

/** What can be wrong with a kubectl or helm command. */
export const commandRules = {
  'kubectl-refuses': {
    title: 'kubectl refuses it',
    cause:
      'kubectl stops at the verb, a flag or an argument, or cannot make the change to the object that the page made.',
    remedy: 'Follow the quoted message.',
  },
  'shell-syntax': {
    title: 'the shell reads it otherwise',
    cause:
      'A quote or a heredoc is never closed, a backslash is missing or has a space after it, a dash stands for a hyphen, `export` gets no valid name, or `$(NAME)` stands for a variable.',
    remedy: 'Mend the marked place, as the message says.',
  },
  'variable-unset': {
    title: 'a variable is empty',
    cause: 'The page sets the variable under a near name, only seems to set it, or does not export it for `envsubst`.',
    remedy: 'Use one spelling, and set it with `export NAME=value`.',
  },
  'shell-changes-text': {
    title: 'the shell changes the text',
    cause:
      'A heredoc or `envsubst` empties a variable that is meant for a container, or `echo` puts a newline into base64. This is a warning.',
    remedy: "Quote the heredoc's word, give `envsubst` a list of variables, or use `echo -n`.",
  },
  'names-nothing': {
    title: 'it names what the page never made',
    cause:
      'The page made the object under a near name, as another kind or in another namespace, or a selector matches none of its objects. It is a warning where the object may come from elsewhere.',
    remedy: 'Give the command the name, the kind, the namespace or the labels of what the page made.',
  },
  'out-of-order': {
    title: 'out of order',
    cause:
      'A command uses an object before the page makes it, or after the page deletes it. It is a warning where the two stand under different headings, or where a step works alone and is refused after the steps before it.',
    remedy: 'Move the step, or add the one that makes or deletes the object.',
  },
  'never-met': {
    title: 'the wait never ends',
    cause: '`kubectl wait` asks for a condition that objects of this kind never have.',
    remedy: 'Wait for a condition that the message lists, or use `kubectl rollout status`.',
  },
  'output-differs': {
    title: 'the output differs',
    cause:
      'kubectl prints other columns, names or values than the page shows, or nothing where the page keeps its output in a variable. This is a warning.',
    remedy: 'Mend the command, or the output. `docprobe fix` offers the real output.',
  },
  'render-fails': {
    title: 'it does not render',
    cause:
      'kustomize cannot build the folder, or helm refuses the command, or cannot render the chart with these values.',
    remedy: 'Follow the quoted message.',
  },
  'unread-value': {
    title: 'the chart never reads this key',
    cause:
      "The key is not in the chart's values.yaml, no template names it, and another value leaves the rendered chart the same. It is a warning where the page names no chart, or a template might reach the key by way of its parent.",
    remedy: 'Use the key that the chart reads. The message gives the nearest.',
  },
  'server-warning': {
    title: 'the API server warns',
    cause: 'The object is accepted, and kubectl would print this warning. It is a warning here too.',
    remedy: 'Follow the quoted message.',
  },
} satisfies Record<string, Rule>;
