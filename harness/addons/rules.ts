// The rules of the core and of every built-in add-on, on or off: a saved run may name any of them.

import { findingRules } from '../model/result/finding-rules.js';
import { linkRules } from '../model/result/link-rules.js';
import { reasonRules } from '../model/result/reason-rules.js';
import type { Rule } from '../model/result/rule.js';
import type { RuleId } from '../model/result/rules.js';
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
