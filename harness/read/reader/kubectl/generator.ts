// `kubectl run` and `kubectl create KIND`. kubectl prints the object, which is then tried as a manifest is.
import { posix } from 'node:path';
import { textOf } from '../../../model/source/snippet.js';
import { type Content, emptyContent } from '../example.js';
import type { Sources } from '../shell/sources.js';
import type { Printing, Sending } from '../shell/tried.js';
import { DATA_FILE_FLAGS, rebuiltFlags } from './allowed.js';
import { flagOf, type Kubectl, splitPair, valuesOf } from './parse.js';
import { isLoose } from './vague.js';

export function readGenerator(kubectl: Kubectl, sending: Sending, sources: Sources): Content {
  const { flags, files, missing } = withCopies(kubectl, sources);
  const namespace = flagOf(kubectl, 'namespace');
  const args = [
    ...kubectl.verb.split(' '),
    ...rebuiltFlags(kubectl, ['dry-run', 'output']),
    ...flags,
    ...(namespace ? [`--namespace=${namespace}`] : []),
    ...['--dry-run=client', '--output=yaml'],
    ...kubectl.operands,
    ...(kubectl.trailing ? ['--', ...kubectl.trailing] : []),
  ];
  const printing: Printing = {
    invocation: { program: 'kubectl', args, files },
    sending,
    snippet: sources.source,
    elided: missing !== undefined,
    refusal: isLoose(kubectl) || missing ? undefined : { rule: 'kubectl-refuses', place: sources.place },
  };
  const message = `${missing} is no file of the repository, and may be the reader's own`;
  return { ...emptyContent(''), printings: [printing], skip: missing ? { code: 'readers-file', message } : undefined };
}

/** The flags that name files, each with a copy in its place. A file that only the reader has is empty. */
function withCopies(
  kubectl: Kubectl,
  sources: Sources,
): { flags: string[]; files: Record<string, string>; missing?: string } {
  const given = DATA_FILE_FLAGS.flatMap((name) => valuesOf(kubectl, name).map((value) => ({ name, value })));
  const copies = given.flatMap(({ name, value }) =>
    value.split(',').map((each) => {
      const [key, path] = name === 'from-file' && each.includes('=') ? splitPair(each) : [undefined, each];
      const file = sources.file(path);
      const ownKey = key ?? (file ? posix.basename(path) : posix.basename(path).replace(/[^\w.-]|^\.*$/g, '-'));
      // kubectl reads these flags as CSV, in which a quote could join a key to the words after it.
      return { name, path, file, prefix: name === 'from-file' ? `${ownKey.replace(/["=\n\r]/g, '-')}=` : '' };
    }),
  );
  return {
    flags: copies.map(({ name, prefix }, index) => `--${name}=${prefix}input-${index}`),
    files: Object.fromEntries(copies.map(({ file }, index) => [`input-${index}`, file ? textOf(file) : ''])),
    missing: copies.find(({ file }) => !file)?.path,
  };
}
