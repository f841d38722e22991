import { expect, it } from 'vitest';
import { withShownAge } from '../../../harness/judge/output/tables.js';

it("keeps the page's age in a renewed table", () => {
  const printed = ['NAME   DATA   AGE', 'menu   2      0s'];
  expect(withShownAge(printed, ['NAME   AGE', 'menu   4m2s'])).toEqual(['NAME   DATA   AGE', 'menu   2      4m2s']);
  expect(withShownAge(printed, ['NAME   DATA', 'menu   1'])).toEqual(printed);
});
