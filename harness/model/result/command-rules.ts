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
      "A space follows a backslash, which then continues no line, or follows a heredoc's closing word, which then closes nothing.",
    remedy: 'Remove the space at the end of the marked line.',
  },
  'names-nothing': {
    title: 'it names what the page never made',
    cause:
      'The page made that name as another kind or in another namespace, or shows rows for a selector that matches none of its pods.',
    remedy: 'Give the command the kind, the namespace or the labels of what the page made.',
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
