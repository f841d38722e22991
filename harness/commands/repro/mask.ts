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

/** The value, each of its lines, the credential after a scheme such as `Bearer`, and the ways to encode it. */
function formsOf(value: string): string[] {
  const whole = value.trim();
  const credential = /^\w+ (\S+)$/.exec(whole)?.[1];
  const parts = [...whole.split('\n').map((line) => line.trim()), ...(credential ? formsOf(credential) : [])];
  const encoded = [
    Buffer.from(value).toString('base64'),
    encodeURIComponent(whole.toWellFormed()),
    JSON.stringify(whole).slice(1, -1),
  ];
  return [whole, ...parts.filter((part) => /\w{3}/.test(part)), ...encoded];
}
