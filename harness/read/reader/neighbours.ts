// A manifest that no page applies is read with the files beside it, as someone who applies its folder would have them.
import { posix } from 'node:path';
import { groupBy } from '../../base/group.js';
import { isCrd } from '../../model/kube/discovery.js';
import { nameOf } from '../../model/kube/objects.js';
import { LIMITS } from '../../model/source/limits.js';
import type { Manifest } from '../../model/source/manifest.js';
import { textOf, wholeFile } from '../../model/source/snippet.js';
import { isYaml } from '../workspace/file-types.js';
import { Inputs } from '../workspace/inputs.js';
import { readText, Unreadable, type Workspace } from '../workspace/workspace.js';
import type { Page } from './example.js';
import { readYaml } from './yaml/read.js';

interface Folder {
  byName: Map<string, Manifest[]>;
  byFile: Map<string, Manifest[]>;
  crds: Manifest[];
  inputs: Inputs;
}

/** Reads each folder once, however many of its files are tried. */
export class Neighbours {
  private readonly folders = new Map<string, Folder>();

  constructor(private readonly workspace: Workspace) {}

  /** The page of a manifest file, with the files beside it that define a CRD or a name that it mentions. */
  addTo(page: Page): Page {
    const { byName, byFile, crds, inputs } = this.folder(posix.dirname(page.path));
    const texts = new Map(page.texts);
    // A Map's iterator also visits what is added on the way, so what a neighbour mentions is taken too.
    for (const text of texts.values()) {
      const mentioned = [...new Set(text.match(/[\w.-]+/g))].flatMap((word) => byName.get(word) ?? []);
      for (const { snippet } of [...mentioned, ...crds]) {
        if (!texts.has(snippet.file) && texts.size < LIMITS.filesPerPage) texts.set(snippet.file, textOf(snippet));
      }
    }
    for (const path of inputs.paths) page.inputs.paths.add(path);
    for (const path of inputs.folders) page.inputs.folders.add(path);
    const linked = [...texts.keys()].flatMap((file) => (file === page.path ? [] : (byFile.get(file) ?? [])));
    return { ...page, texts, linked };
  }

  private folder(path: string): Folder {
    const known = this.folders.get(path);
    if (known) return known;
    const inputs = new Inputs();
    const workspace = inputs.record(this.workspace);
    const files = (workspace.list(path) ?? []).map(({ name }) => posix.join(path, name)).filter(isYaml);
    const manifests = files.sort().flatMap((file) => manifestsIn(workspace, file));
    const folder = {
      byName: groupBy(manifests, ({ value }) => nameOf(value) || undefined),
      byFile: groupBy(manifests, ({ snippet }) => snippet.file),
      crds: manifests.filter(({ value }) => isCrd(value)),
      inputs,
    };
    this.folders.set(path, folder);
    return folder;
  }
}

/** A file that cannot be read is reported when it is tried itself. */
function manifestsIn(workspace: Workspace, file: string): Manifest[] {
  try {
    const text = readText(workspace, file, LIMITS.fileBytes) ?? '';
    const { actions } = readYaml(wholeFile(file, text), { verb: 'show', inFile: true });
    return actions.map(({ manifest }) => manifest);
  } catch (error) {
    if (error instanceof Unreadable) return [];
    throw error;
  }
}
