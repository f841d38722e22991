import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Text without its byte order mark, with its line ends as saved. It is UTF-8 unless a mark says UTF-16. */
export const decode = (bytes: Uint8Array): string => legacyHookDecode(bytes, 'utf-8');
