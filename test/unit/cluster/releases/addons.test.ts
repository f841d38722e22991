import { expect, it } from 'vitest';
import { ADDON_NAMES } from '../../../../harness/addons/names.js';
import { builtIn } from '../../../../harness/cluster/addon-spec.js';
import { bundlesOf } from '../../../../harness/cluster/local/programs.js';
import { pinnedHash } from '../../../../harness/cluster/programs/releases/publishers.js';
import { LOCAL } from '../../../support/options.js';

it("pins every file that an add-on's default version downloads by its address", () => {
  const paths = ADDON_NAMES.flatMap((name) => bundlesOf(builtIn(name), [], LOCAL))
    .flatMap(({ files }) => files)
    .flatMap(({ address, members = [] }) => members.map((member) => `${address}/${member}`));
  expect(paths).not.toEqual([]);
  expect(paths.filter((path) => !pinnedHash(path))).toEqual([]);
});
