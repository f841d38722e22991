import type { Snippet } from '../../source/snippet.js';
import type { Surroundings } from '../applied-files.js';
import type { Example } from '../example.js';

type UnnamedExample = Omit<Example, 'id'>;

export const withPageContext = (examples: UnnamedExample[], _page: Snippet, _around: Surroundings): UnnamedExample[] =>
  examples;
