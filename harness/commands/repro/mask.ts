// Finds the copies of private values in text.

export const MASK = 'redacted';

/** Any run of this many characters of a value is a copy, which finds one that is cut short, wrapped or escaped. */
const RUN = 12;
/** A shorter value is a copy only where it stands as a word. */
const SHORTEST_INSIDE_A_WORD = 6;

/**
 * A function that replaces each copy. Equal copies get the same number in `numbers`, so a selector still matches its
 * label. A digest would do that too, but could be guessed back.
 */
export function maskerOf(values: string[], numbers: Map<string, number>): (text: string) => string {
  const forms = new Set(values.flatMap(formsOf).filter((form) => form !== ''));
  const runs = new Set(
    [...forms].flatMap((form) =>
      Array.from({ length: form.length - RUN + 1 }, (_, start) => form.slice(start, start + RUN)),
    ),
  );
  const short = [...forms].filter((form) => form.length < RUN);
  return (text) => {
    const isCopy = new Uint8Array(text.length + 1);
    for (let start = 0; runs.size > 0 && start + RUN <= text.length; start++) {
      if (runs.has(text.slice(start, start + RUN))) isCopy.fill(1, start, start + RUN);
    }
    for (const form of short) {
      for (let start = text.indexOf(form); start >= 0; start = text.indexOf(form, start + 1)) {
        const end = start + form.length;
        const isWord = !/[a-z\d]/i.test(text.charAt(start - 1) + text.charAt(end));
        if (isWord || form.length >= SHORTEST_INSIDE_A_WORD) isCopy.fill(1, start, end);
      }
    }
    let [masked, end] = ['', 0];
    for (let start = isCopy.indexOf(1); start >= 0; start = isCopy.indexOf(1, end)) {
      masked += text.slice(end, start);
      end = isCopy.indexOf(0, start);
      const copy = text.slice(start, end);
      if (!numbers.has(copy)) numbers.set(copy, numbers.size + 1);
      masked += `${MASK}${numbers.get(copy)}`;
    }
    return masked + text.slice(end);
  };
}

/** What of a line may be copied by itself: the credential after `Bearer`, a URL's password, and a setting's value. */
const PARTS = [/^\w+ (\S+)$/, /\/\/[^\s:/]*:([^\s@]+)@/, /^\s*["\w.-]+ ?[:=] ?["']?([^\s"',]{6,})/];

/** The value, its lines and their parts, and the ways to encode it. */
function formsOf(value: string): string[] {
  const whole = value.trim();
  const inner = whole
    .split('\n')
    .flatMap((line) => [line.trim(), ...PARTS.flatMap((part) => part.exec(line)?.[1] ?? [])]);
  const parts = inner.filter((part) => part !== whole).flatMap((part) => [part, Buffer.from(part).toString('base64')]);
  const encoded = [
    Buffer.from(value).toString('base64'),
    encodeURIComponent(whole.toWellFormed()),
    JSON.stringify(whole).slice(1, -1),
  ];
  return [whole, ...parts.filter((part) => /\w{3}/.test(part)), ...encoded];
}
