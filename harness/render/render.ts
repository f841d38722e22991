import type { Page } from '../extract/example.js';
import type { Invocation, Output } from '../source/invocation.js';

export const renderPages = async (pages: Page[], _ask: (invocation: Invocation) => Promise<Output>): Promise<Page[]> =>
  pages;
