// The rules of the core and of every built-in add-on, on or off: a saved run may name any of them.

import { findingRules } from '../result/finding-rules.js';
import { linkRules } from '../result/link-rules.js';
import { reasonRules } from '../result/reason-rules.js';
import type { Rule } from '../result/rule.js';
import type { RuleId } from '../result/rules.js';
import { kaiRules } from './kai/rules.js';
import { kueueRules } from './kueue/rules.js';
import { ownRules } from './own/rules.js';

export const allFindingRules: Record<RuleId, Rule> = {
  ...findingRules,
  ...linkRules,
  ...kaiRules,
  ...kueueRules,
  ...ownRules,
};

/** Undefined for an id from a later release. */
export function ruleOf(id: string): Rule | undefined {
  const all: Record<string, Rule> = { ...allFindingRules, ...reasonRules };
  return Object.hasOwn(all, id) ? all[id] : undefined;
}
