// The one file that reads prose. Words are the weakest evidence, so a phrase counts only where it points at the block.

/** What the sentence before a block says of it. Each text is that sentence, for a report to quote. */
export interface Hints {
  output?: string;
  /** What a controller or a template makes of something else. */
  result?: string;
  /** It is shown as wrong, or as what an older release took. */
  wrong?: string;
  /** Of a larger object, as in "add this to your Deployment". */
  isPart: boolean;
  /** The reader is told to apply it. */
  isOrder: boolean;
  /** The sentence speaks of applying, though it may be no order. */
  isInstruction: boolean;
  /** It is there for its labels or annotations. */
  isAboutMetadata: boolean;
  isChartValues: boolean;
}

/** Each pattern stands under an example of what it matches. A test holds the two together. */
export const PHRASES = {
  output: {
    'the output is similar to': /\b(?:output|response)s? (?:\w+ ){0,3}(?:similar|like|resembles?|as follows)/i,
    'sample output': /\b(?:example|sample|expected|following|similar) (?:output|response)\b/i,
    'Output:': /^\W*(?:output|response)\W*$/i,
    'you should see': /\byou(?:'ll| should| will) see\b/i,
    输出如下: /输出(?:如下|类似)/,
  },
  /** These announce a command's output, and say nothing of a manifest. */
  prints: { 'The output is:': /\b(?:outputs?|prints?|returns)\b[\w ]{0,30}[:：]\W*$/i },
  alternative: {
    'Or, with a file:': /(?:^|[.#] |\n)\W*or\b/i,
    'You can also':
      /\b(?:alternative(?:ly)?|(?:can|could|may) also|instead|another (?:way|example|option)|equivalent|same (?:as|thing))\b/i,
    'Option 2': /\b(?:option|method|approach|example) (?:\d|[A-D]\b)/i,
    'If it went wrong, start over:': /(?:^|[.#] |\n)\W{0,20}(?:if|optionally|otherwise|in case)\b[^.\n]{0,300}\.?\s*$/i,
    '<summary>': /<summary>/,
  },
  /** What follows is not what the command before it prints, as a rule. */
  trouble: { 'If you see this': /\b(?:if you|may|might) (?:see|get|encounter|receive|hit)\b/i },
  nextStep: { 'Now change it': /\b(?:now|then|next|again|change|update|modify|add)\b/i },
  gone: {
    'check that it is gone': /\b(?:gone|no longer|not found|deleted|removed|cleaned|terminat\w+|re-?created?)\b/i,
  },
  emptyCluster: {
    'Start from a new cluster': /\b(?:from|on|with) an? (?:(?:new|fresh|empty|clean),? ){1,2}(?:\w+ )?cluster\b/i,
  },
  result: {
    'the generated Job looks':
      /\b(?:resulting|generated|rendered|mutated|converted) (?:[\w`-]+ ){0,4}(?:looks?|will|would|is|are)\b/i,
    'the template above creates':
      /\b(?:above|previous|preceding)\b.{0,60}\b(?:creates|generates|will (?:create|generate))\b/i,
    'After the merge it will be:': /^after\b.{0,120}\bwill (?:be|become):$/i,
  },
  /** These point at the block only if it is their object. */
  makes: {
    'results in':
      /\b(?:results? in|leads? to|produces?|yields?|renders? (?:as|to)|templates an?|translate[sd]? (?:in)?to)\b/i,
    'will be generated': /\b(?:will|would) (?:be )?(?:generate|render|transform|convert|mutate)\w*/i,
  },
  wrong: {
    'this pod is invalid':
      /\b(?:following|this|below)\b(?: [\w`-]+){0,4} (?:is|are) (?:invalid|not valid|not allowed|wrong)/i,
    'this will fail':
      /\b(?:following|this|below)\b(?: [\w`-]+){0,4} (?:will|would) (?:fail|be (?:rejected|denied|refused))/i,
    'the old syntax':
      /\b(?:invalid|incorrect|non-functional|old|legacy|deprecated) (?:example|manifest|configuration|syntax|format)\b/i,
    'Before:': /^\W*(?:before|old|invalid|incorrect|bad|wrong|instead of)\W*$/i,
    'Do not combine the two:': /^\W*(?:do not|don['’]t|never) (?:combine|do|mix|run|set|use|write)\b.*:$/i,
    'instead of this:': /\binstead of(?: this)?:$/i,
  },
  /** These set a whole sentence in the past, unless it goes on to the present. */
  past: {
    'if you were using': /\b(?:were|still) using\b/i,
    'it was previously': /^\W*(?:previously|formerly)\b|\b(?:was|were) (?:previously|formerly)\b/i,
    'prior to v1': /\bprior to v?\d|\bin (?:earlier|older|previous) (?:versions|releases)\b/i,
    'if your version is below 2': /\bversion(?: is)? (?:<|below|older than) ?v?\d/i,
  },
  part: {
    'this excerpt': /\b(?:excerpt|fragment|abridged|abbreviated)\b/i,
    'a partial manifest': /\bpartial (?:[\w`]+ )?(?:manifest|example|yaml|spec|config|definition)/i,
    'the relevant part': /\brelevant (?:parts?|sections?|fields|portions?)\b/i,
    'add this to your Pod':
      /\b(?:add|append|merge)\b.{0,60}\b(?:to|into) (?:your|an existing|the existing) (?!cluster)/i,
    'the following patch': /\b(?:the following|this|a) patch\b/i,
  },
  wrongComment: { '# before': /^\s*# ?(?:before|old|invalid|incorrect|wrong|bad)(?: ?[(:]| example|\s*$)/i },
  resultComment: {
    '# Output:': /^\s*# ?(?:result|output)s?(?: ?[(:]| of\b| from\b|\s*$)/i,
    '# will create': /^\s*# ?(?:(?:note: )?generated \w+ from|(?:will|would) (?:create|generate|produce|result))\b/i,
  },
  /** These excuse nothing, since they need not point at the block. */
  mistake: {
    'A common mistake':
      /\b(?:wrong|bad|incorrect|invalid|mistakes?|pitfalls?|anti-?patterns?|do(?:n['’]t| not) do)\b|[❌✗✘]/i,
  },
  saves: { 'save it': /\bsav(?:e|ed|ing)\b|\bcreate (?:a|the) (?:\w+ ){0,2}file\b|保存|存为|저장/i },
  maySave: { 'call it': /\b(?:writ|cop[yi]|stor|past|put|nam|call)/i },
  looksBack: { 'the above': /\b(?:above|previous|preceding)\b|上述|上面|以上|위의?\s/i },
  looksAhead: { 'the following': /\b(?:following|below)\b|以下|如下|下面|다음|아래/i },
  readersOwn: { 'your own': /\byour\b|\bown\b/i },
} satisfies Record<string, Record<string, RegExp>>;

export const says = (phrase: keyof typeof PHRASES, text: string): boolean =>
  Object.values(PHRASES[phrase]).some((pattern) => pattern.test(text));

const INSTRUCTION = /\b(?:apply|applying|create|deploy|save|submit|install|run)\b|创建|部署|保存|생성/i;
/** An imperative, at the start of the sentence or of a clause. */
const ORDER =
  /(?:^[\W\d]*|, )(?:(?:now|then|next|first),? )?(?:apply|create|deploy|save|submit|(?:run|use) (?:the following|this) (?!command))\b/i;
/** The block is what such a clause tells the reader to write, whatever else the clause mentions. */
const EDIT = /^[\W\d]*(?:enable|disable|set|configure|replace|change|update|edit|define|specify|add|use)\b/i;
const PRESENT = /\b(?:new|now|instead|becomes?)\b/i;
const THE_BLOCK = /^\W*$|\b(?:following|this|below|follows|manifests?|yaml|resources?|objects?|specs?|definitions?)\b/i;
/** After a full stop or a heading, or before a list item. */
const SENTENCE_BREAK = /(?<=[.!?])\s+|。|(?<=^#.{0,200})\n|\n(?=\s*[*>-] )/m;

/** Only the last sentence is sure to be about the block. A chart may be named further up, or in the block's comments. */
export function hintsOf(lead: string, block: string): Hints {
  const near = lead.split('\n').slice(-3).join('\n');
  const sentence = (near.split(SENTENCE_BREAK).findLast(Boolean) ?? '').replace(/\s+/g, ' ');
  const clause = sentence.split(/[,;] /).at(-1) ?? '';
  const isOrder = ORDER.test(sentence);
  // What follows an order, as in "apply this, and you should see…", is not about the block. Nor is a heading.
  const quoteIf = (holds: boolean): string | undefined =>
    holds && !isOrder && !EDIT.test(clause) && !/^#+ (?!output\W*$)/i.test(sentence) ? sentence.trim() : undefined;
  return {
    output: quoteIf(says('output', sentence)),
    result: quoteIf(announcesResult(sentence, block)),
    wrong: quoteIf(says('wrong', clause) || (says('past', sentence) && !PRESENT.test(clause))),
    isPart: says('part', sentence),
    isOrder,
    isInstruction: INSTRUCTION.test(sentence),
    isAboutMetadata: /\b(?:label|annotat)/i.test(sentence),
    isChartValues: /\bhelm\b|\bchart\b|values\.ya?ml|values file/i.test([near, ...commentsIn(block)].join('\n')),
  };
}

/** In "the following results in…" the block is the cause, and in "a leak leads to evictions" it is neither. */
function announcesResult(sentence: string, block: string): boolean {
  const [verb] = Object.values(PHRASES.makes).flatMap((pattern) =>
    [pattern.exec(sentence)].filter((match) => match !== null),
  );
  const subject = sentence.slice(0, verb?.index);
  if (!verb) return says('result', sentence);
  const [object = ''] = sentence.slice(verb.index + verb[0].length).split(/[,;] /);
  const kinds = [...block.matchAll(/^kind: *(\w+)/gm)].map(([, kind = '']) => kind.toLowerCase());
  const isObject = THE_BLOCK.test(object) || kinds.some((kind) => object.toLowerCase().includes(kind));
  return isObject && !/\b(?:following|below|this (?:manifest|example|yaml))\b/i.test(subject);
}

const commentsIn = (block: string): string[] => block.match(/(?<=^|\s)#.*/gm) ?? [];

export const isAlternative = (lead: string, block: string): boolean =>
  says('alternative', lead) || commentsIn(block).some((text) => /^#+ ?(?:or|alternatively)\b/i.test(text));

export const speaksOfMistake = (heading: string, lead: string, block: string): boolean =>
  [heading, lead.split('\n').at(-1) ?? '', ...commentsIn(block)].some((text) => says('mistake', text));

/** What a page speaks of, anywhere. */
export interface Mentions {
  /** Whether it has the word, as a kind is spelt. */
  hasWord(kind: string): boolean;
  /** Whether its prose speaks of the kind, even as "network policies". */
  speaksOf(kind: string): boolean;
  /** Whether it has the name in a code span. */
  hasName(name: string): boolean;
  /** How often it has the text, in any letter case. */
  countOf(text: string): number;
}

export function mentionsIn(text: string): Mentions {
  const words = new Set(text.match(/\b[A-Z]\w+/g));
  const prose = (): string =>
    text
      .split(/```|~~~/)
      .filter((_, index) => index % 2 === 0)
      .join('');
  return {
    hasWord: (kind) => words.has(kind),
    speaksOf: (kind) => prose().toLowerCase().replaceAll(' ', '').includes(kind.toLowerCase().replace(/y$/, '')),
    hasName: (name) => text.includes(`\`${name}\``),
    countOf: (part) => text.toLowerCase().split(part.toLowerCase()).length - 1,
  };
}
