// What the prose before a block says that the block is.
import { locate, type Manifest } from '../../model/source/manifest.js';

export interface Introduction {
  isOutput: boolean;
  /** What a controller or a template makes of something else. */
  isResult: boolean;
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
/** "This creates a pod:" may well stand before that pod, so "create" counts only where it points back. */
const RESULT =
  /\b(?:resulting|generated|rendered|mutated|converted) (?:[\w`-]+ ){0,4}(?:looks?|will|would|is|are)\b|\b(?:results? in|leads? to|produces?|yields?|renders? (?:as|to)|templates an?|translate[sd]? (?:in)?to)\b|\b(?:will|would) (?:be )?(?:generate|render|transform|convert|mutate)|\b(?:above|previous|preceding)\b.{0,60}\b(?:creates|generates|will (?:create|generate))\b|^after\b.{0,120}\bwill (?:be|become):$/i;
const PART =
  /\b(?:excerpt|fragment|partial|abridged|abbreviated)\b|\brelevant (?:parts?|sections?|fields|portions?)\b|\b(?:add|append|merge)\b.{0,60}\b(?:to|into) (?:your|an existing|the existing) (?!cluster)|\b(?:the following|this|a) patch\b/i;
const INSTRUCTION = /\b(?:apply|applying|create|deploy|save|submit|install|run)\b|创建|部署|保存|생성/i;
/** An imperative, at the start of the sentence or of a clause. */
const ORDER =
  /(?:^[\W\d]*|, )(?:(?:now|then|next|first),? )?(?:apply|create|deploy|save|submit|(?:run|use) (?:the following|this) (?!command))\b/i;
const CHART_VALUES = /\bhelm\b|\bchart\b|values\.ya?ml|values file/i;
const COUNTER_EXAMPLE =
  /\b(?:following|this|below)\b(?: [\w`-]+){0,4} (?:(?:is|are) (?:invalid|not valid|not allowed)|(?:will|would) (?:fail|be (?:rejected|denied|refused)))|\b(?:invalid|incorrect|non-functional|old|legacy|deprecated) (?:example|manifest|configuration|syntax|format)\b|\b(?:were|still) using\b|^\W*(?:previously|formerly)\b|\b(?:was|were) (?:previously|formerly)\b|\bprior to v?\d|\bin (?:earlier|older|previous) (?:versions|releases)\b|\bversion(?: is)? (?:<|below|older than) ?v?\d|^\W*(?:before|old|invalid|incorrect|bad|instead of)\W*$|\binstead of(?: this)?:$/i;
/** Such a page shows the old form beside the new, and seldom says which is which in a way that we can read. */
const MIGRATION =
  /(?<![a-z])(?:migrat(?:e|ing|ion)[ _-]from|upgrad(?:e|ing)|deprecat|breaking|(?:differences|changes) between)/i;
const NEW_FORM = /\b(?:new|now|after|becomes?|should|must|instead)\b/i;
const COUNTER_COMMENT = /^\s*# ?(?:before|old|invalid|incorrect|wrong|bad)(?: ?[(:]| example|\s*$)/i;
const RESULT_COMMENT =
  /^\s*# ?(?:(?:result|output)s?\b|(?:note: )?generated \w+ from\b|(?:will|would) (?:create|generate|produce|result)\b)/i;

/** After a full stop or a heading, or before a list item. */
const SENTENCE_BREAK = /(?<=[.!?])\s+|。|(?<=^#.{0,200})\n|\n(?=\s*[*>-] )/m;

/** Only the last sentence is sure to be about the block. A chart may be named further up, or in the block's comments. */
export function introductionOf(lead: string, block: string, topic = ''): Introduction {
  const near = lead.split('\n').slice(-3).join('\n');
  const sentence = (near.split(SENTENCE_BREAK).findLast(Boolean) ?? '').replace(/\s+/g, ' ');
  const comments = block.split('\n').filter((line) => /^\s*#/.test(line));
  // What follows an order, as in "apply this, and you should see…", is not about the block.
  const isOrder = ORDER.test(sentence);
  const isInstruction = INSTRUCTION.test(sentence);
  const mayBeOldForm = MIGRATION.test(topic) && !isInstruction && !NEW_FORM.test(sentence);
  return {
    isOutput: !isOrder && OUTPUT.test(sentence),
    isResult: !isOrder && announcesResult(sentence),
    isPart: PART.test(sentence),
    isAboutMetadata: /\b(?:label|annotat)/i.test(sentence),
    isInstruction,
    isCounterExample: mayBeOldForm || (!isOrder && !sentence.startsWith('#') && COUNTER_EXAMPLE.test(sentence)),
    isChartValues: CHART_VALUES.test([near, ...comments].join('\n')),
  };
}

/** In "the following results in…", the block is the cause. */
function announcesResult(sentence: string): boolean {
  const verb = RESULT.exec(sentence);
  return (
    verb !== null && !/\b(?:following|below|this (?:manifest|example|yaml))\b/i.test(sentence.slice(0, verb.index))
  );
}

export function commentsAbove(manifest: Manifest): string[] {
  const above = manifest.snippet.lines.slice(0, locate(manifest, []).line - manifest.snippet.line);
  return above.slice(above.findLastIndex((line) => !/^\s*(?:#|---|$)/.test(line)) + 1);
}

/** Whether a comment, such as `# before`, sets a manifest apart as wrong or outdated. */
export const isMarkedWrong = (comments: string[]): boolean => comments.some((line) => COUNTER_COMMENT.test(line));

export const isMarkedResult = (comments: string[]): boolean => comments.some((line) => RESULT_COMMENT.test(line));

const MISTAKE =
  /\b(?:wrong|bad|incorrect|invalid|mistakes?|pitfalls?|anti-?patterns?|don['’]t do|do not do|not like this)\b|[❌✗✘]/i;

export function speaksOfMistake(heading: string, lead: string, block: string): boolean {
  return [heading, lead.split('\n').at(-1) ?? '', ...(block.match(/(?<=^|\s)#.*/gm) ?? [])].some((text) =>
    MISTAKE.test(text),
  );
}
