// What the reader of each format finds on a page.
import type { Place, Snippet } from '../../model/source/snippet.js';
import type { Include } from './dialects/dialect.js';

export interface Span {
  place: Place;
  lastLine: number;
}

export type CodeBlock = Span & { type: 'code'; language: string; meta: string; snippet: Snippet };

/** Something on a page that may hold examples. */
export type Piece = CodeBlock | (Span & { type: 'include'; includes: Include[] });

export type Marker = Span & ({ type: 'heading'; text: string } | { type: 'comment'; text: string });
