import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { InputError } from '../../../../harness/base/errors.js';
import { readPackageFile } from '../../../../harness/base/package.js';
import { lockText, readLock } from '../../../../harness/read/config/lock.js';
import { diskWorkspace } from '../../../../harness/read/workspace/disk.js';
import { overlay } from '../../../../harness/read/workspace/workspace.js';
import { damaged, FUZZ } from '../../../support/damage.js';

const RELEASED = readPackageFile('test/fixtures/released/1/docprobe.lock');
const read = (text: string) =>
  readLock(overlay(diskWorkspace(import.meta.dirname), new Map([['docprobe.lock', Buffer.from(text)]])));

it('opens a lock of the released format whole', () => {
  expect(read(RELEASED)).toEqual(parse(RELEASED));
});

it('reads a damaged lock as one that it can write again, or refuses it as input', () => {
  const property = fc.property(damaged(parse(RELEASED), stringify), (text) => {
    try {
      expect(read(lockText(read(text)))).toEqual(read(text));
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  });
  fc.assert(property, FUZZ);
});
