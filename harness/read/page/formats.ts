// The formats that pages are written in. Each gives a page's code, includes, headings and comments, in order.

import type { Snippet } from '../../model/source/snippet.js';
import { isAsciiDoc, isRst } from '../workspace/file-types.js';
import { asciiDocItems } from './asciidoc/items.js';
import type { Marker, Piece } from './items.js';
import { markdownItems } from './markdown/items.js';
import { rstItems } from './rst/items.js';

export type Format = (page: Snippet, pasted: boolean) => Iterable<Piece | Marker>;

const FORMATS: [isOwn: (path: string) => boolean, read: Format][] = [
  [isRst, rstItems],
  [isAsciiDoc, asciiDocItems],
];

/** Any other file is read as Markdown, in all of its dialects at once. */
export const formatOf = (path: string): Format => FORMATS.find(([isOwn]) => isOwn(path))?.[1] ?? markdownItems;
