// `kubectl run` and `kubectl create KIND`. kubectl prints the object, which is then tried as a manifest is.
import { posix } from 'node:path';
import { textOf } from '../../../model/source/snippet.js';
import type { Printing, Sending } from '../commands.js';
import { type Content, emptyContent } from '../example.js';
import type { Sources } from '../shell/sources.js';
import { DATA_FILE_FLAGS, rebuiltFlags } from './allowed.js';
import { flagOf, type Kubectl, splitPair, valuesOf } from './parse.js';
import { isLoose } from './vague.js';

/** Any reader has made or been given such a file, so a stub does for it. */
const KEY_FILE = /\.(?:crt|cer|cert|key|pem|pub|p12|jks)$|(?:^|\/)id_\w+$/;

export function readGenerator(given: Kubectl, sending: Sending, sources: Sources): Content {
  const kubectl = withStubPair(given, sources);
  const { flags, files, missing } = withCopies(kubectl, sources);
  const lacking = missing.find((path) => kubectl === given && !KEY_FILE.test(path));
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
    elided: missing.length > 0,
    refusal: isLoose(kubectl) || missing.length > 0 ? undefined : { rule: 'kubectl-refuses', place: sources.place },
  };
  const message = `${lacking} is no file of the repository, and may be the reader's own`;
  return { ...emptyContent(''), printings: [printing], skip: lacking ? { code: 'readers-file', message } : undefined };
}

/** kubectl wants a real pair for `create secret tls`, so the reader's own gives way to the Secret that it would make. */
function withStubPair(kubectl: Kubectl, sources: Sources): Kubectl {
  const [cert, key] = ['cert', 'key'].map((name) => flagOf(kubectl, name));
  if (kubectl.verb !== 'create secret tls' || !cert || !key || (sources.file(cert) && sources.file(key)))
    return kubectl;
  const others = [...kubectl.flags].filter(([name]) => name !== 'cert' && name !== 'key');
  const flags = new Map([
    ...others,
    ['type', ['kubernetes.io/tls']],
    ['from-file', [`tls.crt=${cert}`, `tls.key=${key}`]],
  ]);
  return { ...kubectl, verb: 'create secret generic', flags };
}

/** The flags that name files, each with a copy in its place. A file that only the reader has is empty. */
function withCopies(
  kubectl: Kubectl,
  sources: Sources,
): { flags: string[]; files: Record<string, string>; missing: string[] } {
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
    missing: copies.flatMap(({ file, path }) => (file ? [] : path)),
  };
}
