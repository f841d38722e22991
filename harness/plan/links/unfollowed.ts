// What a page does that planning cannot follow. Any of it may supply what seems to be missing, so it clears a suspicion.
import { isFields, walk } from '../../base/json.js';
import { apiVersionOf, groupOf, kindOf } from '../../model/kube/objects.js';
import type { Manifest } from '../../model/source/manifest.js';
import { manifestsOf } from '../../read/reader/example.js';
import type { PageIndex } from '../page-index.js';
import { isWrite } from '../trial.js';

const CHANGES = /\s(?:label|patch|edit|replace|set +selector)\s/;
const MAKES = /\s(?:create|run|expose|install|upgrade)\s/;
const OWN_NAME = /^ {2}(?: {2})?name: "?([\w.-]+)/gm;
/** A namespace's name, and a container's own command. */
const BESIDE_THE_POINT = /\s(?:-n|--namespace|namespace|ns)[= ]+\S+|\s--\s.*/gs;

/** A line by which objects that name no namespace get one. */
const CHOOSES_NAMESPACE =
  /(?:set-context|apply|create +-f).{0,200}?\s(?:-n|--namespace)[= ]+["']?([\w-]+)|\s(?:-n|--namespace)[= ]+([\w-]+) +(?:apply|create +-f)|\b(?:kubens|oc project|oc new-project) +([\w-]+)/g;

export class Unfollowed {
  /** Where the page may have the reader put an object that names no namespace. */
  readonly namespaces: string[];
  private readonly changed = new Set<string>();
  private readonly made = new Set<string>();
  private readonly excerpts = new Set<Manifest>();

  constructor({ stages, snapshot, text }: PageIndex) {
    this.namespaces = [...text.matchAll(CHOOSES_NAMESPACE)].flatMap((match) => match.slice(1).filter(Boolean));
    const builtIn = new Set(
      snapshot.discovery.kinds.flatMap(({ crd, apiVersion }) => (crd ? [] : groupOf(apiVersion))),
    );
    for (const { steps, example } of stages) {
      const manifests = manifestsOf(example);
      // Output shows that an object is there, and changes none.
      if (example.skip?.code === 'output')
        for (const [, name = ''] of example.text.matchAll(OWN_NAME)) this.made.add(name);
      else if (manifests.length === 0 && !steps.some(({ call }) => isWrite(call))) this.addText(example.text);
      for (const { origin } of steps) if (origin?.isExcerpt) this.excerpts.add(origin.manifest);
      for (const manifest of manifests) {
        if (!kindOf(manifest.value)) this.excerpts.add(manifest);
        else if (!builtIn.has(groupOf(apiVersionOf(manifest.value))))
          for (const [, value] of walk(manifest.value)) if (typeof value === 'string') this.made.add(value);
      }
    }
  }

  private addText(text: string): void {
    if (text.includes(' can-i ')) return;
    const isYaml = /^ *kind:/m.test(text);
    const into = isYaml || CHANGES.test(text) ? this.changed : MAKES.test(text) ? this.made : undefined;
    for (const word of text.replace(BESIDE_THE_POINT, '').match(/[\w.-]+/g) ?? []) into?.add(word);
  }

  /** Whether a command, or YAML that cannot be read, may change the object of this name. */
  mayChange(name: string): boolean {
    return this.changed.has(name);
  }

  /** Also true of a name that a custom object holds, as a Certificate holds that of the Secret to be made for it. */
  mayMake(name: string): boolean {
    return this.changed.has(name) || this.made.has(name);
  }

  /** Whether an excerpt other than `own` has this entry, which the reader may be meant to add to a whole object. */
  mayAdd(own: Manifest, key: string, value?: unknown): boolean {
    const hasEntry = (each: unknown): boolean =>
      isFields(each) && Object.hasOwn(each, key) && (value === undefined || each[key] === value);
    return [...this.excerpts].some((each) => each !== own && [...walk(each.value)].some(([, map]) => hasEntry(map)));
  }
}
