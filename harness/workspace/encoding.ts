import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Text without its byte order mark, with its line ends as saved. It is UTF-8 unless a mark says UTF-16. */
export const decode = (bytes: Uint8Array): string => legacyHookDecode(bytes, 'utf-8');

/** `text` in the encoding, and with the byte order mark, of the file that was `original`. */
export function encodeLike(original: Uint8Array, text: string): Uint8Array {
  const encoding = getBOMEncoding(original);
  if (!encoding) return Buffer.from(text);
  const bytes = Buffer.from(`\uFEFF${text}`, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}
