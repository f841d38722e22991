// Manifests that kubectl prints.

import { KUBECTL } from '../../model/kube/client-messages.js';
import type { Skip } from '../../model/result/fault.js';
import { type Ask, OVER_CAP } from '../../model/source/invocation.js';
import { textOf, wholeFile } from '../../model/source/snippet.js';
import type { Printing } from '../reader/commands.js';
import type { Content } from '../reader/example.js';
import { readYaml } from '../reader/yaml/read.js';
import { hasObject } from '../reader/yaml/shape.js';

/** `content` with the printed manifests among its actions, or with kubectl's refusal. */
export async function withPrinted(content: Content, printing: Printing, ask: Ask): Promise<Content> {
  const { invocation, sending, snippet, elided = false, placeholders, doubted } = printing;
  // A block's role may already have excused its YAML.
  if (doubted && !content.faults.includes(doubted)) return content;
  const { stdout, complaint, isOverCap } = await ask(invocation);
  if (isOverCap) return doubted ? content : withSkip(content, OVER_CAP);
  if (complaint !== undefined) return refused(content, printing, complaint);
  if (!sending) return content;

  const printed = readYaml(wholeFile(snippet.file, stdout), { ...sending, inFile: true });
  if (printed.actions.length === 0 && doubted) return content;
  // What was printed has no lines on the page, so all of it is laid to the command or the block.
  const actions = printed.actions.map((action) => ({
    ...action,
    manifest: { snippet, value: action.manifest.value, elided, placeholders },
  }));
  const rest = {
    ...content,
    actions: [...content.actions, ...actions],
    faults: content.faults.filter((each) => each !== doubted),
  };
  const why = printed.faults[0]?.message ?? printed.skip?.message;
  return why
    ? withSkip(rest, { code: 'unsupported-command', message: `what kubectl prints for it is not tried: ${why}` })
    : rest;
}

const withSkip = (content: Content, skip: Skip): Content => ({ ...content, skip: content.skip ?? skip });

function refused(content: Content, { snippet, refusal, doubted }: Printing, complaint: string): Content {
  if (doubted) {
    // kubectl wants a kind, and looks for one only in YAML that has parsed.
    if (hasObject(textOf(snippet)) || !KUBECTL.noKind.pattern.test(complaint)) return content;
    const faults = content.faults.filter((each) => each !== doubted);
    return withSkip(
      { ...content, faults },
      { code: 'excerpt', message: 'it has no kind, and only kubectl can parse it' },
    );
  }
  if (KUBECTL.unknownType.pattern.test(complaint))
    return withSkip(content, { code: 'unknown-api', message: complaint });
  if (!refusal) return withSkip(content, { code: 'sketch', message: 'the command has placeholders' });
  const program = refusal.rule === 'render-fails' ? 'kustomize cannot build it' : 'kubectl refuses it';
  return {
    ...content,
    faults: [...content.faults, { ...refusal, message: `${program}: ${complaint}`, quote: complaint }],
  };
}
