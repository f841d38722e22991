// What the prose before a block says that the block is.
import { locate, type Manifest } from '../source/manifest.js';

export interface Introduction {
  isOutput: boolean;
  /** Of a larger object, as in "add this to your Deployment". */
  isPart: boolean;
  /** The reader is told to apply it. */
  isInstruction: boolean;
  /** It is there for its labels or annotations. */
  isAboutMetadata: boolean;
  isChartValues: boolean;
  /** It is shown as wrong, or as what an older release took. */
  isCounterExample: boolean;
}

const OUTPUT =
  /\b(?:output|response)s? (?:\w+ ){0,3}(?:similar|like|resembles?|as follows)|\b(?:example|sample|expected|following|similar) (?:output|response)\b|^\W*(?:output|response)\W*$|\byou(?:'ll| should| will) see\b|输出(?:如下|类似)/i;
const PART =
  /\b(?:excerpt|fragment|partial|abridged|abbreviated)\b|\brelevant (?:parts?|sections?|fields|portions?)\b|\b(?:add|append|merge)\b.{0,60}\b(?:to|into) (?:your|an existing|the existing) (?!cluster)|\b(?:the following|this|a) patch\b/i;
const INSTRUCTION = /\b(?:apply|applying|create|deploy|save|submit|install|run)\b|创建|部署|保存|생성/i;
const CHART_VALUES = /\bhelm\b|\bchart\b|values\.ya?ml|values file/i;
const COUNTER_EXAMPLE =
  /\b(?:following|this|below)\b(?: [\w`-]+){0,4} (?:(?:is|are) (?:invalid|not valid|not allowed)|(?:will|would) (?:fail|be (?:rejected|denied|refused)))|\b(?:invalid|incorrect|non-functional|old|legacy|deprecated) (?:example|manifest|configuration|syntax|format)\b|\bwere using\b|\bversion(?: is)? (?:<|below|older than) ?v?\d|^\W*(?:before|old|invalid|incorrect|bad|instead of)\W*$|\binstead of(?: this)?:$/i;
const COUNTER_COMMENT = /^\s*# ?(?:before|old|invalid|incorrect|wrong|bad)(?: ?[(:]| example|\s*$)/i;

/** After a full stop or a heading, or before a list item. */
const SENTENCE_BREAK = /(?<=[.!?])\s+|。|(?<=^#.{0,200})\n|\n(?=\s*[*>-] )/m;

/** Only the last sentence is sure to be about the block. A chart may be named further up, or in the block's comments. */
export function introductionOf(lead: string, block: string): Introduction {
  const near = lead.split('\n').slice(-3).join('\n');
  const sentence = (near.split(SENTENCE_BREAK).findLast(Boolean) ?? '').replace(/\s+/g, ' ');
  const comments = block.split('\n').filter((line) => /^\s*#/.test(line));
  // What follows an order, as in "apply this, and you should see…", is not about the block.
  const isOrder = /^[\W\d]*(?:(?:now|then|next|first),? )?(?:apply|create|deploy|save|submit)\b/i.test(sentence);
  return {
    isOutput: !isOrder && OUTPUT.test(sentence),
    isPart: PART.test(sentence),
    isAboutMetadata: /\b(?:label|annotat)/i.test(sentence),
    isInstruction: INSTRUCTION.test(sentence),
    isCounterExample: !isOrder && !sentence.startsWith('#') && COUNTER_EXAMPLE.test(sentence),
    isChartValues: CHART_VALUES.test([near, ...comments].join('\n')),
  };
}

/** Whether a comment just above the manifest, such as `# before`, sets it apart as wrong or outdated. */
export function isMarkedWrong(manifest: Manifest): boolean {
  const above = manifest.snippet.lines.slice(0, locate(manifest, []).line - manifest.snippet.line);
  const start = above.findLastIndex((line) => !/^\s*(?:#|---|$)/.test(line)) + 1;
  return above.slice(start).some((line) => COUNTER_COMMENT.test(line));
}
