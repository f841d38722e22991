import type { Rule } from '../../model/result/rule.js';

export const ownRules = {
  'not-ready': {
    title: 'its operator says that it does not work',
    cause: 'An object of your own add-on has a condition that says it failed, or stays not ready.',
    remedy:
      "Correct what the condition's message names. If the kind cannot work without a real container or a network, give it `dryRun: true` in the add-on's file.",
  },
} satisfies Record<string, Rule>;

declare module '../../model/result/rules.js' {
  interface AddonRules extends Record<keyof typeof ownRules, Rule> {}
}
