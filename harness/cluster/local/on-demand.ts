import type { Fields } from '../../base/json.js';
import type { Task } from '../../base/task.js';
import { Api } from '../../model/kube/api.js';
import { nameOf } from '../../model/kube/objects.js';
import type { AddonPart, AddonSpec } from '../addon-schema.js';
import { definitionsOf } from '../addon-spec.js';
import type { AddonDefinition } from '../cluster.js';
import { getPrograms } from '../programs/programs.js';
import { type Booted, specsOf } from './boot.js';
import type { Control } from './control.js';
import { crdsOf } from './crd-bodies.js';
import { deferredCrds, schedulerOf, startsAtBoot } from './deferral.js';
import { installCrds, startPart } from './parts.js';
import { bundlesOf } from './programs.js';

interface Waiting {
  addon: AddonDefinition;
  spec: AddonSpec;
  part: AddonPart;
  starting?: Promise<void>;
}

/** Starts the parts of add-ons that wait until a trial needs them. */
export class OnDemand {
  private readonly addons: AddonSpec[];
  private readonly waiting: Waiting[];
  private readonly crdsByAddon = new Map<AddonSpec, Promise<Fields[]>>();

  constructor(
    private readonly booted: Booted,
    private readonly control: Control,
    private readonly task: Task,
  ) {
    const definitions = definitionsOf(booted.options);
    this.addons = specsOf(booted);
    this.waiting = this.addons
      .flatMap((spec, index) =>
        spec.local.parts.map((part) => ({ addon: definitions[index] as AddonDefinition, spec, part })),
      )
      .filter(({ part }) => !startsAtBoot(part, booted.options) && !booted.started.includes(part.name));
  }

  async crds(): Promise<Fields[]> {
    return (await Promise.all(this.addons.map((spec) => this.crdsOf(spec)))).flat();
  }

  /** Resolves once objects of the CRD can be sent, and are acted on. A scheduler acts on every CRD of its add-on. */
  async requireCrd(name: string): Promise<void> {
    for (const each of this.waiting) {
      const crds = each.part.startsFor ?? (await this.crdsOf(each.spec)).map(nameOf);
      if (crds.includes(name)) await this.require(each);
    }
  }

  isDeferred(schedulerName: string): boolean {
    return this.waiting.some(({ part, starting }) => schedulerOf(part) === schedulerName && !starting);
  }

  async requireScheduler(name: string): Promise<void> {
    for (const each of this.waiting) if (schedulerOf(each.part) === name) await this.require(each);
  }

  private crdsOf(spec: AddonSpec): Promise<Fields[]> {
    const crds = this.crdsByAddon.get(spec) ?? crdsOf([spec], this.booted.programs);
    this.crdsByAddon.set(spec, crds);
    return crds;
  }

  private require(waiting: Waiting): Promise<void> {
    waiting.starting ??= this.start(waiting);
    return waiting.starting;
  }

  private async start({ addon, part }: Waiting): Promise<void> {
    const { booted, control, task } = this;
    Object.assign(booted.programs, await getPrograms(bundlesOf(addon, [part], booted.options), booted.options, task));
    const end = new AbortController();
    const api = new Api(booted.access, AbortSignal.any([task.signal, control.failed, end.signal]), task.debug);
    const absent = deferredCrds(this.addons).filter((name) => part.crds?.includes(name));
    try {
      await installCrds(
        api,
        (await this.crds()).filter((crd) => absent.includes(nameOf(crd))),
      );
      await startPart({ api, control, folder: booted.folder, programs: booted.programs }, part);
      booted.started.push(part.name);
    } finally {
      end.abort();
    }
  }
}
