// Copies a kustomization and all that it names, so that kustomize can build it offline and reach nothing else.
import { posix } from 'node:path';
import { withValue } from '../../../base/json.js';
import type { Invocation } from '../../../model/source/invocation.js';
import { locate } from '../../../model/source/manifest.js';
import type { Place } from '../../../model/source/snippet.js';
import { type Snippet, textOf } from '../../../model/source/snippet.js';
import { inside, typeAt } from '../../workspace/workspace.js';
import { guarded, type Surroundings } from '../applied-files.js';
import type { Printing, Sending } from '../commands.js';
import { type Content, emptyContent, faulty, skipped } from '../example.js';
import { PageFiles } from '../files.js';
import { nameOfGitFolder, parseGitFolder } from '../git-folder.js';
import { KUSTOMIZATION_FILES } from '../kustomization.js';
import { PLACEHOLDER } from '../placeholders.js';
import { installed, isFetchable, unpinned, workspaceWith } from '../remote.js';
import { SavedFiles } from '../saved.js';
import type { Sources } from '../shell/sources.js';
import { readYaml } from '../yaml/read.js';
import { barredKeyOf, pathsIn } from './paths.js';

const REMOTE = /:\/\/|^git@|^[\w-]+(?:\.[\w-]+)*\.(?:com|org|io|dev)\/|\?(?:ref|version)=/;

/** With no `sending`, it is only built. */
export function readKustomization(reference: string, sending: Sending | undefined, sources: Sources): Content {
  const { around, place, source } = sources;
  if (PLACEHOLDER.test(reference)) return skipped('', 'sketch', `${reference} has a placeholder`);
  if (REMOTE.test(reference)) return readRemote(reference, sending, sources);
  return guarded(place, () => {
    const copy = new Copy(around, posix.dirname(place.file));
    const folder = sources.candidates(reference).find((path) => copy.kustomizationIn(path));
    if (folder === undefined)
      return skipped(
        '',
        'readers-file',
        `${reference} has no kustomization in the repository, and may be the reader's own`,
      );
    const obstacle = copy.addFolder(folder);
    const files = copy.read.filter((path) => path !== place.file);
    if (obstacle) return { ...obstacle, text: '', files };
    return {
      ...emptyContent(copy.texts.join('\n')),
      files,
      printings: [copy.printing(folder, sending, source, place)],
    };
  });
}

/** What stops a pinned kustomization cannot be mended on the page, so only its absence is a fault. */
function readRemote(reference: string, sending: Sending | undefined, { around, place, source }: Sources): Content {
  const address = parseGitFolder(reference);
  const name = address && isFetchable(address.url) && nameOfGitFolder(address);
  if (name) around.kustomizations.push(name);
  const pinned = name ? around.pinned.get(name) : undefined;
  const folder = address?.path ?? '.';
  const missing = faulty('', {
    rule: 'file-missing',
    message: `${reference} had no kustomization when the lock was written`,
    place,
  });
  if (pinned?.is === 'absent') return missing;
  if (pinned?.is === 'install') return installed(reference);
  if (!name || pinned?.is !== 'folder') return { ...emptyContent(''), skip: unpinned(reference) };
  return guarded(place, () => {
    const workspace = workspaceWith(pinned.files);
    const copy = new Copy({ workspace, files: new PageFiles(workspace, name, {}), saved: new SavedFiles() }, '.');
    if (!copy.kustomizationIn(folder)) return missing;
    const obstacle = copy.addFolder(folder);
    // Under the gate, a page is tried again when one of its texts changes.
    around.files.texts.set(name, copy.texts.join('\n'));
    if (obstacle)
      return skipped(
        '',
        'remote-file',
        `${reference} cannot be built: ${(obstacle.skip ?? obstacle.faults[0])?.message}`,
      );
    return { ...emptyContent(''), printings: [copy.printing(folder, sending, source, place)] };
  });
}

class Copy {
  /** Each under `root/`, at its path in the repository. */
  readonly files: Record<string, string> = {};
  /** The files that the copies came from, and their texts. */
  readonly read: string[] = [];
  readonly texts: string[] = [];

  constructor(
    private readonly around: Pick<Surroundings, 'workspace' | 'files' | 'saved'>,
    private readonly pageFolder: string,
  ) {}

  printing(folder: string, sending: Sending | undefined, snippet: Snippet, place: Place): Printing {
    const invocation: Invocation = {
      program: 'kubectl',
      args: ['kustomize', `./root/${folder}`],
      files: this.files,
      isOffline: true,
    };
    return { invocation, sending, snippet, refusal: { rule: 'render-fails', place } };
  }

  kustomizationIn(folder: string): Snippet | undefined {
    return KUSTOMIZATION_FILES.map((name) => this.open(posix.join(folder, name))).find(Boolean);
  }

  /** Returns what keeps the folder from being built, if anything does. */
  addFolder(folder: string): Content | undefined {
    const [name, file] = [posix.join(folder, 'kustomization.yaml'), this.kustomizationIn(folder)];
    if (!file || Object.hasOwn(this.files, `root/${name}`)) return undefined;
    const content = readYaml(file, { verb: 'show', inFile: true });
    const manifest = content.actions[0]?.manifest;
    if (!manifest) return { ...content, printings: [] };
    const barred = barredKeyOf(manifest.value);
    if (barred) return skipped('', 'unsupported-command', `docprobe does not let a kustomization use \`${barred}\``);

    this.add(name, file);
    let rewritten = manifest.value;
    for (const { at, text } of pathsIn(manifest.value)) {
      // kustomize takes a patch in place that does not parse for a URL, so it gets a file of its own.
      if (at[0] === 'patchesStrategicMerge' && /\n|^\{/.test(text)) {
        const copy = `docprobe-patch-${Number(at[1])}.yaml`;
        this.files[`root/${posix.join(folder, copy)}`] = text;
        rewritten = withValue(rewritten, at, `./${copy}`);
        continue;
      }
      const [, key = '', given = ''] = (at.includes('files') && /^([^=]*=)(.*)$/s.exec(text)) || ['', '', text];
      const path = posix.isAbsolute(given) ? undefined : inside(posix.join(folder, given));
      if (REMOTE.test(given)) return skipped('', 'remote-file', `${name} names ${given}, and no URL is fetched`);
      if (path === undefined) return skipped('', 'outside-root', `${name} names ${given}, which is outside the root`);
      const obstacle = this.addPath(path, () =>
        /Generator$/.test(String(at[0])) || [name, path].some((each) => this.around.saved.find(each))
          ? skipped('', 'readers-file', `${path} is not in the repository, and may be the reader's own file`)
          : faulty('', { rule: 'file-missing', message: this.whyMissing(path), place: locate(manifest, at) }),
      );
      if (obstacle) return obstacle;
      // Nothing that starts with ./ is read as a URL or a git repository.
      rewritten = withValue(rewritten, at, `${key}./${posix.relative(`/${folder}`, `/${path}`)}`);
    }
    this.files[`root/${name}`] = JSON.stringify(rewritten);
    return undefined;
  }

  private whyMissing(path: string): string {
    return `\`${path}\` ${typeAt(this.around.workspace, path) === 'folder' ? 'has no kustomization' : 'does not exist'}`;
  }

  private addPath(path: string, ifMissing: () => Content): Content | undefined {
    if (this.kustomizationIn(path)) return this.addFolder(path);
    // A copy that is not rewritten must never be taken for a kustomization.
    if (/^kustomization(?:\.ya?ml)?$/i.test(posix.basename(path)))
      return skipped('', 'unsupported-command', `${path} is named as a plain file`);
    const file = this.open(path);
    if (!file) return ifMissing();
    this.add(path, file);
    return undefined;
  }

  private add(path: string, file: Snippet): void {
    this.files[`root/${path}`] = textOf(file);
    this.read.push(file.file);
    this.texts.push(textOf(file));
  }

  /** The file as the page has saved it, else as the repository has it. */
  private open(path: string): Snippet | undefined {
    const { saved, files } = this.around;
    const known = saved.find(posix.relative(`/${this.pageFolder}`, `/${path}`));
    // Every kustomization has the same name, so only the whole path will do.
    const isMeant = (name: string): boolean => [name, posix.join(this.pageFolder, name)].includes(path);
    const own = known?.names.some(isMeant) ? known : undefined;
    if (own?.snippet) files.charge(textOf(own.snippet));
    return own?.isCertain ? own.snippet : (files.open([path]) ?? own?.snippet);
  }
}
