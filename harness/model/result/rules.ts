import type { findingRules } from './finding-rules.js';
import type { linkRules } from './link-rules.js';
import type { reasonRules } from './reason-rules.js';

/** Each add-on adds the ids of its own rules to this, so that a mistyped id does not compile. */
// biome-ignore lint/suspicious/noEmptyInterface: it is extended by declaration merging.
export interface AddonRules {}

export type RuleId = keyof typeof findingRules | keyof typeof linkRules | keyof AddonRules;
export type ReasonCode = keyof typeof reasonRules;
