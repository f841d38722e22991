// Every string in a report may come from a stranger's page, and any format may be printed to a terminal or a CI log.

const BREAKS = /\r\n|[\n\r]/;

// Joiners and variation selectors belong in Persian and in emoji, so they stay, except where they could hide a command.
const UNSAFE = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\ufffe\uffff]|(?<=^|[\s:#])\p{DI}/gu;

/** Spells out, as JSON would, each character that steers a terminal, reorders text, or is forbidden in XML. */
export function spellControls(line: string): string {
  return line.replace(UNSAFE, (character) =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
}

/** GitHub obeys `##[name]` anywhere in a log line, as other CI systems do `##word[name]`. */
export function disarmBrackets(text: string): string {
  return text.replace(/(##\w*)\[/g, '$1\\[');
}

/** GitHub also obeys `::name::` at the start of a line. */
export function disarm(line: string): string {
  return disarmBrackets(line).replace(/^(\s*)::/, '$1\\::');
}

/** Untrusted text as one line that is safe in a terminal or a CI log. */
export function plain(text: string): string {
  return disarm(spellControls(text.replace(/[\t\n\r]+/g, ' ')));
}

/** Like `plain`, for text whose lines and indentation matter. */
export function plainLines(text: string): string[] {
  const lines = text.split(BREAKS);
  if (lines.length > 1 && lines.at(-1) === '') lines.pop();
  return lines.map((line) => plain(line.replaceAll('\t', '    ')));
}

/** At most `limit` UTF-16 units, never half a character. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Text between backticks is at the odd indexes. Our messages mark names in that way. */
export function splitCode(message: string): string[] {
  return message.split(/`([^`]+)`/);
}

/** `word` as one word of a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
