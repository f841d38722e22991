// The repository's own scripts and `make` targets. None is run, but a page may name one that is gone.

import { posix } from 'node:path';
import { didYouMean, isTypo } from '../../../base/typos.js';
import type { Fault } from '../../../model/result/fault.js';
import { LIMITS } from '../../../model/source/limits.js';
import { readText, typeAt } from '../../workspace/workspace.js';
import type { Surroundings } from '../applied-files.js';
import type { Content } from '../example.js';
import { skipped } from '../example.js';
import type { Command } from './evaluate.js';
import { unwrapped } from './programs.js';

/** A command that names one is an example only then, and only warns, since the reader may be in another repository. */
export function readOwnProgram({ words, place }: Command, around: Surroundings): Content | undefined {
  const [program = '', ...args] = unwrapped(words);
  const script = /^(?:ba)?sh$/.test(program) ? (args[0] ?? '') : program;
  const message = program === 'make' ? missingTarget(args, around) : missingScript(script, around);
  if (!message) return undefined;
  const warnings: Fault[] = [{ rule: 'file-missing', severity: 'warning', message, place }];
  return {
    ...skipped('', 'unsupported-command', "the repository's own programs are not run"),
    warnings,
    isAside: true,
  };
}

function missingScript(path: string, { folder, files, saved }: Surroundings): string | undefined {
  if (!/^(?:\.\/)?[\w-]+\/[\w./-]+\.sh$/.test(path) || folder.isElsewhere() || saved.find(path)) return undefined;
  const name = posix.basename(path);
  const beside = folder.candidates(posix.dirname(path)).map((each) => files.matching([each], '*.sh'));
  // With one script or none, the folder may only share its name with another repository's.
  return beside.some(({ length }) => length > 1) && !beside.flat().includes(name)
    ? `\`${path}\` does not exist`
    : undefined;
}

function missingTarget(args: string[], around: Surroundings): string | undefined {
  const { folder, workspace, pageText } = around;
  if (args.some((word) => word.startsWith('-')) || folder.isElsewhere()) return undefined;
  const texts = folder
    .candidates('Makefile')
    .flatMap((path) => (typeAt(workspace, path) === 'file' ? (readText(workspace, path, LIMITS.fileBytes) ?? '') : []));
  const makefile = texts.join('\n');
  // Another file, a pattern or a variable may give further targets.
  if (/^-?s?include\s|^[^\s:=#]*[%$][^:=\n]*:(?!=)/m.test(makefile.replace(/^\$\([A-Z_]+\):.*/gm, '')))
    return undefined;
  const targets = [...makefile.matchAll(/^([\w][\w./ -]*):(?!=)/gm)].flatMap(([, names = '']) => names.split(/ +/));
  const missing = args.find((word) => /^[a-z][\w-]*$/.test(word) && !targets.includes(word));
  const meant = missing && targets.find((target) => isTypo(missing, target));
  const named = [...new Set(pageText.match(/(?<=\bmake )[a-z][\w-]*(?= *$)/gm))];
  const known = named.filter((target) => targets.includes(target));
  // A docs repository has a Makefile of its own, which may share a name or two with the project's.
  const isThisOne = meant || known.length >= Math.max(2, 2 * (named.length - known.length));
  return missing && isThisOne ? `the Makefile has no target \`${missing}\`${didYouMean(meant)}` : undefined;
}
